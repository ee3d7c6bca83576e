// A happens-before edge: whatever preceded a release precedes whatever follows a later acquire.
//
// TSan keeps the vector clock, keyed by this record's address, and remembers it when the record is
// reused. So the first release into a zeroed clock overwrites, and until then nothing is acquired.
#pragma once

#include "base/base.h"
#include "tsan/tsan.h"

// Names one TSan fiber by a unique_number. To TSan, a thread starts out as a fiber too.
typedef uint64_t fiber_id;
enum { FIBER_NONE, FIBER_OVERWRITING, FIBER_SEVERAL };

// Set at start-up if threads may switch fibers.
extern bool fibers_in_use;

struct clock {
  _Atomic fiber_id releaser;
};

// Replaces the clock's content. No other fiber may be releasing.
static inline void clock_overwrite(struct clock *clock, fiber_id me) {
  tsan_release_store(clock);
  atomic_store_explicit(&clock->releaser, me, memory_order_release);
}

static inline void clock_release(struct clock *clock, fiber_id me) {
  fiber_id releaser = atomic_load_explicit(&clock->releaser, memory_order_acquire);
  if (releaser == FIBER_NONE &&
      atomic_compare_exchange_strong(&clock->releaser, &releaser, FIBER_OVERWRITING)) {
    clock_overwrite(clock, me);
    return;
  }
  for (unsigned turns = 0; releaser == FIBER_OVERWRITING; spin_relax(&turns))
    releaser = atomic_load_explicit(&clock->releaser, memory_order_acquire);
  tsan_release(clock);
  if (releaser != me && releaser != FIBER_SEVERAL)
    atomic_store_explicit(&clock->releaser, FIBER_SEVERAL, memory_order_release);
}

// Program order already gives a fiber all that it released itself.
static inline void clock_acquire(struct clock *clock, fiber_id me) {
  fiber_id releaser = atomic_load_explicit(&clock->releaser, memory_order_acquire);
  if (releaser > FIBER_OVERWRITING && releaser != me)
    tsan_acquire(clock);
}

// No fiber may be releasing.
static inline void clock_clear(struct clock *clock) {
  atomic_store_explicit(&clock->releaser, FIBER_NONE, memory_order_relaxed);
}

// Orders the successive holders of something exclusive. libomp reports a release after it has let
// the next holder in, so the lock here holds that one back until the release is recorded.
struct mutex_clock {
  struct spin lock;
  struct clock last_holder;
};

static inline void mutex_clock_acquire(struct mutex_clock *mutex, fiber_id me) {
  spin_lock(&mutex->lock);
  clock_acquire(&mutex->last_holder, me);
}

static inline void mutex_clock_release(struct mutex_clock *mutex, fiber_id me) {
  clock_overwrite(&mutex->last_holder, me);
  spin_unlock(&mutex->lock);
}
