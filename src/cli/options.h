// The command's options.
#pragma once

#include "base/base.h"

// The subcommands that take an option.
enum option_scope { FOR_RUN = 1, FOR_REPORT = 2, FOR_BOTH = FOR_RUN | FOR_REPORT, FOR_DOCTOR = 4 };

extern struct options {
#define OPTION(type, member, ...) type member;
#include "options.def"
#undef OPTION
  string_list operands;
} options;

// Parses the words after the subcommand, or exits. For `run`, the first operand ends the options.
void options_parse(enum option_scope scope, char **words);
void options_print_help(FILE *stream, enum option_scope scope);
// Says what an output would replace, such as "a program", or gives NULL.
const char *overwrite_victim(const char *output);

// The subcommands that take them. Each gives the exit status.
int run_main(void);
int report_main(void);
int doctor_main(void);
