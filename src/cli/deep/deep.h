// archer run --deep: the same program under several settings, merged into one result.
#ifndef ARCHER_CLI_DEEP_H
#define ARCHER_CLI_DEEP_H

#include "options.h"
#include "pipeline.h"

// Runs `first` as it is, and then variations of it. False after a message, if nothing was run.
bool deep_run(const struct launch *first, const struct options *options, struct pipeline *pipeline);

#endif
