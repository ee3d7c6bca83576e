// Lists a binary's forks: from the plugin's records, and for other code from its instructions.
#ifndef ARCHER_CLI_FORKS_H
#define ARCHER_CLI_FORKS_H

#include "binary/fork.h"

// Read on first use, and kept.
const struct forks *forks_of(struct binary *binary);
const struct fork *forks_find(const struct forks *forks, uint64_t return_address);

#endif
