// Finds the compiler plugin that suits a clang.
#ifndef ARCHER_CLI_PLUGIN_H
#define ARCHER_CLI_PLUGIN_H

#include "base/memory.h"

#include <stdbool.h>

// Its path, or NULL with `why_not` saying what the user could change.
const char *plugin_for(string_list clang, const char **why_not);
bool plugin_loads_into_flang(const char *flang, const char *plugin);

#endif
