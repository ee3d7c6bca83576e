// Regions, implicit tasks and reductions.
#include "ompt/runtime.h"

static bool is_outermost(const struct thread *thread) {
  const struct member *member = thread_member(thread);
  return !member || member->team->kind == TEAM_ROOT;
}

ON_OMPT(parallel_begin, ompt_data_t *task_data, const ompt_frame_t *frame,
        ompt_data_t *parallel_data, unsigned requested_size, int flags, const void *code) {
  parallel_data->ptr = NULL;
  struct thread *thread = thread_current();
  if (!thread) {
    if (requested_size > 1)
      status_stop(STOP_FORKED);
    return;
  }
  task_return_to(thread, runtime_task(thread, task_data));
  if (is_outermost(thread))
    runtime_hook_new_modules();
  struct team *team = team_begin(thread, runtime_site(code),
                                 flags & ompt_parallel_league ? TEAM_LEAGUE : TEAM_PARALLEL);
  team->requested_size = requested_size;
  parallel_data->ptr = team;
}

// Inside a league, libomp names the wrong team in the events of gcc's regions. So a thread finds
// the regions that it opened on its own stack of them, and only workers rely on parallel_data.
ON_OMPT(parallel_end, ompt_data_t *parallel_data, ompt_data_t *task_data, int flags,
        const void *code) {
  struct thread *thread = __archer_this_thread;
  if (!thread)
    return;
  team_end(thread);
  if (options.flush_shadow && is_outermost(thread))
    tsan_forget_everything();
}

static bool begin_implicit_task(struct thread *thread, struct team *named, unsigned team_size,
                                unsigned index, int flags) {
  struct team *team = index ? named : thread->opened;
  // The members of a league are flagged initial too, but they come with a team.
  bool is_root = !named && flags & ompt_task_initial && index != 0;
  if (is_root)
    team_member_begin(thread, team_begin(thread, NULL, TEAM_ROOT), 1, 0);
  else if (team)
    team_member_begin(thread, team, team_size, index);
  return is_root || team;
}

// libomp reports the end of a team of one before it waits for the team's detached and target
// tasks, and raises nothing afterwards. An explicit barrier does the same wait, with events.
static void wait_for_loose_tasks(const struct thread *thread) {
  const struct member *member = thread_member(thread);
  if (member && member->team_size == 1 && member->team->kind == TEAM_PARALLEL &&
      member->team->has_loose_tasks && runtime.wait_for_tasks)
    runtime.wait_for_tasks();
}

ON_OMPT(implicit_task, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel_data,
        ompt_data_t *task_data, unsigned team_size, unsigned index, int flags) {
  if (endpoint == ompt_scope_begin) {
    struct thread *thread = thread_current();
    bool begun =
        thread && begin_implicit_task(thread, runtime_team(parallel_data), team_size, index, flags);
    task_data->ptr = begun ? NULL : RUNTIME_NO_RECORD;
  } else if (__archer_this_thread) {
    wait_for_loose_tasks(__archer_this_thread);
    team_member_end(__archer_this_thread);
  }
}

ON_OMPT(reduction, ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint,
        ompt_data_t *parallel_data, ompt_data_t *task_data, const void *code) {
  struct thread *thread = runtime_thread_in(task_data);
  if (thread && endpoint == ompt_scope_begin)
    reduction_begin(thread, runtime_team(parallel_data));
  else if (thread)
    reduction_end(thread);
}
