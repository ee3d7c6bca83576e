// The JSON result: what --json writes, and `archer report` and --baseline read.
#ifndef ARCHER_CLI_JSON_H
#define ARCHER_CLI_JSON_H

#include "report/view.h"

#include <stdio.h>

void json_write_result(FILE *stream, const struct view *view);

#endif
