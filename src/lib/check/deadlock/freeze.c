#include "check/deadlock/deadlock.h"

enum { MOST_FROZEN = 1024, POLL = 2 * MILLISECOND, ANSWER_TIME = 400 * MILLISECOND };

// Untouched, and so without cost, until the end.
static struct {
  atomic_uint asked, enlisted, answered;
  void (*_Atomic job)(void);
  atomic_bool job_is_done;
  struct frozen {
    _Atomic pid_t tid; // set once the stack is
    struct stack stack;
  } threads[MOST_FROZEN];
} freeze;

void freeze_enlist_caller(void) {
  unsigned index = freeze.enlisted++;
  if (index >= MOST_FROZEN)
    return;
  int saved_errno = tsan_unseen_begin();
  unwind_interrupted(&freeze.threads[index].stack);
  tsan_unseen_end(saved_errno);
  freeze.threads[index].tid = kernel_tid();
}

static void on_request(MAYBE_UNUSED(int signal, siginfo_t *info, void *context)) {
  freeze_enlist_caller();
  bool does_jobs = freeze.answered++ == 0;
  for (;;) {
    void (*job)(void) = does_jobs ? atomic_exchange(&freeze.job, NULL) : NULL;
    if (job) {
      job();
      freeze.job_is_done = true;
    }
    timing_sleep(does_jobs ? POLL : SECOND);
  }
}

void freeze_request(pid_t tid) {
  int signal = SIGRTMAX - 1;
  struct kernel_thread thread;
  kernel_thread_read(tid, &thread);
  if (!(thread.blocked & kernel_signal_bit(signal)) &&
      kernel_signal_catch(signal, on_request, NULL) &&
      syscall(SYS_tgkill, getpid(), tid, signal) == 0)
    freeze.asked++;
}

void freeze_await(void) {
  for (uint64_t waited = 0; freeze.answered < freeze.asked && waited < ANSWER_TIME; waited += POLL)
    timing_sleep(POLL);
}

void freeze_stack(pid_t tid, struct stack *stack) {
  stack->depth = stack->in_runtime = 0;
  for (unsigned i = 0; i < freeze.enlisted && i < MOST_FROZEN; i++)
    if (freeze.threads[i].tid == tid)
      *stack = freeze.threads[i].stack;
}

bool freeze_run(void (*job)(void), uint64_t nanoseconds) {
  if (!freeze.answered)
    return false;
  freeze.job_is_done = false;
  freeze.job = job;
  for (uint64_t waited = 0; !freeze.job_is_done && waited < nanoseconds; waited += POLL)
    timing_sleep(POLL);
  return true;
}
