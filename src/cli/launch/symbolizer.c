// The sanitizer is given a link to this command, under the name that it insists on, as its
// symbolizer. That starts the real one and mends two faults. For a race on the main thread's stack
// the sanitizer asks about a file called "[stack]", and the complaint would land in the program's
// standard error. And it does not escape a quote in a binary's path, which costs every line number.
#include "launch/launch.h"

static const char *name_without_quotes(const char *path) {
  static struct table names;
  uint64_t key = STRING_KEY(path);
  if (!table_get(&names, key))
    table_set(&names, key, (void *)string_format("/proc/%d/fd/%d", getpid(), open(path, O_RDONLY)));
  return table_get(&names, key);
}

int symbolizer_run(string_list arguments) {
  const char *real = getenv(SYMBOLIZER_VARIABLE);
  real = words_quote(WORDS(real ? real : locate_symbolizer()));
  FILE *requests = memory_check(
      popen(string_format("exec %s %s 2>/dev/null", real, words_quote(arguments)), "w"));
  // The sanitizer must see the end of the answers if the real one dies.
  fclose(stdout);
  // A request is a line such as: CODE "PATH" 0x1f00
  SCOPED char *line = NULL;
  for (size_t capacity = 0; getline(&line, &capacity, stdin) > 0; fflush(requests)) {
    const char *first = strchr(line, '"'), *last = strrchr(line, '"');
    if (first == last || strchr(first + 1, '"') == last)
      fputs(line, requests);
    else
      fprintf(requests, "%.*s\"%s%s", (int)(first - line), line,
              name_without_quotes(string_slice(first + 1, last - first - 1)), last);
  }
  return pclose(requests) != 0;
}
