// Reads JSON into structs, by their layouts.
#ifndef ARCHER_CLI_DECODE_H
#define ARCHER_CLI_DECODE_H

#include "json/layout.h"

#include <jansson.h>

// Sums of many numbers this large still fit in a long.
#define LARGEST_NUMBER (1LL << 48)

// Gives NULL, or the name of the member that is wrong.
const char *json_layout_decode(const struct json_layout *row, json_t *json, void *owner);

#endif
