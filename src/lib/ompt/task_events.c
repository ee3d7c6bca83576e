/* Explicit tasks and dependences. */
#include "ompt/runtime.h"

/* Constants that the headers of libomp 14 and 16 lack. */
enum { DEPENDENCE_OUT_ALL_MEMORY = 34, DEPENDENCE_INOUT_ALL_MEMORY = 35 };

/* For the tasks of a taskloop, libomp gives an address of its own. */
static const void *creation_site(const struct activation *creator, const struct task *parent,
                                 const void *code) {
  if (runtime_site(code))
    return code;
  if (creator->task != parent)
    return creator->task->site;
  if (creator->allocation_site)
    return creator->allocation_site;
  return parent->taskgroup ? parent->taskgroup->site : NULL;
}

/* A taskloop's helper task creates tasks for its own parent, which may be on another thread. */
static struct task *parent_of(const struct thread *thread, const ompt_data_t *parent_data) {
  const struct task *running = thread->running->task;
  bool is_helper = !parent_data->ptr && !running->implicit && !running->untied;
  return is_helper ? running->parent : runtime_task(thread, parent_data);
}

ON_OMPT(task_create, ompt_data_t *parent_data, const ompt_frame_t *frame, ompt_data_t *task_data,
        int flags, int has_dependences, const void *code) {
  struct thread *thread = __archer_this_thread;
  bool stand_in = flags & ompt_task_taskwait;
  if (!stand_in)
    task_data->ptr = RUNTIME_NO_RECORD;
  struct task *parent = thread && thread->running ? parent_of(thread, parent_data) : NULL;
  if (!parent)
    return;
  task_return_to(thread, parent);
  if (stand_in) {
    task_wait_begin(thread, WAIT_DEPENDENCES, runtime_site(code));
    return;
  }
  /* Despite the flag, a task with dependences may have to wait for a detached sibling. */
  enum task_deferral deferral = TASK_DEFERRABLE;
  if (flags & ompt_task_undeferred)
    deferral = has_dependences ? TASK_UNDEFERRED_IF_READY : TASK_UNDEFERRED;
  struct task *task = task_create(thread, parent, creation_site(thread->running, parent, code),
                                  deferral, flags & ompt_task_untied);
  task_data->ptr = task;
  const struct member *member = thread->running->member;
  if (deferral == TASK_DEFERRABLE && member && member->team_size == 1)
    task->team->has_loose_tasks = true;
  EMIT(task_create, thread, task);
}

// libomp recycles the storage of tasks with an allocator that TSan does not see. Storage goes back
// to the thread that allocated it. So a fiber's own use of it does no harm until another fiber of
// that thread gets it, or gets part of a block that libomp's malloc wrote on the first. The pattern
// of a taskloop ends with no event, and its history must always go.
enum { KNOWN_BLOCKS = 4096 };
STATE(thread, uint64_t[KNOWN_BLOCKS], own_storage_of);

static bool is_own_storage(const struct thread *thread, void *task, size_t size) {
  uint64_t now = table_hash((uintptr_t)task, size) + thread->fiber_switches;
  uint64_t *known = &(*own_storage_of(thread))[(uintptr_t)task / CACHE_LINE % KNOWN_BLOCKS];
  bool is_own = *known == now;
  *known = now;
  return is_own;
}

void runtime_task_allocated(void **task, size_t size, size_t shared_size) {
  const struct thread *thread = __archer_this_thread;
  bool may_be_stale =
      fibers_in_use && !(thread && is_own_storage(thread, task, size + shared_size));
  if (may_be_stale || runtime.has_taskloops) {
    tsan_forget((void *)task, size);
    tsan_forget(task[0], shared_size);
  }
}

// gcc's tasks are allocated inside libomp, where no hook sees it.
static void forget_task_storage(const struct thread *thread, const struct task *task) {
  if (task->creator == thread->fiber && !(fibers_in_use && hooks_saw_gcc_code))
    return;
  /* libomp 14 and 16, which return 1, leave out a header that the program's code reads. Later ones
     include a larger one that only libomp uses. */
  enum { MISSING_HEADER = 40, PRIVATE_HEADER = 256 };
  void *start = NULL;
  size_t size = 0;
  long skip = runtime.get_task_memory(&start, &size, 0) ? -MISSING_HEADER : PRIVATE_HEADER;
  if (size && (long)size > skip)
    tsan_forget((char *)start + skip, size - skip);
}

static void switch_tasks(struct thread *thread, struct task *prior, struct task *next) {
  /* An untied task that goes on at once switches out to itself, and then in from itself. */
  bool prior_runs = prior && (prior == next ? thread->running && thread->running->task == prior
                                            : task_return_to(thread, prior));
  const struct activation *below = prior_runs ? thread->running->below : NULL;
  if (below && !prior->implicit && (next == prior || next == below->task))
    task_switch_out(thread);
  else if (next && !next->implicit && !(thread->running && thread->running->task == next))
    task_switch_in(thread, next);
}

static void end_dependent_wait(void) {
  ompt_data_t *task_data = NULL;
  runtime_get_task_info(0, NULL, &task_data, NULL, NULL, NULL);
  struct thread *thread = runtime_thread_in(task_data);
  if (thread && thread->running->waits_for == WAIT_DEPENDENCES) {
    task_wait_end(thread);
    if (thread->running->nowait)
      depend_waited_nowait(thread);
    else
      depend_waited(thread);
    thread->running->nowait = false;
  }
}

/* In a cancelled taskgroup, one status stands for completing, detaching, being fulfilled and an
   untied task's switching out. So act as for all of them, and keep the record. */
static void end_cancelled(struct thread *thread, struct task *task, bool fulfilled) {
  if (fulfilled) {
    task_fulfil(thread, task);
  } else {
    if (task->untied && task_return_to(thread, task))
      clock_overwrite(&task->start, thread->fiber);
    forget_task_storage(thread, task);
    task_leave(thread, task);
  }
  taskgroup_retire_later(task);
}

ON_OMPT(task_schedule, ompt_data_t *prior_data, ompt_task_status_t status, ompt_data_t *next_data) {
  struct thread *thread = thread_current();
  if (!thread)
    return;
  struct task *prior = runtime_task(thread, prior_data);
  if (status == ompt_task_switch || status == ompt_task_yield) {
    switch_tasks(thread, prior, runtime_task(thread, next_data));
  } else if (status == ompt_taskwait_complete) {
    end_dependent_wait();
  } else if (!prior || prior->implicit) {
    return;
  } else if (status == ompt_task_cancel) {
    EMIT(task_status, thread, prior, status);
    end_cancelled(thread, prior, !next_data);
  } else {
    EMIT(task_status, thread, prior, status);
    if (status == ompt_task_detach)
      prior->team->has_loose_tasks = true;
    if (status == ompt_task_early_fulfill || status == ompt_task_late_fulfill) {
      task_fulfil(thread, prior);
    } else {
      forget_task_storage(thread, prior);
      task_leave(thread, prior);
    }
    if (status == ompt_task_complete || status == ompt_task_late_fulfill)
      task_retire(thread, prior);
  }
}

/* A discarded task is never switched in, yet the destructors of its private copies run. */
ON_OMPT(cancel, ompt_data_t *task_data, int flags, const void *code) {
  struct thread *thread = __archer_this_thread;
  if (!thread)
    return;
  struct task *task = flags & ompt_cancel_discarded_task ? runtime_task(thread, task_data) : NULL;
  if (task && !task->implicit) {
    task->discarded = true;
    task_switch_in(thread, task);
  }
  if (flags & (ompt_cancel_detected | ompt_cancel_discarded_task))
    flush_after_cancel(thread);
  // A member that only notices a cancellation may do so before the event of the one that cancels.
  if (thread_member(thread) &&
      flags & (ompt_cancel_parallel | ompt_cancel_loop | ompt_cancel_sections))
    thread_member(thread)->team->has_cancelled = true;
}

static void add_dependence(struct thread *thread, struct task *task,
                           const ompt_dependence_t *dependence) {
  int type = (int)dependence->dependence_type;
  /* omp_all_memory has a NULL address, and no valid type on libomp 16 or for a stand-in. But a
     program may also name NULL as a dependence on nothing. */
  if (!dependence->variable.ptr) {
    bool certain =
        task && (type == DEPENDENCE_OUT_ALL_MEMORY || type == DEPENDENCE_INOUT_ALL_MEMORY);
    depend_add_all_memory(thread, task, certain);
    return;
  }
  enum depend_kind kind = DEPENDENCE_OUT;
  if (type == ompt_dependence_type_in)
    kind = DEPENDENCE_IN;
  else if (task && type == ompt_dependence_type_inoutset)
    kind = DEPENDENCE_INOUTSET;
  else if (task && type == ompt_dependence_type_mutexinoutset)
    kind = DEPENDENCE_MUTEXINOUTSET;
  depend_add(thread, task, dependence->variable.ptr, kind);
}

ON_OMPT(dependences, ompt_data_t *task_data, const ompt_dependence_t *dependences, int count) {
  struct thread *thread = __archer_this_thread;
  if (!thread || !thread->running || count < 1)
    return;
  struct task *task = runtime_task(thread, task_data);
  bool stand_in = thread->running->waits_for == WAIT_DEPENDENCES;
  if (stand_in || (task && !task->implicit)) {
    for (int i = 0; i < count; i++)
      add_dependence(thread, stand_in ? NULL : task, &dependences[i]);
  } else if (runtime_thread_in(task_data)) {
    enum { DISTANCE_OF_ROWS = 257 };
    uint64_t iteration = 0;
    for (int i = 0; i < count; i++)
      iteration = iteration * DISTANCE_OF_ROWS + dependences[i].variable.value;
    bool source = dependences[0].dependence_type == ompt_dependence_type_source;
    EMIT(doacross, thread, source, iteration);
    loop_doacross(thread, source, iteration);
  }
}
