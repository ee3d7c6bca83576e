// Under the command: says where each thread is when SIGTERM or SIGINT is about to end the program. A
// signal that the program handles or ignores is left alone.
#include "check/deadlock/deadlock.h"

OPTION(thread_states, 1, "under the command, say where each thread is at SIGTERM or SIGINT");

static atomic_int ending_signal;

// The watchdog does the work, since this thread may be anywhere, even inside TSan.
static void on_signal(MAYBE_UNUSED(int signal, siginfo_t *info, void *context)) {
  enum { PATIENCE = 900 * MILLISECOND };
  // A program that has found this handler in place of SIG_DFL may put it back, or call it.
  struct sigaction programs;
  if (!kernel_signal_goes_to(signal, on_signal) && sigaction(signal, NULL, &programs) == 0 &&
      programs.sa_sigaction != on_signal)
    return;
  int none = 0;
  atomic_compare_exchange_strong(&ending_signal, &none, signal);
  if (watchdog_wake()) {
    freeze_enlist_caller();
    timing_sleep(PATIENCE);
  }
  kernel_die_by(ending_signal);
}

static void request_stop(MAYBE_UNUSED(pid_t tid, void *context)) {
  freeze_request(tid);
}

static void describe_native_thread(pid_t tid, void *finding) {
  struct stack stack;
  freeze_stack(tid, &stack);
  if (stack.depth && !thread_with_tid(tid))
    finding_add_stack(finding, FINDING_NO_THREAD, &stack, "a native thread is running");
}

static void report(void) {
  struct finding *finding = finding_begin(KIND_THREAD_STATES, NULL, NULL);
  if (!finding)
    return;
  unsigned running = 0, waiting = 0;
  waits_look();
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    running += wait_of(thread)->kind == WAIT_NONE;
    waiting += wait_of(thread)->kind != WAIT_NONE && wait_of(thread)->kind != WAIT_IDLE;
  }
  waits_describe(finding, false);
  kernel_threads_visit(describe_native_thread, finding);
  finding_detail(finding, "When %s came, %u of OpenMP's threads %s running and %u waiting.",
                 ending_signal == SIGINT ? "SIGINT" : "SIGTERM", running,
                 running == 1 ? "was" : "were", waiting);
  finding_end(finding);
}

ON(watch, void) {
  enum { ENLISTING_TIME = 20 * MILLISECOND };
  if (!ending_signal)
    return;
  if (checks_follow_events()) {
    kernel_threads_visit(request_stop, NULL);
    timing_sleep(ENLISTING_TIME);
    freeze_await();
    report();
  }
  kernel_die_by(ending_signal);
}

static void catch_if_fatal(int signal) {
  struct sigaction before;
  if (libc.sigaction(signal, NULL, &before) == 0 && before.sa_handler == SIG_DFL)
    kernel_signal_catch(signal, on_signal, NULL);
}

FEATURE_START {
  if (!check_start(&option_thread_states) || !record_is_kept())
    return false;
  catch_if_fatal(SIGTERM);
  catch_if_fatal(SIGINT);
  return true;
}
