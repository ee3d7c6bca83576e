/* Tasks and taskwaits. */
#pragma once

#include "model/records.h"

/* Returns NULL when out of memory. `parent` differs from the running task only where the runtime
   splits a taskloop among helper tasks. */
struct task *task_create(struct thread *thread, struct task *parent, const void *site,
                         enum task_deferral deferral, bool untied);

struct task *task_begin_implicit(struct thread *thread, struct member *member, const void *frame);
void task_end_implicit(struct thread *thread);

void task_switch_in(struct thread *thread, struct task *task);

/* The running task will go on later, perhaps on another thread. */
void task_switch_out(struct thread *thread);

/* The task's code has ended. */
void task_leave(struct thread *thread, struct task *task);

/* What the calling thread has done precedes the task's completion. */
void task_fulfil(struct thread *thread, struct task *task);

/* Drops a completed task. */
void task_retire(struct thread *thread, struct task *task);

/* Bracket a wait of the running task, during which its thread may run other tasks. */
void task_wait_begin(struct thread *thread, enum wait_kind kind, const void *site);
void task_wait_end(struct thread *thread);

/* The running task has waited for all of its children. */
void task_waited(struct thread *thread);
