/* When TSan ignores a thread's accesses. It follows the thread's ordering all the same. */
#pragma once

#include "model/records.h"

/* Has TSan check or ignore the thread's accesses, as its state now demands. */
void ignore_update(struct thread *thread);

/* The same, after taking over the latest setting of omp_control_tool. */
void ignore_follow_pause(struct thread *thread);

/* Has TSan check the thread's accesses until the next update. */
void ignore_stop(struct thread *thread);
