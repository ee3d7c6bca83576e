// Every definition is weak, so a runtime that is linked statically keeps its own.
#pragma once

#include "abi/link.h"

#define BRIDGE __attribute__((weak, visibility("default")))
#define IF_LINKED __attribute__((weak, visibility("hidden")))

// Shows the library what clang's static runtime does: its threads, edges and accesses.
__attribute__((visibility("hidden"))) extern struct sanitizer_link __archer_sanitizer;
