#include "base/base.h"
#include "tsan/tsan.h"

void log_plain(const char *format, ...) {
  int saved_errno = tsan_unseen_begin();
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  size_t length = vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  length = length < sizeof line ? length : sizeof line - 1;
  line[length] = '\n';
  // One write keeps the line whole among other threads' output.
  ssize_t written = write(STDERR_FILENO, line, length + 1);
  (void)written;
  tsan_unseen_end(saved_errno);
}
