/* Locks and critical regions. A lock is its runtime's id within a scope: see
   team.critical_scope. */
#pragma once

#include "model/records.h"

static inline unsigned lock_scope(const struct task *task, ompt_mutex_t kind) {
  const struct team *team = kind == ompt_mutex_critical && task ? task->team : NULL;
  return team ? team->critical_scope : 0;
}

/* The record, which is made if need be. NULL when out of memory. */
struct lock *lock_find(struct thread *thread, uintptr_t id, unsigned scope);

/* Threads that use different locks must not meet, so each keeps a cache. A stale entry still points
   into a pool of locks, where its key gives it away. */
static inline struct lock **lock_cached(struct thread *thread, uintptr_t id) {
  uintptr_t word = id / sizeof(void *);
  return &thread->lock_cache[(word ^ word / LOCK_CACHE_SIZE) % LOCK_CACHE_SIZE];
}

/* lock_find for the running task. */
static inline struct lock *lock_of(struct thread *thread, ompt_mutex_t kind, uintptr_t id) {
  bool scoped = kind == ompt_mutex_critical && thread->running;
  unsigned scope = scoped ? lock_scope(thread->running->task, kind) : 0;
  struct lock **cached = lock_cached(thread, id);
  if (!*cached || __atomic_load_n(&(*cached)->entry.key, __ATOMIC_RELAXED) != id ||
      (*cached)->entry.subkey != scope)
    *cached = lock_find(thread, id, scope);
  return *cached;
}

/* The same for a task on another thread, or NULL if there is no record yet. */
const struct lock *lock_peek(const struct task *task, ompt_mutex_t kind, uintptr_t id);

void lock_acquired(struct thread *thread, ompt_mutex_t kind, uintptr_t id);
void lock_released(struct thread *thread, ompt_mutex_t kind, uintptr_t id);

/* A lock at this address is made or destroyed, so it owes nothing to an earlier one. */
void lock_forget(struct thread *thread, uintptr_t id);
