// What the parts of the bridge that touch TSan share.
#pragma once

#include "abi/link.h"
#include "bridge/linkage.h"

// Has TSan check each word. False, with no effect, if this runtime is not one whose
// shadow memory is understood. It exists on x86-64 alone.
IF_LINKED bool __archer_check_words(const char *word, const char *end, bool writes, const void *pc);

// Shows the library what clang's static runtime does: its threads, edges and accesses.
__attribute__((visibility("hidden"))) extern struct sanitizer_link __archer_sanitizer;
