// Writes structs as JSON, by their layouts.
#ifndef ARCHER_CLI_ENCODE_H
#define ARCHER_CLI_ENCODE_H

#include "json/layout.h"

#include <stdio.h>

// Writes the members of an item, without braces, so that the caller can add some of its own.
void json_layout_write(FILE *stream, const struct json_layout *item, const void *value);
// Writes a LIST as one more member of an object, an item on each line.
void json_layout_write_array(FILE *stream, const char *name, const struct json_layout *item,
                             const void *list);

#endif
