// What the checks of locks and critical regions share.
#pragma once

#include "check/check.h"

static inline bool mutex_has_holder(ompt_mutex_t kind) {
  return kind != ompt_mutex_ordered && kind != ompt_mutex_atomic;
}

// Whether two moments of a run could have been at once in another schedule. In doubt, they could
// not. TSan's own ordering is of no use here, as it counts the very locks in question.

struct moment {
  uint64_t team, stretch; // the team's number, never reused, and the barriers that it has passed
  uint64_t task;          // its number
  uint64_t siblings;      // equal for tasks that one parent made with no wait between them, or 0
  uint64_t time;          // in order of moments_advance
  unsigned origin;        // the member whose implicit task this is, or descends from
};

// Fills in the running task's present moment, but for its time. False if it has no teammates.
bool moment_now(struct thread *thread, struct moment *moment);

// A time that is later than all before it.
uint64_t moments_advance(void);

// Whether OpenMP's constructs let the two be at once.
bool moments_may_coincide(const struct moment *one, const struct moment *other);

// The thread has done something by which it may have heard from another thread, such as reading a
// flag.
void moments_note_signal(struct thread *thread);

// Whether the thread may have been waiting for a signal that was sent after that moment.
bool moment_may_be_signalled(const struct thread *thread, const struct moment *moment);
