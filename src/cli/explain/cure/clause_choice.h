// The data-sharing clause that a shared variable lacks, and the directive that should have it.
#ifndef ARCHER_CLI_CLAUSE_CHOICE_H
#define ARCHER_CLI_CLAUSE_CHOICE_H

#include "explain/flow.h"

struct clause_choice {
  struct node *host;  // NULL if no clause is known to be right.
  const char *kind;   // "private", "reduction" ...
  const char *clause; // Up to its items: "reduction(+: ".
  const char *evidence;
  bool exact; // The program then computes what one thread does.
};

// `subject` is a use of the variable inside a construct.
struct clause_choice clause_choose(struct flow_subject subject);

#endif
