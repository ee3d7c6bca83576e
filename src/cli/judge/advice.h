// How to get a checked build of a given program.
#ifndef ARCHER_CLI_ADVICE_H
#define ARCHER_CLI_ADVICE_H

// "build it with `archer fortran`", after the language and the MPI of the binary at `path`.
const char *advice_how_to_build(const char *path);

#endif
