#include "model/feature.h"

void activation_push(struct thread *thread, struct task *task, struct member *member,
                     const void *frame) {
  struct activation *activation =
      pool_get(&thread->pools[RECORD_ACTIVATION], record_sizes[RECORD_ACTIVATION]);
  activation->below = thread->running;
  activation->task = task;
  activation->member = member;
  activation->frame = frame;
  thread->running = activation;
  EMIT(activation_begin, thread, activation);
  activation->fiber = thread->fiber;
  if (task->untied)
    task_hold(task);
  else
    task->fiber = thread->fiber;
  tsan_push_frame(frame);
  ignore_follow_pause(thread);
}

void activation_pop(struct thread *thread) {
  struct activation *activation = thread->running;
  tsan_pop_frame(activation->frame);
  EMIT(activation_end, thread, activation);
  thread->running = activation->below;
  thread->progress++;
  if (activation->task->implicit)
    ignore_follow_pause(thread);
  else
    ignore_update(thread);
  if (activation->task->untied)
    task_drop(thread, activation->task);
  pool_put(&thread->pools[RECORD_ACTIVATION], activation);
}

void activation_wait_begin(struct thread *thread, enum wait_kind kind, const void *site) {
  thread->progress++;
  thread->running->waits_for = kind;
  thread->running->wait_frame = site;
  tsan_push_frame(site);
}

void activation_wait_end(struct thread *thread) {
  tsan_pop_frame(thread->running->wait_frame);
  thread->running->wait_frame = NULL;
  thread->running->waits_for = WAIT_NONE;
}

bool task_return_to(struct thread *thread, const struct task *task) {
  struct activation *found = thread->running;
  while (found && found->task != task && found->task->untied)
    found = found->below;
  if (!found || found->task != task)
    return false;
  while (thread->running != found)
    activation_pop(thread);
  return true;
}
