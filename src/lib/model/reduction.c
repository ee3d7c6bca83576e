#include "model/model.h"

#include "elf/elf.h"

// A tree reduction runs inside a barrier of the runtime's own, and each step reads another member's
// copy, so the steps go unchecked. That barrier is not the program's, and orders nothing, if only
// values travel up the tree. A user's combiner may pass on pointers to anything that their thread
// wrote, and then the primary thread follows all others. Where destructors may free what
// combiners have swapped, the barrier orders all.
static void tree_step_begin(struct thread *thread, const struct member *member) {
  if (symbols_combiners(member->barrier_site) != COMBINERS_ANY)
    atomic_store_explicit(&member->team->reduction_barrier[member->barriers % 2], member->barriers,
                          memory_order_relaxed);
  thread->combining = true;
  ignore_update(thread);
}

void reduction_begin(struct thread *thread, const struct team *team) {
  struct member *innermost = thread->running->member, *member = team_member_of(thread, team);
  if (innermost->waiting_as) {
    tree_step_begin(thread, innermost->waiting_as);
  } else if (member->team_size > 1) {
    // Members update the original one at a time, under a lock that raises no event.
    innermost->combiner = &member->team->combiner;
    mutex_clock_acquire(innermost->combiner, thread->fiber);
  }
}

void reduction_end(struct thread *thread) {
  struct member *member = thread->running->member;
  if (member->combiner)
    mutex_clock_release(member->combiner, thread->fiber);
  member->combiner = NULL;
  thread->combining = false;
  ignore_update(thread);
}

// The lock must not order what members do before and after their combiners. So between two barriers
// only the first member to combine is checked, and it alone acquires, for the pointers that the
// others may have passed on.
void reduction_lock_acquired(struct thread *thread, struct lock *lock) {
  struct member *member = thread->running->member;
  member->at_combiner_lock = false;
  member->combiner_lock = lock;
  if (atomic_exchange(&member->team->combined_after, member->barriers + 1) != member->barriers + 1)
    member->checked_combiner_after = member->barriers + 1;
  if (member->checked_combiner_after == member->barriers + 1) {
    lock_acquired(thread, lock, true, NULL);
    clock_acquire(&member->team->combined, thread->fiber);
    return;
  }
  clock_release(&member->team->combined, thread->fiber);
  spin_lock(&lock->mutex.lock);
  thread->combining = true;
  ignore_update(thread);
}

void reduction_lock_released(struct thread *thread, struct lock *lock) {
  thread->running->member->combiner_lock = NULL;
  if (thread->combining)
    spin_unlock(&lock->mutex.lock);
  else
    lock_released(thread, lock);
  thread->combining = false;
  ignore_update(thread);
}
