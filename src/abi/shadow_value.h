// The 32 bits in which TSan's third runtime (clang 14 and gcc 13 on) records an access. A thread's
// state begins with a word of the same layout, the state word, which holds its slot and epoch.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef uint32_t shadow_value;

enum {
  SHADOW_EPOCHS = 1 << 14,
  SHADOW_NO_SLOT = 255,     // Of a thread that has none yet. The slots are the numbers below it.
  SHADOW_EMPTY = 0,         // No access.
  SHADOW_NO_READS = 1 << 30 // The word is read-only or has had a race, so TSan skips its reads.
};

static inline unsigned slot_of(shadow_value value) {
  return value >> 8 & 0xff;
}

static inline unsigned epoch_of(shadow_value value) {
  return value >> 16 & (SHADOW_EPOCHS - 1);
}

// Of a state word only. In the value of an access, this bit says that it was atomic.
static inline bool is_ignored(shadow_value state) {
  return state >> 31;
}

// `thread` is a ThreadState, as __tsan_get_current_fiber returns.
static inline shadow_value state_word_of(const volatile void *thread) {
  return *(const volatile shadow_value *)thread;
}
