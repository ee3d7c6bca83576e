// Chooses a compiler that can make a checked build.
#ifndef ARCHER_CLI_CHOICE_H
#define ARCHER_CLI_CHOICE_H

#include "toolchain/compiler.h"

// The compiler that the user named, else the first that works. False if there is none;
// `error` then says why. Free `words` in either case.
bool compiler_choose(struct compiler *compiler, const struct language *language,
                     const char **error);
// Builds `code` as a checked program at `program`, with its source beside it. False sets `error`.
bool compiler_build(const struct compiler *compiler, const char *code, const char *program,
                    const char **error);

#endif
