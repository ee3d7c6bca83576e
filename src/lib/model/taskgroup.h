/* Taskgroups, those of taskloops and task reductions included. */
#pragma once

#include "model/records.h"

/* These act on the running task's innermost taskgroup. */
void taskgroup_begin(struct thread *thread, const void *site);
void taskgroup_waited(struct thread *thread);
void taskgroup_end(struct thread *thread);

/* The taskgroup that has just begun is one member's part in a reduction with the task modifier. */
void taskgroup_join_team_reduction(struct thread *thread);

/* Retires a task of a cancelled taskgroup when the group ends. May be called again. */
void taskgroup_retire_later(struct task *task);
