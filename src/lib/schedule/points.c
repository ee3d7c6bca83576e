// Where the members of a team take turns. A plain run does so on the first visits of each place, and
// a run with steer=SEED also on some later ones, in other orders and with more patience.
#include "model/feature.h"
#include "schedule/schedule.h"

OPTION(steer, 0, "a seed for other orders and more waits than a plain run has; 0 for none");

enum point {
  AT_START,
  AT_FIRST_LOCK,
  AT_LOCK,
  AT_WORK,
  AT_TASK,
  AT_WAIT,
  AT_SIGNAL,
  AT_END,
  POINTS
};

static const unsigned first_visits[POINTS] = {
    [AT_START] = 1, [AT_FIRST_LOCK] = 2, [AT_LOCK] = 4,   [AT_WORK] = 2,
    [AT_TASK] = 2,  [AT_WAIT] = 1,       [AT_SIGNAL] = 4, [AT_END] = 1,
};

// Written by its own thread. All but the visits are of its latest barrier interval.
struct path {
  struct visits visits;
  uint32_t earlier_executions;
  bool has_taken_lock;
  bool has_run_block; // It has run a masked or single block.
  unsigned chunks_to_share, chunks_taken;
};

STATE(thread, struct path, path_of);
static int (*get_num_threads)(void), (*get_thread_num)(void);

// A seed picks the nth visit with a chance of 3 / n. Waiting at one point may hide what a wait at the
// next would show, so later seeds skip some. Of a site, only its offset in a page is always the same.
static bool seed_picks(uint64_t earlier, const void *site) {
  bool is_skipped =
      option_steer > 2 && table_hash((uintptr_t)site % PAGE_BYTES + earlier, option_steer) % 3 == 0;
  return !is_skipped && table_hash(table_hash(earlier, option_steer), earlier) % (earlier + 1) < 3;
}

// A function that wraps a lock serves many regions, so each region has first visits of its own.
static uint32_t count_visit(const struct thread *thread, enum point point, const void *site) {
  uintptr_t region = (uintptr_t)thread_member(thread)->team->site;
  return visits_add(&path_of(thread)->visits, site, region * POINTS + point);
}

// A thread that holds a lock would only keep its teammates from going on.
static bool takes_turns(const struct thread *thread, enum point point, const void *site) {
  if (!turns_are_possible(thread) || thread->held_count || thread_member(thread)->ordered)
    return false;
  uint32_t earlier = count_visit(thread, point, site);
  return option_steer ? seed_picks(earlier, site) : earlier < first_visits[point];
}

static enum patience steered(enum patience patience) {
  return option_steer ? PATIENCE_LONG : patience;
}

// TSan checks an access and records it in two steps, with no lock, and the first record on a page
// takes a page fault in between. So it misses two threads that libomp sends off together to touch the
// same fresh variable. The primary thread starts last, since it is apt to be first ever after.
ON(stretch_begin, struct thread *thread, struct member *member, const void *site) {
  if (member->team_size == 1 || thread->ignoring)
    return;
  struct path *path = path_of(thread);
  uint32_t earlier = path->earlier_executions = count_visit(thread, AT_START, site);
  path->has_taken_lock = path->has_run_block = false;
  if (earlier < (option_steer ? 3 : first_visits[AT_START]))
    turns_wait(member, (earlier + option_steer) % 2 ? TO_START_UP : TO_START_DOWN, PATIENCE_BRIEF);
}

// A lock orders what one thread did before it with what the next does after it, so only the other
// order shows such a race. Most often the primary thread goes on to use a total too early, so it is
// first in the first execution, and last in the second. But a thread that has run a block alone has
// most likely prepared something for the others, and is last.
static bool goes_first(const struct thread *thread) {
  const struct path *path = path_of(thread);
  bool favours_primary = (path->earlier_executions + option_steer) % 2 == 0;
  return !path->has_run_block && favours_primary == (thread_member(thread)->index == 0);
}

// At later locks the threads alternate, so that the code between two locks runs side by side.
ON(mutex_acquire, struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id, const void *site) {
  if (kind == ompt_mutex_ordered)
    return;
  bool is_first = !path_of(thread)->has_taken_lock;
  path_of(thread)->has_taken_lock = true;
  if (!takes_turns(thread, is_first ? AT_FIRST_LOCK : AT_LOCK, site))
    return;
  if (is_first && goes_first(thread))
    turns_go_first(thread);
  else
    turns_wait(thread_member(thread), TO_GIVE_WAY,
               steered(is_first ? PATIENCE_MEDIUM : PATIENCE_BRIEF));
}

ON(masked, struct thread *thread, bool begins, const void *site) {
  path_of(thread)->has_run_block |= begins;
}

// The first thread to come would take every single block, and all of a short dynamic loop or of gcc's
// sections. So it gives way with what it has won, and a teammate wins the next.
ON(work_begin, struct thread *thread, struct member *member) {
  enum { FIRST_CHUNKS = 4 };
  struct path *path = path_of(thread);
  path->chunks_to_share = path->chunks_taken = 0;
  if (member->work.schedule == SCHEDULE_STATIC || member->work.kind == ompt_work_single_other)
    return;
  bool is_single = member->work.kind == ompt_work_single_executor;
  path->has_run_block |= is_single;
  if (!takes_turns(thread, AT_WORK, member->work.site))
    return;
  if (is_single)
    turns_wait(member, TO_GIVE_WAY, steered(PATIENCE_MEDIUM));
  else
    path->chunks_to_share = FIRST_CHUNKS;
}

ON(dispatch, struct thread *thread, struct member *member, uint64_t iterations) {
  struct path *path = path_of(thread);
  bool has_all = iterations >= member->work.count;
  if (path->chunks_taken == path->chunks_to_share || has_all || !turns_are_possible(thread))
    return;
  turns_wait(member, TO_GIVE_WAY, path->chunks_taken++ ? PATIENCE_BRIEF : PATIENCE_LONG);
}

// Tasks that get no fiber, or that ask which thread they are on, are ordered on one thread. So a
// thread lets its teammates take some before it runs one, or waits for them.
ON(task_schedule, struct thread *thread, struct task *task) {
  if (task->deferral == TASK_DEFERRABLE && takes_turns(thread, AT_TASK, task->site))
    turns_wait(thread_member(thread), TO_OFFER_TASKS, PATIENCE_LEAST);
}

ON(wait_begin, struct thread *thread, enum wait_kind kind, const void *site) {
  bool has_children = thread->running->task->references > 1;
  if (has_children && takes_turns(thread, AT_WAIT, site))
    turns_wait(thread_member(thread), TO_OFFER_CHILDREN, PATIENCE_LEAST);
}

// If an inner team ended before its sibling began, that would get its workers, and with them an order.
ON(barrier_begin, struct thread *thread, struct member *member, enum barrier_kind kind) {
  on_wait_begin(thread, WAIT_TASKWAIT, member->barrier_site);
  const struct member *outer = member->index == 0 && kind == BARRIER_CLOSING ? member->outer : NULL;
  if (outer && outer->team->kind == TEAM_LEAGUE_PART)
    outer = outer->outer;
  if (outer && outer->team_size > 1 && takes_turns(thread, AT_END, member->team->site))
    turns_wait(outer, TO_KEEP_WORKERS, PATIENCE_BRIEF);
}

// When thread A sets a flag that B polls, both go on at once, and TSan can miss their next accesses.
static void after_signal(const void *site) {
  struct thread *thread = __archer_this_thread;
  if (thread && takes_turns(thread, AT_SIGNAL, site))
    turns_wait(thread_member(thread), TO_GIVE_WAY, PATIENCE_LEAST);
}

// clang deals sections as a static loop, one range to each thread, which no wait can change.
// Successive seeds move the cuts.
HOOK_IF(&option_steer, HOOK_BEFORE_REGIONS, void, __kmpc_for_static_init_4,
        (const int *location, int id, int schedule, int *has_last, int *first, int *last,
         int *stride, int step, int chunk)) {
  enum { LOCATION_FLAGS = 1, SECTIONS = 0x400 };
  int count = *last + 1;
  real___kmpc_for_static_init_4(location, id, schedule, has_last, first, last, stride, step, chunk);
  if (!location || !(location[LOCATION_FLAGS] & SECTIONS))
    return;
  int team_size = get_num_threads(), index = get_thread_num();
  if (team_size > 1 && count > team_size) {
    int shift = (int)((unsigned)(option_steer - 1) % (unsigned)(count - team_size + 1));
    *first = index ? shift + index : 0;
    *last = index == team_size - 1 ? count - 1 : shift + index;
    *has_last = *last == count - 1;
  }
}

FEATURE_START {
  if (!budget_is_granted()) {
    option_steer = 0;
    return false;
  }
  if (option_steer)
    budget_widen();
  atomics_after_signal = after_signal;
  SET_FUNCTION(get_num_threads, hooks_runtime_function("omp_get_num_threads"));
  SET_FUNCTION(get_thread_num, hooks_runtime_function("omp_get_thread_num"));
  return true;
}
