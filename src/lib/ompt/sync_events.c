// Barriers, taskwaits, taskgroups, locks and flushes.
#include "ompt/runtime.h"

static bool is_before_libomp_19;

// Before libomp 19 the closing barrier has no kind of its own, and is known by its site: the
// region's, or none for a worker. gcc's code has no explicit barrier.
static enum barrier_kind barrier_kind_of(ompt_sync_region_t kind, const struct member *member,
                                         const void *site) {
  if (kind == ompt_sync_region_barrier_implicit_parallel)
    return BARRIER_CLOSING;
  if (kind == ompt_sync_region_barrier_explicit)
    return BARRIER_EXPLICIT;
  bool seems_closing = is_before_libomp_19 && site == (member->index ? NULL : member->team->site);
  return seems_closing ? BARRIER_LIKELY_CLOSING : BARRIER_IMPLICIT;
}

ON_OMPT(sync_region, ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint,
        ompt_data_t *parallel_data, ompt_data_t *task_data, const void *code) {
  struct thread *thread = runtime_thread_in(task_data);
  bool begins = endpoint == ompt_scope_begin;
  if (!thread)
    return;
  if (kind == ompt_sync_region_taskgroup) {
    if (begins)
      taskgroup_begin(thread, runtime_site(code));
    else
      taskgroup_end(thread);
  } else if (kind == ompt_sync_region_taskwait) {
    if (begins) {
      task_wait_begin(thread, WAIT_TASKWAIT, runtime_site(code));
    } else {
      task_wait_end(thread);
      task_waited(thread);
    }
  } else if (begins) {
    const struct team *team = runtime_team(parallel_data);
    const void *site = runtime_site(code);
    team_barrier_begin(thread, team, site,
                       barrier_kind_of(kind, team_member_of(thread, team), site));
  } else {
    team_barrier_end(thread, !parallel_data);
  }
}

// Only a taskgroup's wait differs from its region, in which an untied task may change threads.
ON_OMPT(sync_region_wait, ompt_sync_region_t kind, ompt_scope_endpoint_t endpoint,
        ompt_data_t *parallel_data, ompt_data_t *task_data, const void *code) {
  struct thread *thread = kind == ompt_sync_region_taskgroup ? runtime_thread_in(task_data) : NULL;
  if (!thread)
    return;
  if (endpoint == ompt_scope_begin) {
    const struct taskgroup *group = thread->running->task->taskgroup;
    task_wait_begin(thread, WAIT_TASKGROUP,
                    group && group->site ? group->site : runtime_site(code));
  } else {
    task_wait_end(thread);
    taskgroup_waited(thread);
  }
}

static enum wait_kind wait_kind_of(ompt_mutex_t kind) {
  if (kind == ompt_mutex_ordered)
    return WAIT_ORDERED;
  if (kind == ompt_mutex_critical)
    return WAIT_CRITICAL;
  return kind == ompt_mutex_atomic ? WAIT_NONE : WAIT_LOCK;
}

ON_OMPT_IF_RAISED(mutex_acquire, ompt_mutex_t kind, unsigned hint, unsigned implementation,
                  ompt_wait_id_t id, const void *code) {
  struct thread *thread = __archer_this_thread;
  if (!thread)
    return;
  thread->request.next_is_test |= kind == ompt_mutex_test_lock || kind == ompt_mutex_test_nest_lock;
  lock_request(thread, wait_kind_of(kind), id, runtime_site(code));
  EMIT(mutex_acquire, thread, kind, id, runtime_site(code));
}

// The kinds of a lock's two events differ after a test, so only the id names a lock. All ordered
// regions of a team share one id.
ON_OMPT(mutex_acquired, ompt_mutex_t kind, ompt_wait_id_t id, const void *code) {
  struct thread *thread = thread_current();
  if (!thread)
    return;
  const struct member *member = thread_member(thread);
  thread->request.kind = WAIT_NONE;
  thread->counts[COUNT_LOCKS] += kind != ompt_mutex_ordered;
  if (member && member->at_combiner_lock)
    reduction_lock_acquired(thread, lock_of(thread, kind, id));
  else if (kind != ompt_mutex_ordered)
    lock_acquired(thread, lock_of(thread, kind, id), kind == ompt_mutex_critical,
                  runtime_site(code));
  else if (member && member->team_size > 1)
    loop_ordered_begin(thread);
  EMIT(mutex_acquired, thread, kind, id, runtime_site(code));
}

ON_OMPT(mutex_released, ompt_mutex_t kind, ompt_wait_id_t id, const void *code) {
  struct thread *thread = thread_current();
  if (!thread)
    return;
  EMIT(mutex_released, thread, kind, id, runtime_site(code));
  const struct member *member = thread_member(thread);
  struct lock *lock = kind == ompt_mutex_ordered ? NULL : lock_of(thread, kind, id);
  if (lock && member && member->combiner_lock == lock)
    reduction_lock_released(thread, lock);
  else if (lock)
    lock_released(thread, lock);
  else if (member && member->ordered)
    loop_ordered_end(thread);
}

ON_OMPT_IF_RAISED(nest_lock, ompt_scope_endpoint_t endpoint, ompt_wait_id_t id, const void *code) {
  struct thread *thread = __archer_this_thread;
  if (!thread)
    return;
  thread->request.kind = WAIT_NONE;
  EMIT(nest_lock, thread, endpoint == ompt_scope_begin, id, runtime_site(code));
}

ON_OMPT(lock_init, ompt_mutex_t kind, unsigned hint, unsigned implementation, ompt_wait_id_t id,
        const void *code) {
  struct thread *thread = thread_current();
  if (!thread)
    return;
  lock_forget(thread, id);
  EMIT(lock_init, thread, kind, id, runtime_site(code));
}

ON_OMPT(lock_destroy, ompt_mutex_t kind, ompt_wait_id_t id, const void *code) {
  struct thread *thread = thread_current();
  if (thread)
    lock_forget(thread, id);
}

ON_OMPT(flush, ompt_data_t *thread_data, const void *code) {
  struct thread *thread = options.flush_edge ? thread_current() : NULL;
  if (!thread)
    return;
  // An atomic that releases or acquires pairs with a flush too.
  atomics_fence(__ATOMIC_SEQ_CST);
  flush_pass(thread);
}

static void on_gcc_fence(int order) {
  if (!options.flush_edge)
    return;
  atomics_fence(order);
  if (__archer_this_thread)
    flush_pass(__archer_this_thread);
}

FEATURE_START {
  is_before_libomp_19 = !hooks_runtime_function("__kmpc_dispatch_deinit");
  atomics_on_gcc_fence = on_gcc_fence;
  return true;
}
