// The stages that turn runs into findings: launch, collect, symbolize and group. publish.h has the
// rest: explain, judge and write.
#pragma once

#include "collect/collect.h"
#include "launch/launch.h"

// Runs a program and adds the run, also if it could not be started. Gives the signal with which the
// user asked for an end, or 0.
int pipeline_run(struct pipeline *pipeline, struct launch launch);
// These add what was saved: a file or folder, and a result or log. False after a message.
bool pipeline_read(struct pipeline *pipeline, const char *path);
bool pipeline_read_stream(struct pipeline *pipeline, FILE *stream, const char *path);
// Brings the result's findings up to date, and gives those that are reported.
finding_list pipeline_list_findings(struct pipeline *pipeline);
// Empties it, and keeps the settings of its groups.
void pipeline_clear(struct pipeline *pipeline);
