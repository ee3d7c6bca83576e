// Runs a program for checking.
#ifndef ARCHER_CLI_LAUNCH_H
#define ARCHER_CLI_LAUNCH_H

#include "launch/settings.h"

// Says in `run` how it ended, also if it could not be started. Gives the signal with which the user
// asked for an end, or 0.
int launch_run(const struct launch *launch, struct run *run);

#endif
