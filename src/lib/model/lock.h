/* Locks and critical regions. A lock is its runtime's id within a scope: see
   team.critical_scope. */
#pragma once

#include "model/records.h"

/* The record of a lock for the running task, which is made if need be. NULL when out of memory. */
struct lock *lock_of(struct thread *thread, ompt_mutex_t kind, uintptr_t id);

/* The same for a task on another thread, or NULL if there is no record yet. */
const struct lock *lock_peek(const struct task *task, ompt_mutex_t kind, uintptr_t id);

void lock_acquired(struct thread *thread, ompt_mutex_t kind, uintptr_t id);
void lock_released(struct thread *thread, ompt_mutex_t kind, uintptr_t id);

/* A lock at this address is made or destroyed, so it owes nothing to an earlier one. */
void lock_forget(struct thread *thread, uintptr_t id);
