/* Task dependences. The siblings that name one address form a sequence of sets: a run of `in`
   tasks, a run of `inoutset` tasks, a run of `mutexinoutset` tasks, or one `out` task. Each task
   follows the whole set before its own. */
#pragma once

#include "model/records.h"

enum depend_kind { DEPEND_OUT, DEPEND_IN, DEPEND_INOUTSET, DEPEND_MUTEXINOUTSET };

/* Gives `task`, a new child of the running task, a dependence. With a NULL task, it is the running
   task itself that will wait, until depend_waited. */
void depend_add(struct thread *thread, struct task *task, const void *address,
                enum depend_kind kind);

/* The same for omp_all_memory. If not `certain`, the runtime may enforce nothing, so no other
   dependence is taken to be implied by this one. */
void depend_add_all_memory(struct thread *thread, struct task *task, bool certain);

void depend_waited(struct thread *thread);

/* With nowait, the wait stands for an empty task. It orders nothing for the running task, but later
   children that depend on it follow what it waited for. */
void depend_waited_nowait(struct thread *thread);

void depend_acquire(struct thread *thread, const struct depend_link *links);
void depend_release(struct thread *thread, const struct depend_link *links);

/* All of the task's children have been waited for, so later ones need nothing of them. */
void depend_forget_children(struct thread *thread, struct task *task);

/* Gives back all of a finished task's records. */
void depend_discard(struct thread *thread, struct task *task);
