#ifndef ARCHER_CLI_FUNCTION_NAME_H
#define ARCHER_CLI_FUNCTION_NAME_H

// The user's name for the function that a symbol is, or was outlined from: "mesh::refine<3>".
// NULL for NULL, and for an outlined function that is not named after its origin.
const char *function_name_of(const char *symbol);
// As the sanitizer would print it, with its parameters. NULL for NULL.
const char *function_name_demangled(const char *symbol);

#endif
