// Finds the files that a checked run needs. Each gives NULL if there is none.
#ifndef ARCHER_CLI_LOCATE_H
#define ARCHER_CLI_LOCATE_H

#include "base/memory.h"

const char *locate_self(void);
// These two are beside the command in a build tree, or in LIBDIR/archer of its installation.
const char *locate_own_file(const char *name);
const char *locate_library(void);
// LLVM's OpenMP runtime: ARCHER_LIBOMP, else the one that the dynamic loader finds.
const char *locate_libomp(void);
const char *locate_symbolizer(void);
// The programs on PATH called `name` and `name-N`: the plain one first, then the newest.
string_list locate_versions(const char *name);

#endif
