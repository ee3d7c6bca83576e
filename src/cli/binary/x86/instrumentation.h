// Tells code compiled with -fsanitize=thread from code that was only linked with it.
#ifndef ARCHER_CLI_INSTRUMENTATION_H
#define ARCHER_CLI_INSTRUMENTATION_H

#include "binary/x86/machine.h"

bool instrumentation_is_anywhere(struct machine *machine);
bool instrumentation_covers_unit(struct machine *machine, Dwarf_Die *unit);
// Whether a function of an instrumented binary is instrumented. Either may be NULL.
bool instrumentation_covers(struct machine *machine, const struct symbol *function,
                            Dwarf_Die *unit);

#endif
