// Writes large JSON documents an item at a time, so that they need not fit in memory.
#ifndef ARCHER_CLI_JSON_STREAM_H
#define ARCHER_CLI_JSON_STREAM_H

#include <jansson.h>
#include <stdio.h>

// A JSON string, with U+FFFD for each byte that is not UTF-8. NULL for NULL.
json_t *json_stream_text(const char *text);
// Writes what json_stream_text gives, without making it.
void json_stream_string(FILE *stream, const char *text);
// Writes and releases a value.
void json_stream_value(FILE *stream, json_t *value);
// The same for item number `index` of an array whose brackets the caller writes.
void json_stream_item(FILE *stream, size_t index, json_t *value);
// What comes before that item.
const char *json_stream_gap(size_t index);

#endif
