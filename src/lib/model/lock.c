#include "model/feature.h"

enum { SHARD_BITS = 8 };

static struct shard {
  _Alignas(CACHE_LINE) struct spin lock;
  struct table table;
} shards[1 << SHARD_BITS];

atomic_bool lock_holders_are_disregarded;

static struct shard *enter_shard(uintptr_t id, unsigned scope) {
  struct shard *shard = &shards[table_hash(id, scope) >> (64 - SHARD_BITS)];
  spin_lock(&shard->lock);
  return shard;
}

struct lock *lock_find(struct thread *thread, uintptr_t id, unsigned scope) {
  struct shard *shard = enter_shard(id, scope);
  struct lock *lock = table_find(&shard->table, id, scope);
  if (!lock) {
    lock = pool_get(&thread->pools[RECORD_LOCK], record_sizes[RECORD_LOCK]);
    table_insert(&shard->table, &lock->entry, id, scope);
  }
  spin_unlock(&shard->lock);
  return lock;
}

const struct lock *lock_peek(uintptr_t id, unsigned scope) {
  struct shard *shard = enter_shard(id, scope);
  const struct lock *lock = table_find(&shard->table, id, scope);
  spin_unlock(&shard->lock);
  return lock;
}

void lock_request(struct thread *thread, enum wait_kind kind, uintptr_t id, const void *site) {
  bool is_test = thread->request.next_is_test;
  thread->request = (struct request){is_test ? WAIT_NONE : kind, id, site, is_test, false};
  thread->progress++;
}

// Drops a lock from the thread's list, and those that others have unset on its behalf.
static bool drop_held(struct thread *thread, const struct lock *dropped) {
  unsigned count = thread->held_count;
  thread->held_count = 0;
  for (struct lock **each = thread->held; each < thread->held + count; each++)
    if (*each != dropped && (*each)->holder.owner && (*each)->holder.thread == thread)
      thread->held[thread->held_count++] = *each;
  return thread->held_count < count;
}

// Each holder of a lock follows the one before.
void lock_acquired(struct thread *thread, struct lock *lock, bool is_critical, const void *site) {
  mutex_clock_acquire(&lock->mutex, thread->fiber);
  drop_held(thread, lock);
  lock->holder = (struct holder){lock_owner(thread), thread, site, is_critical, false};
  if (thread->held_count < MOST_HELD)
    thread->held[thread->held_count++] = lock;
  else
    thread->untracked++;
}

void lock_released(struct thread *thread, struct lock *lock) {
  if (lock->holder.thread != thread && lock->holder.owner > OWNER_UNCERTAIN)
    lock_holders_are_disregarded = true;
  if (!drop_held(thread, lock) && thread->untracked)
    thread->untracked--;
  lock->holder.owner = OWNER_NONE;
  mutex_clock_release(&lock->mutex, thread->fiber);
}

void lock_forget(struct thread *thread, uintptr_t id) {
  struct shard *shard = enter_shard(id, 0);
  struct lock *lock = table_remove(&shard->table, id, 0);
  spin_unlock(&shard->lock);
  if (lock) {
    EMIT(lock_forget, thread, lock);
    __atomic_store_n(&lock->entry.key, 0, __ATOMIC_RELAXED);
    pool_put(&thread->pools[RECORD_LOCK], lock);
  }
}
