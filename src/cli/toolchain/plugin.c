#include "toolchain/plugin.h"

#include "base/path.h"
#include "base/string.h"
#include "base/table.h"
#include "toolchain/cache.h"
#include "toolchain/capture.h"
#include "toolchain/flags.h"
#include "toolchain/locate.h"
#include "toolchain/words.h"

#include <stdlib.h>
#include <string.h>

static bool run_on_nothing(string_list compiler, const char *const *arguments,
                           const char **output) {
  string_list command = {0};
  words_add_list(&command, compiler);
  words_add_array(&command, arguments);
  WORDS_ADD(&command, "-w", "-", "-o", "-");
  bool succeeded = capture_run(command, output);
  LIST_FREE(command);
  return succeeded;
}

// A vendor's clang may have the same number as the plugin's LLVM, and yet be unable to load it.
static bool loads(string_list compiler, const char *language, const char *plugin,
                  const char *version) {
  uint64_t key = cache_digest_file(cache_digest_file(DIGEST_START, plugin), "/etc/ld.so.cache");
  LIST_EACH (word, compiler)
    key = cache_digest_file(key, *word);
  const char *cache = cache_file("plugin", digest_string(key, version)), *output;
  if (cache_read(cache))
    return true;
  const char *arguments[] = {string_format("-fpass-plugin=%s", plugin), "-S", "-x", language, NULL};
  if (!run_on_nothing(compiler, arguments, &output))
    return false;
  cache_write(cache, plugin);
  return true;
}

// The plugin knows flang by its name.
bool plugin_loads_into_flang(const char *flang, const char *plugin) {
  return string_after(path_name(flang), "flang") &&
         loads((string_list){&flang, 1}, "f95", plugin, NULL);
}

const char *plugin_for(string_list clang, const char **why_not) {
  static const char major[] = "#define __clang_major__ ";
  const char *macros;
  *why_not = "ARCHER_PLUGIN is 0";
  if (string_is(getenv("ARCHER_PLUGIN"), "0"))
    return NULL;
  *why_not = "the compiler does not say which clang it is";
  if (!run_on_nothing(clang, (const char *[]){"-dM", "-E", "-x", "c", NULL}, &macros) ||
      !string_has(macros, major))
    return NULL;
  long version = strtol(string_after(strstr(macros, major), major), NULL, 10);
  const char *plugin = locate_own_file(string_format("plugin-%ld.so", version));
  if (plugin && loads(clang, "c", plugin, macros))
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
