// What the parts of the bridge that touch TSan share.
#pragma once

#include "abi/link.h"
#include "bridge/linkage.h"

// These two exist on x86-64 alone.

// Has TSan check each word. False, with no effect, if this runtime is not one whose
// shadow memory is understood.
IF_LINKED bool __archer_check_words(const char *word, const char *end, bool writes, const void *pc);

// Empties `size` bytes of shadow memory, if they are known to be those of this block.
IF_LINKED bool __archer_erase_shadow(const char *block, size_t block_size, char *shadow,
                                     size_t size);

// Shows the library what clang's static runtime does: its threads, edges and accesses.
__attribute__((visibility("hidden"))) extern struct sanitizer_link __archer_sanitizer;
