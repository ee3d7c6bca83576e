// The calls in a binary that hand an outlined body to the OpenMP runtime.
#ifndef ARCHER_CLI_FORKS_H
#define ARCHER_CLI_FORKS_H

#include "binary/binary.h"

struct fork {
  uint64_t offset;  // The return address, which is how a run record names it.
  const char *kind; // "parallel", "teams" or "task".
  // Where its directive is: one place, or several if the compiler merged the calls of several.
  LIST(struct code_place) places;
};

struct forks {
  bool unreadable;         // The binary has such calls, in machine code that we cannot decode.
  LIST(struct fork) calls; // By address.
};

// Read on first use, and kept.
const struct forks *forks_of(struct binary *binary);
const struct fork *forks_find(const struct forks *forks, uint64_t offset);
// Whether the compiler made this function of a construct's body.
bool forks_is_body(const struct symbol *function);

#endif
