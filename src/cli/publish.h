// What `run` and `report` share: their input files before the work, and the reports after it.
#ifndef ARCHER_CLI_PUBLISH_H
#define ARCHER_CLI_PUBLISH_H

#include "judge/baseline.h"
#include "options.h"
#include "pipeline.h"

#include <stdio.h>

struct publication {
  const struct options *options;
  struct suppressions suppressions;
  struct baseline baseline;
  struct pipeline pipeline;
  bool is_one_node;         // The other ranks of a job are reported elsewhere.
  const char *saved_result; // One more place for the JSON result, or NULL.
};

// Reads the baseline and suppressions and tries the output files, so that a mistake costs no run.
// False after a message.
bool publish_prepare(struct publication *publication, const struct options *options);
// Only writes the result to `saved_result`, for another process to report. False after a message.
bool publish_save(struct publication *publication);
// Judges the result, writes every report, and gives the exit status.
int publish_finish(struct publication *publication, FILE *terminal);
void publish_free(struct publication *publication);

#endif
