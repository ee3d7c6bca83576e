// Deadlocks, and where the threads are when a program is stopped.
#pragma once

#include "check/check.h"
#include "check/kernel.h"

// A thread that looks at the others from outside. It is made past TSan's interceptor, so it orders
// nothing and TSan does not count it, and it blocks every signal. It must not call malloc.

// Has it raise the event `watch` now. False if this process has no watchdog. Safe in a signal handler.
bool watchdog_wake(void);

// What each thread waits for, as the watchdog last saw it. Records are never unmapped, so reading them
// is safe. But the result is true only if the thread has made no progress by the next look.

struct wait {
  _Alignas(CACHE_LINE) enum wait_kind kind;
  pid_t tid;
  uint64_t progress;
  const void *site;
  const struct member *member;
  const struct task *task;
  struct holder holder; // of the lock or critical region
  bool is_stuck; // a look sets this if the thread is in the same wait, and stuck_find may clear it
};

// Looks at every thread anew.
void waits_look(void);

struct wait *wait_of(const struct thread *thread);

// The record of a thread that has used OpenMP, or NULL.
static inline const struct thread *thread_with_tid(pid_t tid) {
  const struct thread *thread = threads_newest();
  while (thread && thread->tid != tid)
    thread = thread->older;
  return thread;
}

// Where a task was created that has detached and whose event is not yet fulfilled.
bool wait_unfulfilled_event(const void **site);

// Adds the stacks of all threads in regions, or only of the stuck ones, with what they wait for.
void waits_describe(struct finding *finding, bool only_stuck);

// Looks anew, and judges which threads can never go on.
enum stuck_threads { STUCK_NONE, STUCK_SOME, STUCK_ALL };
enum stuck_threads stuck_find(void);

// Whether the thread takes part in a region, and is stuck.
static inline bool is_deadlocked(const struct thread *thread) {
  return wait_of(thread)->is_stuck && wait_of(thread)->kind != WAIT_IDLE;
}

// For the watchdog, when the process is about to end: stops threads for good inside a signal handler,
// which takes their stacks. If they went on, an interrupted sleep would change what they do.

// Asks a thread to stop.
void freeze_request(pid_t tid);

// In a signal handler: takes the calling thread's stack, as if it had been asked to stop.
void freeze_enlist_caller(void);

// Gives those that were asked a moment to stop.
void freeze_await(void);

// The stack of a thread that has stopped, or else an empty one.
void freeze_stack(pid_t tid, struct stack *stack);

// Runs `job` on a stopped thread, which TSan knows, and waits at most so long for it. False if no
// thread has stopped.
bool freeze_run(void (*job)(void), uint64_t nanoseconds);
