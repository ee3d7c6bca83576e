// Accepts the findings that an earlier result already has.
#ifndef ARCHER_CLI_BASELINE_H
#define ARCHER_CLI_BASELINE_H

#include "model/finding.h"

// Sets `known` on the findings and their accesses.
void baseline_apply(finding_list baseline, finding_list findings);

#endif
