// Applies suppressions to reports that the sanitizer did not filter: saved ones, the library's, and
// those of a process that set its own TSAN_OPTIONS.
#ifndef ARCHER_CLI_SUPPRESS_H
#define ARCHER_CLI_SUPPRESS_H

#include "model/finding.h"
#include "source/suppressions.h"

bool suppress_matches(const struct suppressions *suppressions, const struct finding *report);

#endif
