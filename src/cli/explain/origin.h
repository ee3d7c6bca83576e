// The user's line behind a heap block.
#ifndef ARCHER_CLI_ORIGIN_H
#define ARCHER_CLI_ORIGIN_H

#include "explain/race.h"

// A token on that line, or NULL if the allocation's stack has no source.
const struct token *origin_find(const struct race *race);

#endif
