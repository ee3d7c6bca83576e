// Parses any bytes as a log, writes every format, and reads the JSON back.
#include "base/string.h"
#include "pipeline.h"
#include "report/json.h"
#include "report/sarif.h"
#include "report/terminal.h"
#include "source/assignment.h"
#include "source/source.h"

#include <string.h>

static void check_json(const struct view *view) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  json_write_result(stream, view);
  fclose(stream);
  struct pipeline again = {0};
  stream = fmemopen(text, size, "r");
  if (!pipeline_read_result(&again, stream, "the fuzzer's result"))
    abort();
  if (verdict_reach(again.result.runs, pipeline_list_findings(&again)).status !=
      view->verdict.status)
    abort();
  fclose(stream);
  free(text);
  pipeline_clear(&again);
}

// Source files are foreign text too.
static void scan_as_source(const char *text) {
  directive_list directives = directives_scan(text);
  LIST_FREE(directives);
  assignment_target(text, 0);
  assignment_target(text, (long)strcspn(text, "=+") + 1);
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  static FILE *nowhere;
  if (!nowhere)
    nowhere = memory_check(fopen("/dev/null", "w"));
  if (!size || *data == '{')
    return 0;
  struct pipeline pipeline = {0};
  FILE *stream = fmemopen((void *)data, size, "r");
  pipeline_read_stream(&pipeline, stream, "the log");
  fclose(stream);
  finding_list findings = pipeline_list_findings(&pipeline);

  struct view view = {.result = &pipeline.result,
                      .verdict = verdict_reach(pipeline.result.runs, findings)};
  if (view.verdict.status == 0)
    abort();
  terminal_write(nowhere, &view);
  sarif_write(nowhere, &view);
  check_json(&view);
  scan_as_source(string_slice((const char *)data, size));

  pipeline_clear(&pipeline);
  source_forget_all();
  string_forget_all();
  return 0;
}
