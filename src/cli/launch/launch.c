#include "launch/launch.h"
#include "abi/launchers.h"

#include <sys/prctl.h>

// From LLVM 23 on, the sanitizer expands a % in the path of its log.
static const char *without_percent(const char *folder) {
  int descriptor = strchr(folder, '%') ? open(folder, O_PATH | O_CLOEXEC) : -1;
  return descriptor < 0 ? folder : string_format("/proc/%d/fd/%d", getpid(), descriptor);
}

// Returns only on failure, with a status and its cause.
static int exec_program(const struct launch *launch, const char *log_folder, const char **cause) {
  const char *obstacle = environment_prepare(launch, log_folder);
  if (launch->input != STDIN_FILENO && dup2(launch->input, STDIN_FILENO) < 0)
    obstacle = "the copy of standard input is gone";
  int nowhere = open("/dev/null", O_RDWR | O_CLOEXEC);
  LIST_EACH (descriptor, launch->discarded)
    if (nowhere < 0 || dup2(nowhere, *descriptor) < 0)
      obstacle = "its output cannot be sent to /dev/null";
  if (!obstacle && launch->before_exec)
    obstacle = launch->before_exec();
  if (!obstacle)
    return capture_exec(launch->command, cause);
  *cause = string_format("not checked: %s", obstacle);
  return STATUS_UNCHECKED;
}

// The program stays in our process group, so the terminal gives it input, Ctrl-C and Ctrl-Z itself.
static bool start_program(const struct launch *launch, struct run *run) {
  const sigset_t *mask = supervise_block_signals();
  const char *log_folder = without_percent(launch->folder), *cause;
  // This keeps the program's file open, in case the run removes it.
  program_is_instrumented(launch->command.items[0]);
  int causes[2], status;
  fflush(NULL);
  pid_t pid = pipe2(causes, O_CLOEXEC) == 0 ? fork() : -1;
  if (pid == 0) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    sigprocmask(SIG_SETMASK, mask, NULL);
    status = exec_program(launch, log_folder, &cause);
    dprintf(causes[1], "%s", cause);
    _exit(status);
  }
  if (pid < 0) {
    run->status = STATUS_CANNOT_RUN;
    run->unchecked = string_format("cannot run %s: %m", launch->command.items[0]);
    return false;
  }
  close(causes[1]);
  char text[2 * PATH_MAX];
  ssize_t size = read(causes[0], text, sizeof text);
  close(causes[0]);
  if (size > 0 && waitpid(pid, &status, 0) == pid) {
    run->status = STATUS_OF(status);
    run->unchecked = string_slice(text, size);
    return false;
  }
  run->pid = pid;
  return true;
}

static void add_limits_of_options(limit_list *limits) {
  static const struct {
    const char *name;
    bool harmful_value;
    const char *hidden;
  } options[] = {
      {"ignore_noninstrumented_modules", true, "races through memcpy and other libc calls"},
      {"ignore_interceptors_accesses", true, "races through memcpy and other libc calls"},
      {"force_seq_cst_atomics", true, "races around relaxed atomics"},
      {"report_atomic_races", false, "races with atomic accesses"}};
  ARRAY_EACH (option, options) {
    const char *value = tsan_options_get(option->name);
    if (value && tsan_options_is_true(option->name) == option->harmful_value)
      limit_add(
          limits, LIMIT_SANITIZER_OPTION,
          string_format("%s=%s in TSAN_OPTIONS hides %s", option->name, value, option->hidden));
  }
}

int launch_run(const struct launch *launch, struct run *run) {
  run->command = words_quote(launch->command);
  run->rank = job_rank();
  run->job_size = run->rank >= 0 && launcher_rank().job_size > 0 ? launcher_rank().job_size : 0;
  add_limits_of_options(&run->limits);
  int watch = watch_start(launch), interrupt = 0;
  if (start_program(launch, run))
    interrupt = supervise_run(launch, run, watch);
  else
    run->ending = ENDING_NOT_STARTED;
  if (!watch_stop() && run->pid)
    limit_add(&run->limits, LIMIT_LOST_LOG,
              string_format("logs were removed from %s while the program ran; give --out a folder "
                            "that it leaves alone",
                            launch->folder));
  return interrupt;
}
