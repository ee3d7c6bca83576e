// The builds of TSan that are known, and the internals that the library uses. An internal is found
// by its mangled name, which spells out its parameters, so finding it verifies its signature.
#pragma once

#include "elf/elf.h"
#include "tsan/tsan.h"

struct known_runtime {
  const char *check;    // The text of a check that tells it from those in later rows.
  bool has_slots;       // It records accesses as shadow_value.h says, and replays traces.
  bool embeds_stack;    // A ThreadState holds its shadow stack, and does not point to it.
  bool needs_java_heap; // Its Java interface takes only addresses in a declared heap.
};

struct internal {
  void *pointer; // To the variable that gets its address, which stays NULL if there is none.
  const char *name;
  const char *check; // Finds it in a stripped runtime. Its wrapper must then verify the arguments.
};

// Has runtimes_identify look for an internal.
#define INTERNAL(variable, name, check)                                                            \
  SECTION_ENTRY(archer_internals)                                                                  \
  static const struct internal internal_##variable = {(void *)&(variable), name, check}

#define CHECK_IN_ATTACH "(!EpochOverflow(epoch))) != (0)"
#define CHECK_IN_RESTORE_STACK "(ev_sid)) != ((kFreeSid))"

// Written once, as the library is loaded.
extern struct sanitizer {
  const struct known_runtime *known; // NULL for any other runtime, of which nothing is used.
  // The runtime's functions, by its symbols. Empty if it has none.
  unsigned char *code_start, *code_end;
} sanitizer;

static inline bool sanitizer_holds(const void *code) {
  return (const unsigned char *)code >= sanitizer.code_start &&
         (const unsigned char *)code < sanitizer.code_end;
}

// Comes before any use of the Java interface, through which clocks and history are erased.
void runtimes_identify(void);

// Has the runtime call `wrapper` in place of the internal `real`. Returns whether it does.
// The conditional has the compiler check that the two have one type.
#define REDIRECT(real, wrapper)                                                                    \
  code_redirect((void *)(uintptr_t)(real), (uintptr_t)(true ? (wrapper) : (real)))

// Reads and patches the machine code of TSan's runtime. The text of a check is given without its
// first parenthesis, so that a program with this library linked in does not hold it.

// Whether the runtime has such a check at all. Works on any machine.
bool code_has_check(const char *text);

// Decides which code the two functions below will search.
void code_choose_extent(void);

// The one function that makes the check, or NULL.
void *code_function_with_check(const char *text);

// Has the runtime's direct calls to `function` go to `wrapper`. Returns whether there were any.
bool code_redirect(const void *function, uintptr_t wrapper);
