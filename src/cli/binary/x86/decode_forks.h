// Finds the forks of code that was built without the plugin.
#ifndef ARCHER_CLI_DECODE_FORKS_H
#define ARCHER_CLI_DECODE_FORKS_H

#include "binary/fork.h"

void decode_forks(struct forks *forks, struct binary *binary);

#endif
