// The private copies and local arrays that the plugin's code has announced. Nothing announces the
// end of one, so of several at one address only the latest is alive.
#pragma once

#include "check/check.h"

struct variable {
  const struct variable_mark *known;
  const void *site;
  const char *start;
  size_t size;
  uint64_t serial; // Counts its thread's variables.
};

// Counts a mark against its site's allowance, and says whether the site is still to be heard.
static inline bool variable_mark_spend(struct mark *mark, unsigned cost) {
  enum { ALLOWANCE = 1 << 14 };
  uint16_t *visits = &((struct variable_mark *)mark->known)->visits;
  mark->is_wanted = __atomic_fetch_add(visits, cost, __ATOMIC_RELAXED) < ALLOWANCE;
  return mark->is_wanted;
}

void variable_add(struct thread *thread, const struct mark *mark, size_t size);

// The latest one, of any thread, that holds the address; or NULL.
struct variable *variable_at(const char *address);

// Begins a finding about the site's variable, with what the thread does at `site`. NULL if there is
// one already.
struct finding *variable_finding_begin(enum kind kind, const struct variable_mark *known,
                                       const void *site, const char *action);
