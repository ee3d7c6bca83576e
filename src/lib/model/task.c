#include "model/feature.h"

static struct task *task_new(struct thread *thread) {
  struct task *task = pool_get(&thread->pools[RECORD_TASK], record_sizes[RECORD_TASK]);
  atomic_init(&task->references, 1);
  task->number = unique_number(thread);
  return task;
}

struct task *task_create(struct thread *thread, struct task *parent, const void *site,
                         enum task_deferral deferral, bool untied) {
  const struct task *creator = thread->running->task;
  struct task *task = task_new(thread);
  thread->counts[COUNT_TASKS]++;
  task_hold(parent);
  task->parent = parent;
  task->team = creator->team;
  task->phase = creator->phase;
  task->member_of = task->taskgroup = creator->taskgroup;
  task->site = site;
  task->creator = thread->fiber;
  task->deferral = deferral;
  task->untied = untied;
  // The code before a task construct precedes the task. Acquired in task_switch_in.
  if (deferral != TASK_UNDEFERRED)
    clock_overwrite(&task->start, thread->fiber);
  return task;
}

void task_begin_implicit(struct thread *thread, struct member *member, const void *frame) {
  member->task = task_new(thread);
  member->task->team = member->team;
  member->task->implicit = true;
  activation_push(thread, member->task, member, frame);
}

void task_end_implicit(struct thread *thread) {
  struct task *task = thread->running->task;
  activation_pop(thread);
  depend_discard(thread, task);
  task_drop(thread, task);
}

void task_switch_in(struct thread *thread, struct task *task) {
  EMIT(task_schedule, thread, task);
  activation_push(thread, task, thread_member(thread), task->site);
  clock_acquire(&task->start, thread->fiber);
  depend_acquire(thread, task->links);
}

void task_switch_out(struct thread *thread) {
  // The parts of a task run in order. Acquired in task_switch_in.
  clock_overwrite(&thread->running->task->start, thread->fiber);
  activation_pop(thread);
}

// A task's completion precedes whatever waits for it. `resumed`, if not NULL, is the activation that
// this fiber goes back to: program order then gives some of those edges for free.
static void task_publish(struct thread *thread, struct task *task,
                         const struct activation *resumed) {
  fiber_id me = thread->fiber;
  depend_release(thread, task->links);
  if (resumed && task->deferral == TASK_UNDEFERRED)
    return;
  const struct task *next = resumed && !resumed->task->untied ? resumed->task : NULL;

  // Acquired in task_waited.
  if (task->parent->fiber != me)
    clock_release(&task->parent->children, me);

  // Acquired in taskgroup_waited.
  struct taskgroup *group = task->member_of;
  if (group && group->owner != me && !(next && next->member_of == group))
    clock_release(&group->completed, me);

  // Acquired in team_barrier_end or team_end.
  if (!next || next->team != task->team || (next->implicit && resumed->member->in_barrier))
    clock_release(&task->team->barrier[task->phase], me);
}

void task_leave(struct thread *thread, struct task *task) {
  if (task_return_to(thread, task)) {
    const struct activation *below = thread->running->below;
    task_publish(thread, task, below && below->fiber == thread->fiber ? below : NULL);
    activation_pop(thread);
  } else {
    // The last part of an untied task ended elsewhere, with no event in which to release.
    tsan_acquire_everything();
    task_publish(thread, task, NULL);
  }
}

void task_fulfil(struct thread *thread, struct task *task) {
  task_publish(thread, task, NULL);
}

void task_retire(struct thread *thread, struct task *task) {
  depend_discard(thread, task);
  task_drop(thread, task->parent);
  task_drop(thread, task);
}

void task_wait_begin(struct thread *thread, enum wait_kind kind, const void *site) {
  EMIT(wait_begin, thread, kind, site);
  activation_wait_begin(thread, kind, site);
}

void task_wait_end(struct thread *thread) {
  activation_wait_end(thread);
  EMIT(wait_end, thread);
}

void task_waited(struct thread *thread) {
  struct task *task = thread->running->task;
  clock_acquire(&task->children, thread->fiber);
  clock_clear(&task->children);
  depend_forget_children(thread, task);
}
