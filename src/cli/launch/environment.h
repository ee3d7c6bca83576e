// The environment of a checked run: the user's own, with what checking needs.
#ifndef ARCHER_CLI_ENVIRONMENT_H
#define ARCHER_CLI_ENVIRONMENT_H

#include "launch/settings.h"

// Fills the list with NAME=VALUE entries, and puts the files that they name in the run's folder.
// Gives NULL, or why the run cannot be checked.
const char *environment_prepare(const struct launch *launch, string_list *environment);
// The size of an outermost team in a run without --threads.
long environment_team_size(void);
// The OpenMP runtime that a program is linked to first; NULL for none, and for a script.
const char *environment_runtime_of(const char *name);
bool environment_is_instrumented(const char *name);
bool environment_is_launcher(const char *name);
bool environment_uses_mpi(const char *name);

#endif
