#include "tsan/private/native.h"

#include "abi/shadow_value.h"

// A word that is checked again may conflict again, which takes TSan a microsecond or two. So once
// very many marks have been cleared, only a few more are at each call.
enum { PENDING = 1024, ALWAYS_CLEARED = 1 << 17, THEN_AT_EACH_CALL = 16 };

typedef _Atomic shadow_value cell; // The first of a word's four values.

// A thread that has a race adds to these, and recheck_marked_words takes all.
static cell *_Atomic pending[PENDING];
static atomic_size_t pending_count, ever_added;

static void (*real_report)(void *thread, cell *word, shadow_value access, shadow_value other,
                           uintptr_t kind);
INTERNAL(real_report, "_ZN6__tsan10ReportRaceEPNS_11ThreadStateEPNS_9RawShadowENS_6ShadowES4_m",
         NULL);

static void clear_mark(cell *word) {
  if (word)
    atomic_compare_exchange_strong(word, &(shadow_value){SHADOW_NO_READS}, SHADOW_EMPTY);
}

static bool was_just_added(const cell *word, size_t count) {
  for (size_t back = 1; back <= count && back <= THEN_AT_EACH_CALL; back++)
    if (pending[(count - back) % PENDING] == word)
      return true;
  return false;
}

// TSan's ReportRace, which also gets the races that are suppressed or that were reported before.
static void report(void *thread, cell *word, shadow_value access, shadow_value other,
                   uintptr_t kind) {
  size_t count = pending_count;
  bool is_affordable = ever_added < ALWAYS_CLEARED || count < THEN_AT_EACH_CALL;
  if (is_affordable && !was_just_added(word, count)) {
    ever_added++;
    clear_mark(atomic_exchange(&pending[pending_count++ % PENDING], word));
  }
  real_report(thread, word, access, other, kind);
}

void recheck_marked_words(void) {
  size_t count = pending_count ? atomic_exchange(&pending_count, 0) : 0;
  for (size_t i = 0; i < count && i < PENDING; i++)
    clear_mark(atomic_exchange(&pending[i], NULL));
}

bool recheck_start(void) {
  return sanitizer.known && (!sanitizer.known->has_slots || REDIRECT(real_report, report));
}
