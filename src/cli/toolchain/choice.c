// Which compiler the wrappers use.
#include "toolchain/build.h"
#include "toolchain/flags.h"

bool compiler_build(const struct compiler *compiler, const char *code, const char *program,
                    const char **error) {
  const struct language *language = compiler->language;
  const char *source = string_format("%s.%s", program, language->suffix);
  if (!output_file_write(source, code))
    message_fatal("cannot write %s: %m", source);
  setenv(language->variable, words_quote(compiler->words), true);
  int status =
      capture_run(WORDS(locate_self(), language->subcommand), WORDS(source, "-o", program), error);
  unsetenv(language->variable);
  return status == 0;
}

// The first that works and has the plugin, else the first that works.
static const char *probe_candidates(string_list candidates, const struct language *language,
                                    const char **error) {
  const char *folder = path_make_unique_folder(path_scratch_folder(), "archer-probe");
  if (!folder)
    return NULL;
  const char *choice = NULL, *output;
  LIST_EACH (candidate, candidates) {
    struct compiler compiler = compiler_identify((string_list){candidate, 1}, language);
    bool has_plugin = locate_plugin(compiler.clang_version);
    if (choice && !has_plugin)
      continue;
    if (compiler_build(&compiler, language->probe, path_join(folder, "probe"), &output))
      choice = *candidate;
    else
      *error =
          string_format("%s\n  %s: %.*s", *error, *candidate, (int)strcspn(output, "\n"), output);
    if (has_plugin && choice == *candidate)
      break;
  }
  path_remove_tree(folder);
  return choice;
}

// What the choice depends on, besides the compilers themselves.
static const char *circumstances(void) {
  SCOPED string_list facts = {0};
  WORDS_ADD(&facts, getenv("CPATH"), getenv("LIBRARY_PATH"), getenv("LD_LIBRARY_PATH"),
            getenv("ARCHER_LIBOMP"));
  for (long version = PLUGIN_OLDEST_LLVM; version <= PLUGIN_NEWEST_LLVM; version++)
    WORDS_ADD(&facts, locate_plugin(version), locate_own_libomp(version));
  return words_quote(facts);
}

static const char *best_on_path(const struct language *language, const char **error) {
  *error = string_format("no %s on PATH can link an OpenMP program with the thread sanitizer; "
                         "install %s, or set %s",
                         language->kinds, language->packages, language->variable);
  SCOPED string_list candidates = {0};
  for (const char *const *driver = language->drivers; *driver; driver++)
    locate_versions(&candidates, *driver);
  const char *cache = cache_file(candidates, circumstances()), *choice = path_start(cache);
  if (words_find(candidates, choice))
    return choice;
  choice = probe_candidates(candidates, language, error);
  if (choice)
    output_file_write(cache, choice);
  return choice;
}

bool compiler_choose(struct compiler *compiler, const struct language *language,
                     const char **error) {
  *compiler = (struct compiler){0};
  const char *name = getenv(language->variable);
  if (name && *name) {
    name = string_keep(name);
    *error = string_format("%s names \"%s\", which was not found", language->variable, name);
    // The named compiler may be a wrapper, such as mpicc, that calls us in turn.
    unsetenv(language->variable);
  } else {
    name = best_on_path(language, error);
  }
  if (name && path_find_program(name))
    WORDS_ADD(&compiler->words, name);
  else if (name)
    words_read_line(&compiler->words, name);
  bool found = compiler->words.count && path_find_program(compiler->words.items[0]);
  if (found)
    *compiler = compiler_identify(compiler->words, language);
  return found;
}
