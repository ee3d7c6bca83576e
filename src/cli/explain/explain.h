// The explain stage: names the memory of each race, finds its statements, and looks for a cure.
#ifndef ARCHER_CLI_EXPLAIN_H
#define ARCHER_CLI_EXPLAIN_H

#include "model/finding.h"

// An explanation that came with a saved result is kept.
void explain_finding(struct finding *finding);

#endif
