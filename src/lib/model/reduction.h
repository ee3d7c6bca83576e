/* The combining step of a reduction, where the runtime reports one. Reductions made of atomics
   need nothing. */
#pragma once

#include "model/records.h"

void reduction_begin(struct thread *thread, const struct team *team);
void reduction_end(struct thread *thread);

/* The same for a user-defined reduction in a small team, which combines in a critical region. */
void reduction_lock_acquired(struct thread *thread, uintptr_t id);
void reduction_lock_released(struct thread *thread, uintptr_t id);
