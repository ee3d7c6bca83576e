#include "toolchain/choice.h"

#include "base/output_file.h"
#include "base/path.h"
#include "base/string.h"
#include "base/table.h"
#include "toolchain/cache.h"
#include "toolchain/capture.h"
#include "toolchain/command.h"
#include "toolchain/flang.h"
#include "toolchain/locate.h"
#include "toolchain/words.h"

#include <errno.h>
#include <string.h>

bool compiler_build(const struct compiler *compiler, const char *code, const char *program,
                    const char **error) {
  const char *source = string_format("%s.%s", program, compiler->language->suffix);
  struct output_file file;
  if (!output_file_open(&file, source) || (fputs(code, file.stream), !output_file_commit(&file))) {
    *error = string_format("cannot write %s: %s", source, strerror(errno));
    return false;
  }
  string_list arguments = {0}, command = {0};
  WORDS_ADD(&arguments, source, "-o", program);
  bool built = command_make(compiler, arguments, &command, error) &&
               (compiler->family == FAMILY_FLANG ? flang_run(command, error) == 0
                                                 : capture_run(command, error));
  LIST_FREE(arguments);
  LIST_FREE(command);
  return built;
}

static enum family family_of(const struct compiler *compiler) {
  bool is_fortran = compiler->language == &language_fortran;
  enum family of_llvm = is_fortran ? FAMILY_FLANG : FAMILY_CLANG;
  const char *name = path_name(compiler->words.items[0]);
  if (string_after(name, is_fortran ? "flang" : "clang"))
    return of_llvm;
  if (string_after(name, "gfortran"))
    return FAMILY_GCC;
  // `cc`, `mpif90` and vendors' names may stand for either compiler.
  string_list query = {0};
  const char *answer;
  words_add_list(&query, compiler->words);
  if (is_fortran)
    WORDS_ADD(&query, "--version");
  else
    WORDS_ADD(&query, "-dM", "-E", "-x", compiler->language == &language_c ? "c" : "c++",
              "/dev/null");
  bool is_llvm =
      capture_run(query, &answer) && string_has(answer, is_fortran ? "flang" : "__clang__");
  LIST_FREE(query);
  return is_llvm ? of_llvm : FAMILY_GCC;
}

static bool use_named(struct compiler *compiler, const char *named, const char **error) {
  if (path_find_program(named))
    *LIST_ADD(compiler->words) = named;
  else
    for (const char *at = named; *(at += strspn(at, " \t")); at += strcspn(at, " \t"))
      *LIST_ADD(compiler->words) = string_slice(at, strcspn(at, " \t"));
  if (!compiler->words.count || !path_find_program(compiler->words.items[0])) {
    *error =
        string_format("%s names \"%s\", which was not found", compiler->language->variable, named);
    return false;
  }
  compiler->family = family_of(compiler);
  return true;
}

// The answer is kept until a compiler or, as the loader's cache shows, a library is installed or
// removed.
static const char *cache_file_for(string_list candidates) {
  uint64_t key = cache_digest_file(DIGEST_START, "/etc/ld.so.cache");
  LIST_EACH (candidate, candidates)
    key = cache_digest_file(key, *candidate);
  static const char *const variables[] = {"CPATH", "LIBRARY_PATH", "LD_LIBRARY_PATH",
                                          "ARCHER_LIBOMP"};
  for (size_t i = 0; i < COUNT_OF(variables); i++)
    key = digest_string(key, getenv(variables[i]));
  return cache_file("compiler", key);
}

static const char *recall_choice(const char *cache, string_list candidates) {
  const char *choice = cache_read(cache);
  return choice && words_find(candidates, choice) ? choice : NULL;
}

static const char *probe_candidates(string_list candidates, const struct language *language,
                                    struct text *failures) {
  const char *folder = path_make_unique_folder(path_scratch_folder(), "archer-probe");
  const char *choice = NULL, *output;
  for (size_t i = 0; folder && !choice && i < candidates.count; i++) {
    struct compiler compiler = {.words = {&candidates.items[i], 1}, .language = language};
    compiler.family = family_of(&compiler);
    if (compiler_build(&compiler, language->probe, path_join(folder, "probe"), &output))
      choice = candidates.items[i];
    else
      text_add(failures, string_format("\n  %s: %.*s", candidates.items[i],
                                       (int)strcspn(output, "\n"), output));
  }
  if (folder)
    path_remove_tree(folder);
  return choice;
}

bool compiler_choose(struct compiler *compiler, const struct language *language,
                     const char **error) {
  *compiler = (struct compiler){.language = language};
  const char *named = getenv(language->variable);
  if (named && *named) {
    named = string_keep(named);
    // The named compiler may be a wrapper, such as mpicc, that calls us in turn.
    unsetenv(language->variable);
    return use_named(compiler, named, error);
  }
  string_list candidates = {0};
  for (const char *const *driver = language->drivers; *driver; driver++) {
    string_list versions = locate_versions(*driver);
    words_add_list(&candidates, versions);
    LIST_FREE(versions);
  }
  const char *cache = cache_file_for(candidates);
  const char *choice = recall_choice(cache, candidates);
  struct text failures = {0};
  if (!choice) {
    choice = probe_candidates(candidates, language, &failures);
    cache_write(cache, choice);
  }
  *error = string_format("no %s on PATH can link an OpenMP program with the thread sanitizer; "
                         "install %s, or set %s%s",
                         language->kinds, language->packages, language->variable,
                         text_finish(&failures));
  LIST_FREE(candidates);
  if (!choice)
    return false;
  *LIST_ADD(compiler->words) = choice;
  compiler->family = family_of(compiler);
  return true;
}
