// Tells code compiled with -fsanitize=thread from code that was only linked with it.
#ifndef ARCHER_CLI_INSTRUMENTATION_H
#define ARCHER_CLI_INSTRUMENTATION_H

#include "binary/x86/machine.h"

bool instrumentation_is_anywhere(struct machine *machine);
// Whether a function is instrumented. Gives `anywhere` if that cannot be told, as for NULL.
bool instrumentation_covers(struct machine *machine, const struct symbol *function, bool anywhere);

#endif
