// Every thread that stays in one wait is taken for stuck, and then struck off unless a stuck thread
// holds it up. Where that cannot be told, as for dependences, all threads must be waiting.
#include "check/deadlock/deadlock.h"

// Other threads change their records meanwhile, so no walk may count on finding an end.
enum { MOST_ACTIVATIONS = 1 << 16 };

static bool is_at_barrier(const struct wait *wait) {
  return wait->kind == WAIT_BARRIER || wait->kind == WAIT_REGION_END;
}

struct census {
  unsigned begun, stuck;
  bool held_up;    // a member is stuck on its way to the barrier, or in a task that it runs there
  bool mismatched; // some are at a barrier, and others at the end of the region
};

static struct census take_census(const struct wait *wait) {
  struct census census = {0, 0, false, false};
  const struct member *own = wait->member;
  for (const struct member *member = own->team->members; member && census.begun < own->team_size;
       member = member->next) {
    const struct thread *thread = member->thread;
    census.begun++;
    if (!thread || !is_deadlocked(thread))
      continue;
    census.stuck++;
    const struct wait *other = wait_of(thread);
    bool has_passed = member->barriers - member->in_barrier >= own->barriers;
    if (is_at_barrier(other) && other->member == member)
      census.mismatched |= other->kind != wait->kind;
    else
      census.held_up |= !has_passed;
  }
  return census;
}

static bool barrier_is_stuck(const struct wait *wait) {
  struct census census = take_census(wait);
  const struct team *team = wait->member->team;
  const void *event;
  return census.held_up ||
         (census.stuck == wait->member->team_size && !wait_unfulfilled_event(&event) &&
          (census.mismatched || nesting_was_reported(team)));
}

static bool awaits(const struct wait *wait, const struct task *task) {
  if (!task || task->implicit || task->untied)
    return false;
  return wait->kind == WAIT_TASKWAIT ? task->parent == wait->task
                                     : task->member_of && task->member_of == wait->task->taskgroup;
}

// A tied task cannot end before whatever its thread has begun above it.
static bool awaited_task_is_stuck(const struct wait *wait) {
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    const struct activation *activation = is_deadlocked(thread) ? thread->running : NULL;
    for (unsigned steps = 0; activation && steps < MOST_ACTIVATIONS; steps++) {
      if (awaits(wait, activation->task))
        return true;
      activation = activation->below;
    }
  }
  return false;
}

static bool is_held_up(const struct wait *wait) {
  switch (wait->kind) {
  case WAIT_LOCK:
  case WAIT_CRITICAL:
    return wait->holder.owner > OWNER_UNCERTAIN && wait->holder.thread &&
           wait_of(wait->holder.thread)->is_stuck &&
           (wait->kind == WAIT_CRITICAL || !lock_holders_are_disregarded);
  case WAIT_ORDERED:
  case WAIT_DOACROSS:
    return take_census(wait).stuck == wait->member->team_size;
  case WAIT_BARRIER:
  case WAIT_REGION_END:
    return barrier_is_stuck(wait);
  case WAIT_TASKWAIT:
  case WAIT_TASKGROUP:
    return awaited_task_is_stuck(wait);
  default:
    return wait->kind == WAIT_IDLE; // a lock that it left set stays so
  }
}

static void note_native_thread(pid_t tid, void *found) {
  *(bool *)found |= !thread_with_tid(tid);
}

// A native thread, or the handler of a timer or of asynchronous I/O.
static bool outsider_may_act(void) {
  uint64_t prompts = kernel_signal_bit(SIGALRM) | kernel_signal_bit(SIGIO) |
                     kernel_signal_bit(SIGUSR1) | kernel_signal_bit(SIGUSR2) |
                     kernel_signal_bit(SIGCHLD) | -kernel_signal_bit(SIGRTMIN);
  struct kernel_thread self;
  kernel_thread_read(kernel_tid(), &self);
  bool found = self.caught & prompts;
  return !kernel_threads_visit(note_native_thread, &found) || found;
}

// Every thread is waiting. The tasks that they wait for must be kept back by a lock or an event.
static bool nothing_can_wake(void) {
  const void *site;
  bool has_event = wait_unfulfilled_event(&site), has_lock = false;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    const struct wait *wait = wait_of(thread);
    bool wants_lock = wait->kind == WAIT_LOCK || wait->kind == WAIT_CRITICAL;
    if (wants_lock && wait->holder.owner == OWNER_NONE)
      return false;
    if (is_at_barrier(wait) && wait->member->team_size > 1 &&
        take_census(wait).begun < wait->member->team_size)
      return false;
    has_lock |= wants_lock;
  }
  if (has_event || (has_lock && lock_holders_are_disregarded))
    return !outsider_may_act();
  return has_lock;
}

enum stuck_threads stuck_find(void) {
  bool all_still = true, any = false;
  waits_look();
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    all_still &= wait_of(thread)->is_stuck;
    any |= is_deadlocked(thread);
  }
  if (any && all_still && nothing_can_wake())
    return STUCK_ALL;
  for (bool struck = any; struck;) {
    struck = any = false;
    for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
      struct wait *wait = wait_of(thread);
      if (wait->is_stuck && !is_held_up(wait)) {
        wait->is_stuck = false;
        struck = true;
      }
      any |= is_deadlocked(thread);
    }
  }
  return any ? STUCK_SOME : STUCK_NONE;
}
