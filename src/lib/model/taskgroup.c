#include "model/model.h"

// NULL if the running task has none of its own.
static struct taskgroup *innermost(const struct thread *thread) {
  const struct task *task = thread->running->task;
  return task->taskgroup != task->member_of ? task->taskgroup : NULL;
}

void taskgroup_begin(struct thread *thread, const void *site) {
  struct task *task = thread->running->task;
  struct taskgroup *group = pool_get(&thread->pools[RECORD_TASKGROUP], sizeof *group);
  group->outer = task->taskgroup;
  group->site = site;
  group->owner = task->fiber;
  task->taskgroup = group;
}

void taskgroup_join_team_reduction(struct thread *thread) {
  struct taskgroup *group = innermost(thread);
  if (group)
    group->combiner = &thread->running->task->team->combiner;
}

void taskgroup_waited(struct thread *thread) {
  struct taskgroup *group = innermost(thread);
  if (!group)
    return;
  // All descendant tasks precede the end of the wait, and so the task reductions that follow.
  clock_acquire(&group->completed, thread->fiber);
  // Whichever member leaves last combines every member's copies. A barrier always follows.
  if (group->combiner)
    mutex_clock_acquire(group->combiner, thread->fiber);
}

void taskgroup_end(struct thread *thread) {
  struct taskgroup *group = innermost(thread);
  if (!group)
    return;
  if (group->combiner)
    mutex_clock_release(group->combiner, thread->fiber);
  for (struct task *task = group->cancelled, *next; task; task = next) {
    next = task->next_cancelled;
    task_retire(thread, task);
  }
  thread->running->task->taskgroup = group->outer;
  pool_put(&thread->pools[RECORD_TASKGROUP], group);
}

void taskgroup_retire_later(struct task *task) {
  struct taskgroup *group = task->member_of;
  if (group && !atomic_exchange(&task->cancelled, true))
    LIST_PUSH(&group->cancelled, task, next_cancelled);
}
