// What the parts of the bridge that touch TSan share.
#pragma once

#include "abi/link.h"
#include "bridge/linkage.h"

// Shows the library what clang's static runtime does: its threads, edges and accesses.
__attribute__((visibility("hidden"))) extern struct sanitizer_link __archer_sanitizer;
