// Turns many reports into one finding per bug.
#pragma once

#include "model/result.h"
#include "source/source.h"

// All zero is empty.
struct groups {
  const struct suppressions *suppressions; // May be NULL.
  bool strict;                             // Nothing is set aside, and warnings fail the run.
  long suppressed;
  finding_list all; // Owns the findings, with those that were merged away.
  struct table by_key;
};

// Moves `report` into its group and clears it. `raw` is kept for the pair that the bug is shown by;
// it is NULL for a saved finding, which has its own.
void group_add(struct groups *groups, struct finding *report, const char *raw);
// Lists, sorts and fingerprints the findings. More may be added, and this called again.
void group_list(const struct groups *groups, struct findings *findings);
void group_free(struct groups *groups);

// Applies suppressions to reports that the sanitizer did not filter: saved ones, the library's, and
// those of a process that set its own TSAN_OPTIONS.
bool suppress_matches(const struct suppressions *suppressions, const struct finding *report);
