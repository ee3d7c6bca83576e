// The syntax of TSAN_OPTIONS.
#ifndef ARCHER_CLI_TSAN_OPTIONS_H
#define ARCHER_CLI_TSAN_OPTIONS_H

#include "base/text.h"

#include <stdbool.h>

// The last value given to an option, or NULL. `options` may be NULL.
const char *tsan_options_get(const char *options, const char *name);
bool tsan_options_is_true(const char *value);
// False, and nothing added, for a value with both kinds of quote, which the syntax cannot express.
bool tsan_options_add(struct text *options, const char *name, const char *value);

#endif
