/* Forces a schedule. Relaxed atomics order nothing for TSan, so they hide no race. But TSan keeps
   only four accesses to each 8-byte word, so a racing variable must not share one with a counter. */
#pragma once

#include <omp.h>
#include <sched.h>

static inline void post(int *counter) {
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
}

static inline void await(int *counter, int value) {
  while (__atomic_load_n(counter, __ATOMIC_RELAXED) < value)
    sched_yield();
}

/* The two threads of a team take turns, thread 0 first. */
static long turns_taken;

static inline void wait_for_turn(void) {
  while (__atomic_load_n(&turns_taken, __ATOMIC_RELAXED) % 2 != omp_get_thread_num())
    sched_yield();
}

static inline void end_turn(void) {
  __atomic_fetch_add(&turns_taken, 1, __ATOMIC_RELAXED);
}
