/* The combining step of a reduction, where the runtime reports one. Reductions made of atomics
   need nothing. */
#pragma once

#include "model/records.h"

void reduction_begin(struct thread *thread, const struct team *team);
void reduction_end(struct thread *thread);
