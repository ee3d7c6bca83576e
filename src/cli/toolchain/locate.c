#include "toolchain/compiler.h"
#include "toolchain/flags.h"

#include <dlfcn.h>
#include <link.h>

enum { OLDEST_LLVM = 10, NEWEST_LLVM = 40 };

const char *locate_self(void) {
  const char *self = path_read_link("/proc/self/exe");
  return self ? self : program_invocation_name;
}

const char *locate_own_file(const char *name) {
  const char *folder = path_folder(locate_self()), *beside = path_resolve(path_join(folder, name));
  return beside ? beside
                : path_resolve(string_format("%s/" ARCHER_BIN_TO_LIB "/archer/%s", folder, name));
}

const char *locate_plugin(long version) {
  return locate_own_file(string_format("plugin-%ld.so", version));
}

const char *locate_library(void) {
  return locate_own_file("libarcher.so");
}

static const char *loader_path_of(const char *name) {
  struct link_map *map;
  // Left loaded: libomp registers exit handlers.
  void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL);
  return library && dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? string_keep(map->l_name) : NULL;
}

const char *locate_own_libomp(long version) {
  return locate_own_file(string_format("libomp-%ld/libomp.so.5", version));
}

const char *locate_libomp(void) {
  const char *chosen = getenv("ARCHER_LIBOMP"), *found = NULL;
  if (chosen)
    return path_is_file(chosen) ? path_resolve(chosen) : NULL;
  // Ours is there because the system's is too old for the clang in use.
  for (int version = PLUGIN_NEWEST_LLVM; !found && version >= PLUGIN_OLDEST_LLVM; version--)
    found = locate_own_libomp(version);
  found = found ? found : loader_path_of("libomp.so");
  found = found ? found : loader_path_of("libomp.so.5");
  for (int version = NEWEST_LLVM; !found && version >= OLDEST_LLVM; version--)
    found = path_resolve(string_format("/usr/lib/llvm-%d/lib/libomp.so.5", version));
  return found;
}

void locate_versions(string_list *found, const char *name) {
  if (path_find_program(name))
    *LIST_ADD(*found) = path_find_program(name);
  for (int version = NEWEST_LLVM; version >= OLDEST_LLVM; version--) {
    const char *path = path_find_program(string_format("%s-%d", name, version));
    if (path)
      *LIST_ADD(*found) = path;
  }
}

const char *locate_symbolizer(void) {
  // A newer one reads all that an older one does, and the plain name is often the oldest.
  SCOPED string_list found = {0};
  locate_versions(&found, "llvm-symbolizer");
  const char *path = found.count ? found.items[0] : NULL;
  if (found.count > 1 && string_is(path_name(path), "llvm-symbolizer") &&
      string_after(path_resolve(path), "/usr/lib/llvm-"))
    path = found.items[1];
  return path;
}
