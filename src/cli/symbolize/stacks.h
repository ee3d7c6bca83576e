// Turns the addresses in the library's own findings into frames like the sanitizer's.
#ifndef ARCHER_CLI_STACKS_H
#define ARCHER_CLI_STACKS_H

#include "collect/record.h"

void stacks_symbolize(const struct record *record, struct finding *finding);

#endif
