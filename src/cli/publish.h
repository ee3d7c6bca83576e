// What `run` and `report` share: their input files before the work, and the reports after it.
#pragma once

#include "options.h"
#include "pipeline.h"

extern struct publication {
  struct suppressions suppressions;
  struct pipeline pipeline;
  bool is_one_node; // The other ranks of a job are reported elsewhere.
} publication;

// Reads the baseline and suppressions and tries the output files, so that a mistake costs no run.
// After one it exits.
void publish_prepare(void);
// Only writes the JSON result, for another process to report. False after a message.
bool publish_save(const char *path);
// Judges the result, writes every report, and gives the exit status. `saved_result` is one more
// place for the JSON result, or NULL.
int publish_finish(FILE *terminal, const char *saved_result);
