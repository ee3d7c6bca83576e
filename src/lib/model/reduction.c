#include "model/reduction.h"

#include "model/ignore.h"
#include "model/team.h"
#include "sanitizer/symbols.h"

/* A tree reduction runs inside a barrier of the runtime's own, and each step reads another member's
   copy, so the steps go unchecked. That barrier is not the program's, and orders nothing, if only
   values travel up the tree. A user's combiner may pass on pointers to anything that their thread
   wrote, and then the barrier must order. */
static void tree_step_begin(struct thread *thread, const struct member *member) {
  if (!symbols_allow_user_combiners(member->barrier_site))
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
    /* Members update the original one at a time, under a lock that raises no event. */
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
