#include "check/locks/locks.h"

// Written by a task's creator, and then by the task.
struct lineage {
  uint64_t siblings;
  uint64_t heard_at; // its creator's, then
  uint64_t children; // `siblings` of its next child, or 0 to begin a new group
  unsigned origin;
};

STATE(task, struct lineage, lineage_of);
STATE(thread, uint64_t, heard_at_of); // the latest time from which it may have had a signal
static _Alignas(CACHE_LINE) _Atomic uint64_t now;
// An event, a condition variable, a semaphore or a pthread barrier may signal to any thread.
static _Atomic uint64_t broadcast_at;

// When a pthread lock was last released, by a hash of its address.
enum { PTHREAD_LOCKS = 1021 };
static _Atomic uint64_t unlocked_at[PTHREAD_LOCKS];

uint64_t moments_advance(void) {
  return ++now;
}

bool moment_now(struct thread *thread, struct moment *moment) {
  const struct member *member = thread_member(thread);
  const struct task *task = member ? thread->running->task : NULL;
  if (!task || task->untied || task->team != member->team || !has_teammates(member))
    return false;
  moment->team = member->team->number;
  moment->stretch = member->barriers - member->in_barrier;
  moment->task = task->number;
  // A task with dependences may follow a sibling.
  moment->siblings = task->links ? 0 : lineage_of(task)->siblings;
  moment->origin = task->implicit ? member->index : lineage_of(task)->origin;
  return true;
}

bool moments_may_coincide(const struct moment *one, const struct moment *other) {
  if (one->team != other->team || one->stretch != other->stretch || one->task == other->task)
    return false;
  return one->origin != other->origin || (one->siblings && one->siblings == other->siblings);
}

void moments_note_signal(struct thread *thread) {
  *heard_at_of(thread) = atomic_load_explicit(&now, memory_order_relaxed);
}

bool moment_may_be_signalled(const struct thread *thread, const struct moment *moment) {
  return *heard_at_of(thread) >= moment->time || broadcast_at >= moment->time ||
         lineage_of(thread->running->task)->heard_at >= moment->time;
}

ON(task_create, struct thread *thread, struct task *task) {
  const struct task *creator = thread->running->task;
  struct lineage *made_by = lineage_of(creator), *lineage = lineage_of(task);
  lineage->origin = creator->implicit ? thread->running->member->index : made_by->origin;
  uint64_t heard_at = *heard_at_of(thread);
  lineage->heard_at = heard_at > made_by->heard_at ? heard_at : made_by->heard_at;
  if (task->deferral != TASK_DEFERRABLE)
    return;
  if (!made_by->children)
    made_by->children = unique_number(thread);
  lineage->siblings = made_by->children;
}

ON(task_status, struct thread *thread, struct task *task, ompt_task_status_t status) {
  if (status == ompt_task_early_fulfill || status == ompt_task_late_fulfill)
    broadcast_at = now;
}

ON(wait_end, struct thread *thread) {
  lineage_of(thread->running->task)->children = 0;
}

ON(mutex_acquired, struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id, const void *site) {
  if (!mutex_has_holder(kind))
    moments_note_signal(thread);
}

ON(doacross, struct thread *thread, bool source, uint64_t iteration) {
  if (!source)
    moments_note_signal(thread);
}

static void on_atomic_acquire(void) {
  if (__archer_this_thread)
    moments_note_signal(__archer_this_thread);
}

static _Atomic uint64_t *unlock_time_of(const void *lock) {
  return &unlocked_at[(uintptr_t)lock / sizeof(int) % PTHREAD_LOCKS];
}

// A pthread lock's holder follows its earlier holders, whether it is a gate or guards a flag.
static void follow_earlier_holders(const void *lock) {
  uint64_t *heard_at = __archer_this_thread ? heard_at_of(__archer_this_thread) : NULL;
  if (heard_at && *heard_at < *unlock_time_of(lock))
    *heard_at = *unlock_time_of(lock);
}

static void advance_to_now(_Atomic uint64_t *time) {
  uint64_t before = *time;
  while (before < now && !atomic_compare_exchange_weak(time, &before, now)) {
  }
}

// Each of these takes at most a clock and a time after the object.
#define PTHREAD_HOOK(name, before, after)                                                          \
  HOOK_IF(&feature_is_on, HOOK_LIBC, int, name, (void *object, void *a, void *b)) {                \
    before;                                                                                        \
    int error = real_##name(object, a, b);                                                         \
    after;                                                                                         \
    return error;                                                                                  \
  }
#define LOCKS(name) PTHREAD_HOOK(name, , follow_earlier_holders(object))
#define UNLOCKS(name) PTHREAD_HOOK(name, advance_to_now(unlock_time_of(object)), )
#define BROADCASTS(name) PTHREAD_HOOK(name, advance_to_now(&broadcast_at), )

// clang-format off
LOCKS(pthread_mutex_lock) LOCKS(pthread_mutex_trylock) LOCKS(pthread_mutex_timedlock)
LOCKS(pthread_mutex_clocklock) LOCKS(pthread_spin_lock) LOCKS(pthread_spin_trylock)
LOCKS(pthread_rwlock_wrlock) LOCKS(pthread_rwlock_trywrlock) LOCKS(pthread_rwlock_timedwrlock)
LOCKS(pthread_rwlock_rdlock) LOCKS(pthread_rwlock_tryrdlock) LOCKS(pthread_rwlock_timedrdlock)
UNLOCKS(pthread_mutex_unlock) UNLOCKS(pthread_spin_unlock) UNLOCKS(pthread_rwlock_unlock)
BROADCASTS(pthread_cond_signal) BROADCASTS(pthread_cond_broadcast) BROADCASTS(sem_post)
BROADCASTS(pthread_barrier_wait)

FEATURE_START {
  // clang-format on
  if (checks_wanted())
    atomics_on_acquire = on_atomic_acquire;
  return checks_wanted();
}

LISTENER(flush, moments_note_signal);
