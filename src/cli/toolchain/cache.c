// What probes of the compilers have shown. A probe takes longer than most compilations.
#include "toolchain/compiler.h"

const char *cache_file(string_list files, const char *circumstances) {
  SCOPED string_list all = words_join(files, WORDS("/etc/ld.so.cache"));
  uint64_t key = STRING_KEY(circumstances);
  LIST_EACH (file, all) {
    struct stat status = {0};
    stat(*file, &status);
    key = digest_number(digest_number(digest_string(key, *file), status.st_ino), status.st_ctime);
  }
  const char *folder = path_user_folder("XDG_CACHE_HOME", ".cache");
  return folder ? string_format("%s/probe-%016" PRIx64, folder, key) : "/dev/null";
}
