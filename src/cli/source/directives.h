// Finds the OpenMP directives of a C or C++ file and the statement that each governs.
#ifndef ARCHER_CLI_DIRECTIVES_H
#define ARCHER_CLI_DIRECTIVES_H

#include "base/memory.h"

// An OpenMP directive and the lines that it governs.
struct directive {
  const char *text;
  long first_line;
  long last_own_line; // Of the directive itself, which may be continued.
  long last_line;
};

typedef LIST(struct directive) directive_list;

directive_list directives_scan(const char *code);

#endif
