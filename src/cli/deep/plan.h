// Chooses the later runs of a deep check from what the first one saw.
#ifndef ARCHER_CLI_PLAN_H
#define ARCHER_CLI_PLAN_H

#include "model/result.h"

struct plan {
  bool worthwhile; // Some process can be checked, and has a schedule to vary.
  bool tasking;    // There were tasks, or workers that several teams may have shared.
  bool leagues;
  long levels; // Of nested regions, if some ran on one thread.
  bool light;  // Short enough to bear far more threads than cores.
  long usual_threads;
  bool threads_fixed;
};

struct variation {
  long threads;
  bool is_nested;              // The environment gives the sizes of the teams.
  const char *library_options; // For ARCHER_OPTIONS.
  string_list environment;     // The caller frees it.
};

// The result holds just the first run, which took `seconds`. `fixed_threads` may be 0.
struct plan plan_make(const struct result *result, double seconds, long fixed_threads);
// The settings of a later run; `number` counts from 0.
struct variation plan_variation(const struct plan *plan, long number);

#endif
