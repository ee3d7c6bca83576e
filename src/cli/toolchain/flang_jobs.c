#include "toolchain/build.h"

bool jobs_ask(struct jobs *jobs, string_list command) {
  *jobs = (struct jobs){0};
  const char *at;
  bool accepted = capture_run(command, WORDS("-###"), &at) == 0;
  struct text banner = {0}, diagnostics = {0};
  while (*at) {
    if (string_after(at, " \"")) {
      at = words_read_line(LIST_ADD(jobs->steps), at);
      continue;
    }
    const char *line = string_slice(at, strcspn(at, "\n") + 1);
    bool is_diagnostic = string_has_any(line, STRING_ARRAY("error: ", "warning: ", "note: "));
    text_add(is_diagnostic ? &diagnostics : &banner, line);
    at += strlen(line);
  }
  jobs->banner = text_finish(&banner);
  jobs->diagnostics = text_finish(&diagnostics);
  return accepted;
}

void jobs_free(struct jobs *jobs) {
  LIST_EACH (step, jobs->steps)
    LIST_FREE(*step);
  LIST_FREE(jobs->steps);
}
