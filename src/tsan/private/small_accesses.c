#include "tsan/private/thread_state.h"

#include "tsan/private/runtimes.h"

enum { SITES = 6 };

static _Thread_local struct partial_word {
  const void *site;
  uintptr_t word;
  uint32_t time; // changes at each release and switch of fibers
  uint8_t bytes;
} __archer_partial_words[SITES] __attribute__((tls_model("initial-exec")));
static _Thread_local unsigned __archer_evictions __attribute__((tls_model("initial-exec")));

// The runtimes of gcc 11 and 12 count each access in their first word, and keep that count as of the
// latest release in the second.
static uint32_t time_of(const void *state) {
  return sanitizer.known->has_slots ? state_word_of(state) : (uint32_t)((const uint64_t *)state)[1];
}

bool small_access_completes_word(const char *address, size_t size, const void *site) {
  if (!sanitizer.known || !tsan_has_fibers())
    return false;
  const void *state = tsan_fiber_current();
  struct partial_word now = {site, (uintptr_t)address / 8,
                             time_of(state) + (uint32_t)(uintptr_t)state,
                             ((1U << size) - 1) << (uintptr_t)address % 8};
  struct partial_word *words = __archer_partial_words, *known = words;
  while (known < words + SITES && known->site != site)
    known++;
  if (known == words + SITES)
    known = &words[__archer_evictions++ % SITES];
  else if (known->word == now.word && known->time == now.time && known->bytes != UINT8_MAX)
    now.bytes |= known->bytes;
  *known = now;
  return now.bytes == UINT8_MAX;
}
