#include "model/feature.h"

static void set_ignoring(struct thread *thread, bool ignoring) {
  if (ignoring == thread->ignoring)
    return;
  thread->ignoring = ignoring;
  if (ignoring)
    tsan_ignore_begin();
  else
    tsan_ignore_end();
  EMIT(ignoring, thread, ignoring);
}

void ignore_update(struct thread *thread) {
  const struct member *member = thread_member(thread);
  set_ignoring(thread, !thread->exiting && thread->running &&
                           (thread->paused || thread->combining || (member && member->unchecked)));
}

void ignore_follow_pause(struct thread *thread) {
  thread->paused = atomic_load_explicit(&status.paused, memory_order_relaxed);
  ignore_update(thread);
}

void ignore_stop(struct thread *thread) {
  set_ignoring(thread, false);
}
