// A finding as a baseline keeps it: without line numbers, stacks and absolute paths.
#ifndef ARCHER_CLI_BASELINE_ENTRY_H
#define ARCHER_CLI_BASELINE_ENTRY_H

#include "base/memory.h"

enum { BASELINE_FORMAT = 1 };

struct baseline_entry {
  // For the reader; only the fingerprints are matched.
  const char *path, *function, *kind, *variable;
  string_list fingerprints; // One for each of its lines.
  // Where its outermost parallel region is.
  const char *region_path, *region_function;
};

typedef LIST(struct baseline_entry) baseline_entries;

#endif
