// The languages, the compilers for them, and checked builds with those.
#pragma once

#include "base/base.h"

struct language {
  const char *subcommand;
  const char *variable; // The environment variable that names the compiler.
  const char *suffix;
  const char *probe;      // A program that needs the OpenMP runtime.
  const char *packages;   // What to install if none works.
  const char *kinds;      // The drivers, in words.
  const char *drivers[4]; // What to look for on PATH, best first; ends with NULL.
};

extern const struct language language_c, language_cxx, language_fortran;

struct compiler {
  string_list words; // More than one for the like of `ccache gcc`.
  const struct language *language;
  enum family { FAMILY_GCC, FAMILY_CLANG, FAMILY_FLANG } family;
  long clang_version;
  const char *macros; // What clang predefines, which tells one build of it from another.
};

// Asks the compiler what it is.
struct compiler compiler_identify(string_list words, const struct language *language);
// The compiler that the user named, else the best that works. False if there is none;
// `error` then says why. Free `words` in either case.
bool compiler_choose(struct compiler *compiler, const struct language *language,
                     const char **error);
// The plugin for a clang, or NULL with `why_not` saying what the user could change.
const char *compiler_plugin(const struct compiler *clang, const char **why_not);
// Makes the checked build that the arguments ask for, and gives the exit status.
int compiler_run(const struct compiler *compiler, string_list arguments);
// Builds `code` as a checked program at `program`, with its source beside it. False sets `error`.
bool compiler_build(const struct compiler *compiler, const char *code, const char *program,
                    const char **error);

// These two give the status that a shell would. The first runs `words` followed by `more`. If
// `output` is given, it gets both streams, and there is no input.
int capture_run(string_list words, string_list more, const char **output);
// Returns only if the program cannot be started, and then sets `cause`.
int capture_exec(string_list words, const char **cause);

// The file for a probe's answer. It is another once one of `files` is replaced or, as the loader's
// cache shows, a library is installed or removed.
const char *cache_file(string_list files, const char *circumstances);

// Finds the files that a checked run needs. Each gives NULL if there is none.
const char *locate_self(void);
// These three are beside the command in a build tree, or in LIBDIR/archer of its installation.
const char *locate_own_file(const char *name);
const char *locate_library(void);
const char *locate_plugin(long version);
// The libomp that scripts/try unpacks, with its omp.h, if its package would remove another.
const char *locate_own_libomp(long version);
// LLVM's OpenMP runtime: ARCHER_LIBOMP, else ours, else the one that the dynamic loader finds.
const char *locate_libomp(void);
const char *locate_symbolizer(void);
// Adds the programs on PATH called `name` and `name-N`: the plain one first, then the newest.
void locate_versions(string_list *found, const char *name);

// Puts command lines together.
#define WORDS(...)                                                                                 \
  ((string_list){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})
#define NO_WORDS ((string_list){0})
#define WORDS_ADD(list, ...) words_add_list(list, WORDS(__VA_ARGS__))
void words_add_list(string_list *list, string_list more);
// The caller frees the new list.
string_list words_join(string_list first, string_list second);
// As one line for a POSIX shell. NULL counts as the empty word.
const char *words_quote(string_list list);
// The first word that equals `word`, or NULL.
const char **words_find(string_list list, const char *word);
// Adds the words of a line as gcc and clang read them from a response file: quotes of either kind keep
// white space, and a backslash keeps the next character. Gives the next line.
const char *words_read_line(string_list *list, const char *at);
