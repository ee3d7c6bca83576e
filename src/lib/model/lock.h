/* Locks, critical regions and flushes. A lock is its runtime's id within a scope: see
   team.critical_scope. */
#pragma once

#include "model/records.h"

void lock_acquired(struct thread *thread, uintptr_t id, unsigned scope);
void lock_released(struct thread *thread, uintptr_t id, unsigned scope);

/* A lock at this address is made or destroyed, so it owes nothing to an earlier one. */
void lock_forget(struct thread *thread, uintptr_t id);

void lock_flush(struct thread *thread);
