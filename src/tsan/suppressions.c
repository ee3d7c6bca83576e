#include "tsan/tsan.h"

#include "abi/suppression.h"
#include "base/base.h"

bool tsan_suppresses(const char *type, const char *const *names, size_t count) {
  char path[PATH_MAX];
  int file = tsan_option("suppressions", path, sizeof path) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
  if (file < 0)
    return false;
  off_t size = lseek(file, 0, SEEK_END);
  char *text = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  close(file);
  if (text == MAP_FAILED)
    return false;
  bool found = false;
  for (const char *at = text; at < text + size;) {
    struct suppression_line line = suppression_take_line(&at, text + size);
    size_t length = (size_t)(line.type.end - line.type.start);
    bool has_type = length == strlen(type) && memcmp(line.type.start, type, length) == 0;
    for (size_t i = 0; has_type && i < count; i++)
      found |= suppression_matches(line.pattern, names[i]);
  }
  munmap(text, size);
  return found;
}
