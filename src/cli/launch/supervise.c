// Passes signals on to the program, and waits for it and the processes below it.
#include "launch/launch.h"

#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <time.h>

// How long a process gets to end when asked, and a background one to start OpenMP.
static const double grace_seconds = 2;
enum { POLL_MILLISECONDS = 100 };

static int signals = -1;

struct supervisor {
  struct run *run; // It has an ending once the program itself has ended.
  int interrupt;
  bool timed_out, announced_wait;
  double timeout_at, kill_at, leave_at;
};

double supervise_now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

// They stay blocked afterwards, so that a second Ctrl-C does not cost the report.
const sigset_t *supervise_block_signals(void) {
  static const int passed[] = {SIGCHLD, SIGHUP,  SIGINT,  SIGQUIT, SIGTERM,
                               SIGUSR1, SIGUSR2, SIGALRM, SIGXCPU};
  static sigset_t blocked, original;
  if (signals >= 0)
    return &original;
  signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  struct sigaction action;
  // One that we were started to ignore, as under nohup, stays ignored.
  ARRAY_EACH (number, passed)
    if (sigaction(*number, NULL, &action) == 0 && action.sa_handler != SIG_IGN)
      sigaddset(&blocked, *number);
  sigprocmask(SIG_BLOCK, &blocked, &original);
  signals = signalfd(-1, &blocked, SFD_NONBLOCK | SFD_CLOEXEC);
  if (signals < 0)
    message_fatal("cannot wait for signals: %m");
  return &original;
}

static void signal_all(int signal) {
  SCOPED pid_list descendants = proc_list_descendants();
  LIST_EACH (pid, descendants)
    kill(*pid, signal);
}

static void pass_signals_on(struct supervisor *supervisor) {
  struct signalfd_siginfo info;
  while (read(signals, &info, sizeof info) == sizeof info) {
    int signal = (int)info.ssi_signo;
    bool is_key = signal == SIGINT || signal == SIGQUIT;
    if (is_key || signal == SIGTERM || signal == SIGHUP)
      supervisor->interrupt = signal;
    if (signal == SIGCHLD || (is_key && info.ssi_code == SI_KERNEL))
      continue;
    // A shell does not pass these two on: it expects the terminal to have sent them to all.
    if (is_key || supervisor->run->ending)
      signal_all(signal);
    else
      kill((pid_t)supervisor->run->pid, signal);
  }
}

// Gives whether any child is left.
static bool reap(struct supervisor *supervisor) {
  struct run *run = supervisor->run;
  int status;
  pid_t pid;
  while ((pid = waitpid(-1, &status, WNOHANG)) > 0)
    if (pid == run->pid) {
      run->ending = WIFEXITED(status) ? ENDING_EXIT : ENDING_SIGNAL;
      run->status = STATUS_OF(status);
      supervisor->leave_at = supervise_now() + grace_seconds;
    }
  return pid == 0;
}

// A script may leave checked programs in the background, but also a daemon that never ends.
static bool keeps_waiting(struct supervisor *supervisor) {
  if (!supervisor->run->ending)
    return true;
  if (supervisor->kill_at < INFINITY)
    return supervise_now() < supervisor->kill_at + grace_seconds;
  if (supervise_now() < supervisor->leave_at)
    return true;
  if (!watch_sees_live_process())
    return false;
  if (!supervisor->announced_wait)
    message_print("waiting for OpenMP processes that the program left in the background");
  supervisor->announced_wait = true;
  supervisor->leave_at = supervise_now() + grace_seconds;
  return true;
}

static void enforce_deadlines(struct supervisor *supervisor) {
  bool has_ended = supervisor->run->ending, is_late = supervise_now() >= supervisor->timeout_at;
  if (supervise_now() >= supervisor->kill_at) {
    signal_all(SIGKILL);
  } else if (supervisor->kill_at == INFINITY && (is_late || (has_ended && supervisor->interrupt))) {
    supervisor->timed_out = is_late && (!has_ended || watch_sees_live_process());
    signal_all(SIGTERM);
    supervisor->kill_at = supervise_now() + grace_seconds;
  }
}

int supervise_run(const struct launch *launch, struct run *run, int watch) {
  double timeout = launch->timeout;
  struct supervisor supervisor = {.run = run,
                                  .timeout_at = timeout > 0 ? supervise_now() + timeout : INFINITY,
                                  .kill_at = INFINITY};
  while (reap(&supervisor)) {
    enforce_deadlines(&supervisor);
    if (!keeps_waiting(&supervisor)) {
      limit_add(&run->limits, LIMIT_LEFT_RUNNING,
                "the program left processes running; what they do from now on is not checked");
      break;
    }
    struct pollfd sources[] = {{signals, POLLIN, 0},
                               {watch, POLLIN, 0},
                               launch->feed ? launch->feed() : (struct pollfd){.fd = -1}};
    poll(sources, COUNT_OF(sources), run->ending || timeout > 0 ? POLL_MILLISECONDS : -1);
    watch_update();
    pass_signals_on(&supervisor);
  }
  if (supervisor.timed_out)
    run->ending = ENDING_TIMEOUT;
  return supervisor.interrupt;
}
