// Decides whether one run was checked. None is without a run record that shows it.
#ifndef ARCHER_CLI_ASSESS_H
#define ARCHER_CLI_ASSESS_H

#include "model/result.h"

// Sets run->unchecked from the run's processes, unless it is set. `unstarted` is the cause to give
// if there is none.
void assess_run(struct run *run, const char *unstarted);
// The same for a run of the program `name` that has just ended.
void assess_launched_run(struct run *run, const char *name, string_list *notes);

#endif
