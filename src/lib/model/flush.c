#include "model/feature.h"

// A release flush precedes an acquire flush if an atomic variable links them. The event names
// neither the kind nor the variable, so every flush follows all earlier ones.
void flush_pass(struct thread *thread) {
  static _Alignas(CACHE_LINE) struct clock flushes;
  clock_release(&flushes, thread->fiber);
  clock_acquire(&flushes, thread->fiber);
  if (atomic_load_explicit(&flushes.releaser, memory_order_relaxed) == FIBER_SEVERAL)
    status_limit(LIMIT_FLUSH);
  EMIT(flush, thread);
}

// What precedes a cancel construct precedes each point that observes the cancellation.
void flush_before_cancel(struct thread *thread) {
  if (thread && thread->running)
    clock_release(&thread->running->task->team->cancellation, thread->fiber);
}

void flush_after_cancel(struct thread *thread) {
  if (thread && thread->running)
    clock_acquire(&thread->running->task->team->cancellation, thread->fiber);
}
