// The clocks of a team's loops are locks that have the team's address for an id. Loops and iterations
// that are far apart share one, which bounds their memory. That can hide a race, but never makes one.
#include "model/model.h"

enum { ORDERED_CLOCKS = 256, ITERATION_CLOCKS = 1 << 16 };

// Returns with the mutex locked. It forgets what an earlier team at this address has released.
static struct mutex_clock *enter(struct thread *thread, unsigned scope) {
  const struct team *team = thread_member(thread)->team;
  struct lock *lock = lock_find(thread, (uintptr_t)team, scope);
  spin_lock(&lock->mutex.lock);
  if (lock->team_number != team->number)
    clock_clear(&lock->mutex.last_holder);
  lock->team_number = team->number;
  return &lock->mutex;
}

// The ordered regions of one loop run one after another. With nowait, several loops are under way
// at once, and members tell them apart by counting them.
void loop_ordered_begin(struct thread *thread) {
  struct member *member = thread_member(thread);
  member->ordered = enter(thread, ITERATION_CLOCKS + member->loops % ORDERED_CLOCKS);
  clock_acquire(&member->ordered->last_holder, thread->fiber);
}

void loop_ordered_end(struct thread *thread) {
  mutex_clock_release(thread_member(thread)->ordered, thread->fiber);
  thread_member(thread)->ordered = NULL;
}

// An iteration's source point precedes each sink that names it.
void loop_doacross(struct thread *thread, bool is_source, uint64_t iteration) {
  enum { DISTANCE_OF_LOOPS = 40503 }; // the golden section of the clocks
  iteration += thread_member(thread)->loops * DISTANCE_OF_LOOPS;
  struct mutex_clock *mutex = enter(thread, iteration % ITERATION_CLOCKS);
  if (is_source)
    clock_release(&mutex->last_holder, thread->fiber);
  else
    clock_acquire(&mutex->last_holder, thread->fiber);
  spin_unlock(&mutex->lock);
}
