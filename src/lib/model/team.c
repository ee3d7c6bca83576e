#include "model/feature.h"

struct team *team_begin(struct thread *thread, const void *site, enum team_kind kind) {
  struct team *team = pool_get(&thread->pools[RECORD_TEAM], record_sizes[RECORD_TEAM]);
  team->number = unique_number(thread);
  team->opened_before = thread->opened;
  thread->opened = team;
  const struct member *encountering = thread_member(thread);
  team->site = site;
  team->kind = kind;
  team->level = 1;
  if (encountering && kind == TEAM_PARALLEL) {
    bool in_league = encountering->team->kind == TEAM_LEAGUE;
    team->level = encountering->team->level + (!in_league && encountering->team_size > 1);
    team->league_number = in_league ? encountering->index + 1 : encountering->team->league_number;
    // A critical region excludes only its contention group. But outside a parallel region, the
    // compiler uses one to combine the teams' reduction results.
    if (in_league)
      team->kind = TEAM_LEAGUE_PART;
    else
      team->critical_scope = team->league_number;
  }
  EMIT(parallel_begin, thread, team);
  // Fork: the code before a region precedes each implicit task. Acquired in team_member_begin.
  clock_overwrite(&team->fork, thread->fiber);
  tsan_push_frame(site);
  return team;
}

void team_end(struct thread *thread) {
  struct team *team = thread->opened;
  if (!team)
    return;
  thread->opened = team->opened_before;
  // Join: all tasks of a region precede the code after it. They released at a barrier or in
  // task_publish; after a cancellation, members may disagree on which barrier was the last.
  clock_acquire(&team->barrier[0], thread->fiber);
  clock_acquire(&team->barrier[1], thread->fiber);
  tsan_pop_frame(team->site);
  EMIT(parallel_end, thread, team);
  team->number = 0;
  pool_put(&thread->pools[RECORD_TEAM], team);
}

void team_member_begin(struct thread *thread, struct team *team, unsigned team_size,
                       unsigned index) {
  struct member *member = pool_get(&thread->pools[RECORD_MEMBER], record_sizes[RECORD_MEMBER]);
  member->team = team;
  member->outer = thread_member(thread);
  member->index = index;
  member->team_size = team_size;
  member->thread = thread;
  member->team_number = team->number;
  member->unchecked = team->kind == TEAM_LEAGUE_PART && member->outer && member->outer->unchecked;
  EMIT(stretch_choose, thread, member, team->site);
  // The primary thread's stack has had the region's frame since team_begin.
  task_begin_implicit(thread, member, index ? team->site : NULL);
  if (team_size > 1)
    LIST_PUSH(&team->members, member, next);
  clock_acquire(&team->fork, thread->fiber);
  EMIT(implicit_task_begin, thread, member);
  EMIT(stretch_begin, thread, member, team->site);
}

void team_member_end(struct thread *thread) {
  struct member *member = thread_member(thread);
  if (!member || thread->opened != (member->index ? NULL : member->team) ||
      !task_return_to(thread, member->task))
    return;
  EMIT(implicit_task_end, thread, member);
  task_end_implicit(thread);
  if (member->index == 0 && member->team->kind == TEAM_ROOT)
    team_end(thread);
  pool_put(&thread->pools[RECORD_MEMBER], member);
}

struct member *team_member_of(struct thread *thread, const struct team *team) {
  struct member *innermost = thread->running->member;
  // A reduction over a league happens inside the runtime's own region.
  bool in_league = innermost->outer && innermost->outer->team == team && team->kind == TEAM_LEAGUE;
  return in_league ? innermost->outer : innermost;
}

void team_barrier_begin(struct thread *thread, const struct team *team, const void *site,
                        enum barrier_kind kind) {
  struct member *innermost = thread->running->member, *member = team_member_of(thread, team);
  innermost->waiting_as = member;
  member->in_barrier = true;
  member->barrier_site = site;
  member->barriers++;
  EMIT(barrier_begin, thread, member, kind);
  // Barrier: what any member did before it precedes what any does after it. Acquired in
  // team_barrier_end or team_end; only the primary thread goes on after the closing one.
  thread->arrives = true;
  if (member->team_size > 1 && !(kind == BARRIER_CLOSING && member->index == 0))
    clock_release(&member->team->barrier[member->task->phase], thread->fiber);
  thread->arrives = false;
  bool may_close = kind == BARRIER_CLOSING || kind == BARRIER_LIKELY_CLOSING;
  activation_wait_begin(thread, may_close ? WAIT_REGION_END : WAIT_BARRIER, site);
}

bool team_barrier_serves_tree(const struct member *member) {
  return atomic_load_explicit(&member->team->reduction_barrier[member->barriers % 2],
                              memory_order_relaxed) == member->barriers;
}

void team_barrier_end(struct thread *thread, bool closing) {
  struct member *member = thread->running->member->waiting_as;
  if (!member)
    return;
  thread->running->member->waiting_as = NULL;
  member->in_barrier = false;
  activation_wait_end(thread);
  EMIT(barrier_end, thread, member, closing);
  if (closing)
    return; // a worker's team is gone by now
  struct team *team = member->team;
  if (team_barrier_serves_tree(member)) {
    // See tree_step_begin.
    if (member->index == 0 && symbols_combiners(member->barrier_site) != COMBINERS_BUILT_IN)
      clock_acquire(&team->barrier[member->task->phase], thread->fiber);
    return;
  }
  clock_acquire(&team->barrier[member->task->phase], thread->fiber);
  member->task->phase ^= 1;
  depend_forget_children(thread, member->task);
  member->loops = 0;
  EMIT(stretch_choose, thread, member, member->barrier_site);
  ignore_follow_pause(thread);
  EMIT(stretch_begin, thread, member, member->barrier_site);
}
