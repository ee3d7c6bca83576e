// The languages, and the compilers for them.
#ifndef ARCHER_CLI_COMPILER_H
#define ARCHER_CLI_COMPILER_H

#include "base/memory.h"

#include <stdbool.h>

struct language {
  const char *subcommand;
  const char *variable;       // The environment variable that names the compiler.
  const char *kinds;          // The drivers, in words.
  const char *const *drivers; // What to look for on PATH, best first; ends with NULL.
  const char *packages;       // What to install if none works.
  const char *suffix;
  const char *probe; // A program that needs the OpenMP runtime.
};

extern const struct language language_c, language_cxx, language_fortran;

struct compiler {
  string_list words; // More than one for the like of `ccache gcc`.
  const struct language *language;
  enum family { FAMILY_GCC, FAMILY_CLANG, FAMILY_FLANG } family;
};

#endif
