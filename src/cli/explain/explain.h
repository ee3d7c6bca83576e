// The explain stage: names the memory of each race, finds its statements, and looks for a cure.
#pragma once

#include "model/finding.h"

// An explanation that came with a saved result is kept.
void explain_findings(const struct findings *all);
