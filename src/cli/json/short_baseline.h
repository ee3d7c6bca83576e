// The short form of a baseline, made for committing and reviewing: one entry on each line.
#ifndef ARCHER_CLI_SHORT_BASELINE_H
#define ARCHER_CLI_SHORT_BASELINE_H

#include "model/baseline_entry.h"

#include <stdbool.h>
#include <stdio.h>

void short_baseline_write(FILE *stream, baseline_entries entries);
// Whether the text is meant to be one, and not a whole result.
bool short_baseline_is(const char *text);
// False after a message. Free the entries in either case.
bool short_baseline_read(const char *text, const char *path, baseline_entries *entries);

#endif
