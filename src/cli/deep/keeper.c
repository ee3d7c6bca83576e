// The keeper is a process that traces the runs of a deep check and holds their journal. It has a
// session of its own, so it puts the program's files back even when archer is killed.
#include "deep/deep.h"
#include "deep/journal.h"

#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/syscall.h>

struct request {
  enum { TRACE, REFUSED, REWIND, OBSTACLE, FINISH } kind;
  int value; // The process to trace, or the error with which its filter was refused.
};

static struct {
  const struct input *input; // NULL if there is to be no keeper.
  pid_t pid;
  int socket;
  bool is_rewound;
} keeper = {.socket = -1};

static const char gone[] = "the process that keeps the files is gone";

static void rewind_files(void) {
  if (journal.is_sealed) {
    tracer_kill_all();
  } else {
    // A record that we did not see written comes from another node, or from a daemon's child.
    SCOPED string_list records = path_matches(journal.run_folder, "*" RECORD_SUFFIX);
    LIST_EACH (record, records)
      if (!journal_has(*record))
        journal_give_up("some processes ran where archer cannot follow, as on other nodes");
    if (tracer_serve())
      journal_give_up("the program left processes running");
    journal_seal();
  }
  if (!journal.obstacle)
    journal_give_up(journal_restore(BEFORE_FIRST_RUN));
}

static const char *finish(void) {
  const char *failure = NULL;
  if (journal.is_sealed) {
    tracer_kill_all();
    failure = journal_restore(AFTER_FIRST_RUN);
  }
  store_close(failure);
  // Processes that the first run left behind go on as they like.
  journal.obstacle = "the deep check is over";
  journal.store = NULL;
  return failure;
}

static const char *answer(struct request request) {
  if (request.kind == FINISH)
    return finish();
  if (request.kind == REWIND)
    rewind_files();
  int error = request.kind == REFUSED ? request.value : 0;
  if (request.kind == TRACE && !journal.obstacle)
    error = tracer_attach(request.value, keeper.input->terminal, keeper.input->file);
  if (error)
    journal_give_up(string_format(
        "this system does not let archer watch the program with ptrace and seccomp: %s",
        strerror(error)));
  return journal.obstacle;
}

static _Noreturn void keep(const char *run_folder) {
  setsid();
  prctl(PR_SET_NAME, "file-keeper"); // It is not to be killed by archer's name.
  sigset_t all;
  sigfillset(&all);
  sigprocmask(SIG_SETMASK, &all, NULL);
  signal(SIGCHLD, SIG_DFL);
  journal.run_folder = run_folder;
  store_open();
  LIST_EACH (file, keeper.input->inherited)
    if (file->updated_path)
      journal_note(file->updated_path);
  struct pollfd sources[] = {{.fd = signalfd(-1, &all, SFD_NONBLOCK), .events = POLLIN},
                             {.fd = keeper.socket, .events = POLLIN}};
  // Their filter would make the calls of untraced processes fail, so we stay while any is left.
  while (tracer_serve() || sources[1].fd >= 0) {
    poll(sources, COUNT_OF(sources), -1);
    (void)!read(sources[0].fd, &(struct signalfd_siginfo){0}, sizeof(struct signalfd_siginfo));
    if (!sources[1].revents)
      continue;
    struct request request = {.kind = FINISH}; // This stands if archer is gone.
    recv(keeper.socket, &request, sizeof request, 0);
    const char *text = answer(request);
    send(keeper.socket, text ? text : "", text ? strlen(text) + 1 : 1, MSG_NOSIGNAL);
    if (request.kind != FINISH)
      continue;
    sources[1].fd = -1;
    // Whoever reads archer's output must see its end.
    LIST_EACH (file, keeper.input->inherited)
      close(file->descriptor);
  }
  _exit(0);
}

void keeper_start(const char *run_folder, const struct input *input) {
  keeper.input = input;
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
    return;
  // A child that ends without SIGCHLD is not among those for which a run waits.
  keeper.pid = (pid_t)syscall(SYS_clone, 0, 0, 0, 0, 0);
  keeper.socket = ends[keeper.pid == 0];
  close(ends[keeper.pid != 0]);
  if (keeper.pid == 0)
    keep(run_folder);
  proc_spare(keeper.pid);
}

// Gives NULL, or what went wrong.
static const char *ask(int kind, int value) {
  char text[3 * PATH_MAX] = "";
  struct request request = {kind, value};
  if (keeper.input && (send(keeper.socket, &request, sizeof request, MSG_NOSIGNAL) < 0 ||
                       TEMP_FAILURE_RETRY(recv(keeper.socket, text, sizeof text - 1, 0)) <= 0))
    return gone;
  return *text ? string_keep(text) : NULL;
}

const char *keeper_enter(void) {
  if (!keeper.input)
    return NULL;
  // Yama lets only ancestors trace a process, unless that names another.
  prctl(PR_SET_PTRACER, keeper.pid);
  const char *refusal = ask(TRACE, getpid());
  if (!refusal && !calls_install_filter(keeper.input->terminal && !keeper.is_rewound))
    refusal = ask(REFUSED, errno);
  return keeper.is_rewound ? refusal : NULL;
}

const char *keeper_obstacle(void) {
  return ask(OBSTACLE, 0);
}

const char *keeper_rewind(void) {
  const char *obstacle = ask(REWIND, 0);
  keeper.is_rewound = keeper.is_rewound || !obstacle;
  return obstacle;
}

bool keeper_finish(void) {
  const char *failure = ask(FINISH, 0);
  if (failure == gone && keeper.is_rewound)
    store_name_abandoned();
  return !failure || !keeper.is_rewound;
}
