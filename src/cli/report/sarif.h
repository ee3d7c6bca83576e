// SARIF 2.1.0, as GitHub code scanning takes it.
#ifndef ARCHER_CLI_SARIF_H
#define ARCHER_CLI_SARIF_H

#include "report/view.h"

#include <stdio.h>

void sarif_write(FILE *stream, const struct view *view);
// Without the findings in the baseline: GitHub ignores `suppressions`, and would open them.
void sarif_write_new(FILE *stream, const struct view *view);

#endif
