// The fields of TSan's ThreadState, whose places differ between runtimes and are found by trial.
#pragma once

#include "abi/shadow_value.h"

#include "abi/link.h"

// The return addresses of the instrumented functions that a thread is in, outermost first.
struct shadow_stack {
  uintptr_t *start, *top;
};

// The numbers of the words that describe the stack. Its end follows its start.
extern struct state_layout {
  size_t start_at, top_at;
} state_layout;

// The state of the calling thread's current fiber, or NULL if its layout is not understood.
void *thread_state_understood(void);

static inline struct shadow_stack shadow_stack_of(const void *state) {
  uintptr_t *const *words = state;
  return (struct shadow_stack){words[state_layout.start_at], words[state_layout.top_at]};
}

static inline size_t shadow_stack_depth(const void *state) {
  return (size_t)(shadow_stack_of(state).top - shadow_stack_of(state).start);
}

// The word after the stack's top is the position in the thread's history, which moves at each call.
static inline const volatile uintptr_t *history_position_of(const void *state) {
  return (const uintptr_t *)state + state_layout.top_at + 1;
}

// The count follows the state word.
static inline int ignores_synchronization(const void *state) {
  return ((const volatile int *)state)[1];
}

// Tries whether the last two are where they are taken to be.
bool thread_state_has_counters(const void *state);

// Has TSan check the thread's accesses although they are ignored. Returns what to restore.
static inline shadow_value suspend_ignoring(void *state) {
  shadow_value ignored = state_word_of(state) & 1U << 31;
  *(volatile shadow_value *)state &= ~ignored;
  return ignored;
}

static inline void resume_ignoring(void *state, shadow_value ignored) {
  *(volatile shadow_value *)state |= ignored;
}

// Has TSan report a race between two accesses that it has not seen. Two fibers, which nothing orders,
// make them again. So the report is TSan's own, and obeys its options and suppressions.
struct reenacted_access {
  unsigned thread_number;
  const uintptr_t *outer_frames, *inner_frames; // outermost first
  size_t outer_count, inner_count;
  const void *site;
  bool writes, is_atomic;
};

// The bytes lie in one word. No other thread may be reporting this way, and none should be running.
void reenact_race(const struct sanitizer_link *link, const char *address, size_t size,
                  const struct reenacted_access sides[2]);

// TSan keeps four accesses of each word, so a loop over bytes pushes its own first ones out, and with
// them a race at the border between two threads. So when one instruction has touched a whole word
// bit by bit, with no release in between, TSan is also told of the word as a whole.
// Comes after the check of one or two bytes. Returns whether they complete their word.
bool small_access_completes_word(const char *address, size_t size, const void *site);
