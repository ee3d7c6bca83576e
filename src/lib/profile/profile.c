// profile=1: where events start and stop timers.
#include "model/feature.h"
#include "profile/timer.h"

OPTION(profile, 0, "time the OpenMP constructs");

STATE(thread, struct timers, timers_of);
STATE(thread, uint64_t, lock_wait_of);
STATE(team, const struct timer *, enclosing_timer_of);
STATE(member, uint64_t[2], arrivals_of); // at the even and the odd barriers
STATE(task, bool, is_counted);
STATE(activation, struct timer *, outer_timer_of);
static const struct timer *merged;

static struct timer *enter(struct thread *thread, enum timer_kind kind, const void *site,
                           bool is_counted) {
  return timers_enter(timers_of(thread), (struct timed){kind, site, 0}, is_counted);
}

ON(thread_begin, struct thread *thread) {
  timers_of(thread)->stopped_at = 0;
}

ON(parallel_begin, struct thread *thread, struct team *team) {
  *enclosing_timer_of(team) = timers_of(thread)->current;
}

ON(activation_begin, struct thread *thread, struct activation *activation) {
  const struct task *task = activation->task;
  *outer_timer_of(activation) = timers_of(thread)->current;
  if (!task->implicit) {
    bool *counted = is_counted(task);
    enter(thread, TIMER_TASK, task->site, !*counted);
    *counted = true;
    return;
  }
  const struct member *member = activation->member;
  const struct team *team = member->team;
  if (team->kind != TEAM_PARALLEL && team->kind != TEAM_LEAGUE)
    return;
  struct timers *timers = timers_of(thread);
  if (member->index) {
    timers->stopped_at = 0;
    timers->current = timers_same_path(timers, *enclosing_timer_of(team));
    timers->since = timing_now();
  }
  enum timer_kind kind = team->kind == TEAM_LEAGUE ? TIMER_TEAMS : TIMER_PARALLEL;
  timers_enter(timers, (struct timed){kind, team->site, member->team_size}, member->index == 0);
}

ON(activation_end, struct thread *thread, struct activation *activation) {
  timers_resume(timers_of(thread), *outer_timer_of(activation));
}

ON(work_end, struct thread *thread, struct member *member) {
  timers_leave(timers_of(thread), TIMER_LOOP, TIMER_SINGLE);
}

ON(work_begin, struct thread *thread, struct member *member) {
  static const char *const schedules[] = {NULL, "static", "dynamic", "guided", "other"};
  ompt_work_t kind = member->work.kind;
  if (kind != ompt_work_loop && kind != ompt_work_sections && kind != ompt_work_single_executor)
    return;
  on_work_end(thread, member);
  if (kind == ompt_work_single_executor) {
    enter(thread, TIMER_SINGLE, member->work.site, true);
    return;
  }
  struct timer *timer = enter(thread, kind == ompt_work_loop ? TIMER_LOOP : TIMER_SECTIONS,
                              member->work.site, member->index == 0);
  if (kind == ompt_work_loop && member->index == 0) {
    timer->schedule = schedules[member->work.schedule];
    timer->iterations += member->work.count;
  }
}

ON(dispatch, struct thread *thread, struct member *member, uint64_t iterations) {
  struct timer *loop = timers_of(thread)->current;
  if (loop && loop->what.kind == TIMER_LOOP && iterations > loop->chunk)
    loop->chunk = iterations;
}

ON(barrier_begin, struct thread *thread, struct member *member, enum barrier_kind kind) {
  const struct team *team = member->team;
  on_work_end(thread, member);
  if (team->kind == TEAM_LEAGUE_PART)
    return;
  // Workers are given no site for the closing barrier.
  const void *site =
      kind == BARRIER_CLOSING || !member->barrier_site ? team->site : member->barrier_site;
  enter(thread, kind == BARRIER_EXPLICIT ? TIMER_BARRIER : TIMER_IMPLICIT_BARRIER, site,
        member->index == 0);
  (*arrivals_of(member))[member->barriers % 2] = timers_of(thread)->since;
}

ON(barrier_end, struct thread *thread, struct member *member, bool closing) {
  struct timers *timers = timers_of(thread);
  struct timer *barrier = timers->current;
  timers_leave(timers, TIMER_BARRIER, TIMER_IMPLICIT_BARRIER);
  if (member->index || barrier == timers->current)
    return;
  uint64_t first = (*arrivals_of(member))[member->barriers % 2], last = first;
  for (const struct member *each = member->team->members; each; each = each->next) {
    uint64_t arrival = (*arrivals_of(each))[member->barriers % 2];
    first = arrival && arrival < first ? arrival : first;
    last = arrival > last ? arrival : last;
    if (closing && each != member)
      timers_of(each->thread)->stopped_at = timers->since;
  }
  barrier->imbalance += last - first;
}

ON(wait_begin, struct thread *thread, enum wait_kind kind, const void *site) {
  enter(thread, kind == WAIT_TASKGROUP ? TIMER_TASKGROUP : TIMER_TASKWAIT, site, true);
}

ON(wait_end, struct thread *thread) {
  timers_leave(timers_of(thread), TIMER_TASKWAIT, TIMER_TASKGROUP);
}

ON(mutex_acquire, struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id, const void *site) {
  *lock_wait_of(thread) = timing_now();
}

ON(mutex_acquired, struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id, const void *site) {
  uint64_t *start = lock_wait_of(thread);
  enum timer_kind lock = kind == ompt_mutex_critical ? TIMER_CRITICAL : TIMER_LOCK;
  if (*start)
    timers_add_wait(timers_of(thread),
                    (struct timed){kind == ompt_mutex_ordered ? TIMER_ORDERED : lock, site, 0},
                    timing_now() - *start);
  *start = 0;
}

static void clear(struct timer *timer) {
  for (; timer; timer = timer->next_sibling) {
    timer->count = timer->exclusive = timer->imbalance = timer->iterations = 0;
    clear(timer->first_child);
  }
}

ON(fork_child, void) {
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    clear(timers_of(thread)->outermost);
}

ON(process_exit, void) {
  static struct timers total;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    timers_merge(&total, timers_of(thread), timers_of(thread)->outermost);
  merged = total.outermost;
  if (merged && !record_is_kept())
    profile_print(merged);
}

static void write_profile(FILE *file) {
  profile_write(file, merged);
}

FEATURE_IF(option_profile);

RECORD_WRITER(write_profile);
