/* Each thread's stack of running tasks. Every switch between tasks is a push or a pop. */
#pragma once

#include "model/records.h"

static inline void task_hold(struct task *task) {
  atomic_fetch_add_explicit(&task->references, 1, memory_order_relaxed);
}

static inline void task_drop(struct thread *thread, struct task *task) {
  /* Only a holder adds references, so the last holder needs no read-modify-write. */
  if (atomic_load_explicit(&task->references, memory_order_acquire) == 1 ||
      atomic_fetch_sub_explicit(&task->references, 1, memory_order_acq_rel) == 1)
    pool_put(&thread->pools[POOL_TASK], task);
}

/* Returns false when out of memory. */
bool activation_push(struct thread *thread, struct task *task, struct member *member,
                     const void *frame);
void activation_pop(struct thread *thread);

/* The runtime may not report the end of an untied task's last part on the thread that ran it. This
   drops such parts from above `task`, and returns whether `task` is then the running one. */
bool task_return_to(struct thread *thread, const struct task *task);
