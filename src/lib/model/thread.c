#include "model/feature.h"

_Thread_local struct thread *__archer_this_thread __attribute__((tls_model("initial-exec")));

static struct thread *_Atomic newest;

// The runtime's thread events miss threads that it did not create, and all that follow a hard
// pause. A key's destructor sees every thread end.
static pthread_key_t exit_key;

// Set in the child of a fork that left threads behind, and with them perhaps our locks.
static bool orphaned;

bool fibers_in_use;

uint64_t unique_number(struct thread *thread) {
  enum { BLOCK = 1 << 20 };
  static _Atomic uint64_t last_block;
  if (thread->next_number % BLOCK == 0)
    thread->next_number = atomic_fetch_add(&last_block, BLOCK) + BLOCK;
  return thread->next_number++;
}

static struct thread *claim_record(pid_t tid) {
  for (struct thread *thread = newest; thread; thread = thread->older)
    if (!thread->tid && atomic_compare_exchange_strong(&thread->tid, &(pid_t){0}, tid))
      return thread;
  struct thread *thread = pages_get(record_sizes[RECORD_THREAD]);
  thread->tid = tid;
  LIST_PUSH(&newest, thread, older);
  return thread;
}

struct thread *thread_adopt(void) {
  if (orphaned)
    return NULL;
  struct thread *thread = claim_record(kernel_tid());
  thread->fiber = unique_number(thread);
  thread->fiber_switches++;
  thread->opened = NULL;
  thread->held_count = thread->untracked = 0;
  thread->counts[COUNT_THREADS]++;
  thread->paused = thread->combining = thread->exiting = false;
  __archer_this_thread = thread;
  pthread_setspecific(exit_key, thread);
  EMIT(thread_begin, thread);
  return thread;
}

static void on_thread_exit(void *record) {
  struct thread *thread = record;
  if (orphaned)
    return;
  if (!thread->exiting) {
    // libomp's own key destructor may still raise events, so come back in the next round.
    thread_prepare_exit();
    pthread_setspecific(exit_key, thread);
    return;
  }
  while (thread->running)
    activation_pop(thread);
  EMIT(thread_end, thread);
  __archer_this_thread = NULL;
  thread->tid = 0;
}

static void on_fork_child(void) {
  struct thread *thread = __archer_this_thread;
  // A child often ends in _exit, which TSan does not allow while it ignores accesses.
  if (thread)
    ignore_stop(thread);
  for (struct thread *other = newest; other; other = other->older) {
    orphaned |= other->tid && other != thread;
    for (enum count count = COUNT_THREADS + 1; count < COUNTS; count++)
      other->counts[count] = 0;
  }
  if (orphaned)
    __archer_this_thread = NULL;
  else if (thread)
    thread->tid = kernel_tid();
  EMIT(fork_child, );
}

bool threads_start(void) {
  return pthread_key_create(&exit_key, on_thread_exit) == 0 &&
         pthread_atfork(NULL, NULL, on_fork_child) == 0;
}

struct thread *threads_newest(void) {
  return newest;
}

uint64_t threads_total(enum count count) {
  uint64_t total = 0;
  for (const struct thread *thread = newest; thread; thread = thread->older)
    total += thread->counts[count];
  return total;
}

long threads_leaked_records(void) {
  long balance = 0;
  for (const struct thread *thread = newest; thread; thread = thread->older) {
    if (thread->running)
      return -1;
    for (int kind = 0; kind < RECORD_LOCK; kind++)
      balance += thread->pools[kind].balance;
  }
  return balance;
}

size_t thread_stack(char **low) {
  int saved_errno = tsan_unseen_begin();
  pthread_attr_t attributes;
  void *start = NULL;
  size_t size = 0;
  if (pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &start, &size);
    pthread_attr_destroy(&attributes);
  }
  tsan_unseen_end(saved_errno);
  *low = start;
  return size;
}

void thread_prepare_exit(void) {
  struct thread *thread = __archer_this_thread;
  if (!thread)
    return;
  thread->exiting = true;
  ignore_stop(thread);
  EMIT(thread_exiting, thread);
}
