#include "toolchain/build.h"
#include "toolchain/flags.h"

bool plugin_loads(const struct compiler *compiler, const char *plugin) {
  SCOPED string_list files = words_join(compiler->words, WORDS(plugin));
  const char *cache = cache_file(files, compiler->macros), *output;
  if (*path_start(cache))
    return true;
  const char *option = string_format("-fpass-plugin=%s", plugin);
  const char *language = compiler->family == FAMILY_FLANG ? "f95" : "c";
  if (capture_run(compiler->words, WORDS(option, "-w", "-S", "-x", language, "-", "-o", "-"),
                  &output))
    return false;
  output_file_write(cache, plugin);
  return true;
}

const char *compiler_plugin(const struct compiler *clang, const char **why_not) {
  *why_not = "ARCHER_PLUGIN is 0";
  if (string_is(getenv("ARCHER_PLUGIN"), "0"))
    return NULL;
  long version = clang->clang_version;
  const char *plugin = locate_plugin(version);
  if (plugin && plugin_loads(clang, plugin))
    return plugin;
  if (plugin)
    *why_not = string_format("this clang cannot load %s; build Archer against its LLVM, with "
                             "-DARCHER_LLVM_ROOTS",
                             plugin);
  else if (version < PLUGIN_OLDEST_LLVM || version > PLUGIN_NEWEST_LLVM)
    *why_not = string_format("it is made for clang %d to %d, and this is %ld", PLUGIN_OLDEST_LLVM,
                             PLUGIN_NEWEST_LLVM, version);
  else
    *why_not = string_format("install llvm-%ld-dev and g++, and build Archer again", version);
  return NULL;
}
