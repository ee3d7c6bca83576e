// Looks things up in the table of facts of a binary; abi/facts.h says what they mean.
#pragma once

#include "abi/facts.h"
#include "source/source.h"

// `module` is the binary's path. There are no facts of a source that has changed since its build.
// Gives NULL unless a construct whose directive is at this line uses the variable. The records of
// all its instantiations are joined.
const struct variable_record *facts_variable(const char *module, const struct source *source,
                                             long line, const char *name);
// The variables that the loads or the stores at a place start from, with "" for an unknown one.
// Column 0 stands for the whole line.
string_list facts_accessed(const char *module, const struct source *source, long line, long column,
                           bool writes);
