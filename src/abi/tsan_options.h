// The syntax of TSAN_OPTIONS, for the library and the command alike.
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Copies the last value that TSAN_OPTIONS gives to `name`, if there is one.
static inline bool tsan_option(const char *name, char *value, size_t size) {
  static const char separators[] = " \t\r\n,:", name_ends[] = " \t\r\n,:=";
  bool found = false;
  for (const char *at = getenv("TSAN_OPTIONS"); at && *(at += strspn(at, separators));) {
    size_t length = strcspn(at, name_ends);
    bool wanted = length == strlen(name) && strncmp(at, name, length) == 0;
    at += length + (at[length] == '=');
    bool quoted = *at == '"' || *at == '\'';
    const char *end = quoted ? strchrnul(at + 1, *at) : at + strcspn(at, separators);
    if (wanted)
      snprintf(value, size, "%.*s", (int)(end - at - quoted), at + quoted);
    found |= wanted;
    at = end + (quoted && *end);
  }
  return found;
}
