/* Ordering between the iterations of one worksharing loop: ordered regions and doacross. */
#pragma once

#include "model/records.h"

/* Members tell loops apart by counting them, since with nowait several are under way at once. */
static inline void loop_begin(struct member *member) {
  member->loops++;
  member->loop = NULL;
}

void loop_ordered_begin(struct thread *thread);
void loop_ordered_end(struct thread *thread);

/* Folds one more index of an iteration vector into `iteration`, which starts at 0. */
uint64_t loop_iteration_fold(uint64_t iteration, uint64_t index);

void loop_source(struct thread *thread, uint64_t iteration);
void loop_sink(struct thread *thread, uint64_t iteration);

/* Gives back the team's records of loops up to number `last`, which all members have left. */
void loops_discard(struct thread *thread, struct team *team, uint64_t last);
