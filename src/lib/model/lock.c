#include "model/lock.h"

#include "base/table.h"

struct lock {
  struct table_entry entry; /* under its shard's lock; the key is 0 once the lock is gone */
  struct mutex_clock mutex;
};

enum { SHARD_BITS = 8 };

static struct shard {
  _Alignas(CACHE_LINE) struct spin lock;
  struct table table;
} shards[1 << SHARD_BITS];

static struct shard *shard_of(uintptr_t id) {
  return &shards[table_hash(id, 0) >> (64 - SHARD_BITS)];
}

/* Threads that use different locks must not meet, so each keeps a cache in front of the shards.
   A stale entry still points into a pool of locks, where its key gives it away. */
static struct lock *find(struct thread *thread, uintptr_t id, unsigned scope) {
  uintptr_t word = id / sizeof(void *);
  struct lock **cached = &thread->lock_cache[(word ^ word / LOCK_CACHE_SIZE) % LOCK_CACHE_SIZE];
  struct lock *lock = *cached;
  if (lock && __atomic_load_n(&lock->entry.key, __ATOMIC_RELAXED) == id &&
      lock->entry.subkey == scope)
    return lock;
  struct shard *shard = shard_of(id);
  spin_lock(&shard->lock);
  lock = table_find(&shard->table, id, scope);
  if (!lock) {
    lock = pool_get(&thread->pools[POOL_LOCK], sizeof *lock);
    if (lock)
      table_insert(&shard->table, &lock->entry, id, scope);
  }
  spin_unlock(&shard->lock);
  *cached = lock;
  return lock;
}

/* Each holder of a lock follows the one before. */
void lock_acquired(struct thread *thread, uintptr_t id, unsigned scope) {
  struct lock *lock = find(thread, id, scope);
  if (lock)
    mutex_clock_acquire(&lock->mutex, thread->fiber);
}

void lock_released(struct thread *thread, uintptr_t id, unsigned scope) {
  struct lock *lock = find(thread, id, scope);
  if (lock)
    mutex_clock_release(&lock->mutex, thread->fiber);
}

void lock_forget(struct thread *thread, uintptr_t id) {
  struct shard *shard = shard_of(id);
  spin_lock(&shard->lock);
  struct lock *lock = table_remove(&shard->table, id, 0);
  spin_unlock(&shard->lock);
  if (lock) {
    __atomic_store_n(&lock->entry.key, 0, __ATOMIC_RELAXED);
    pool_put(&thread->pools[POOL_LOCK], lock);
  }
}

/* A release flush precedes an acquire flush if an atomic variable links them. The event names
   neither the kind nor the variable, so every flush follows all earlier ones. */
void lock_flush(struct thread *thread) {
  static _Alignas(CACHE_LINE) struct clock flushes;
  clock_release(&flushes, thread->fiber);
  clock_acquire(&flushes, thread->fiber);
}
