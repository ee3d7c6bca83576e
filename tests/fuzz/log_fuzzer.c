// Parses any bytes as a log, writes every format, and reads the JSON back.
#include "pipeline.h"
#include "report/report.h"
#include "source/source.h"

static void check_json(const struct view *view) {
  char *text;
  size_t size;
  FILE *stream = open_memstream(&text, &size);
  json_write_result(stream, view);
  fclose(stream);
  struct pipeline again = {0};
  stream = fmemopen(text, size, "r");
  if (!pipeline_read_stream(&again, stream, "the fuzzer's result"))
    abort();
  if (verdict_reach(again.result.runs, pipeline_list_findings(&again)).status !=
      view->verdict.status)
    abort();
  fclose(stream);
  free(text);
  pipeline_clear(&again);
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

  pipeline_clear(&pipeline);
  return 0;
}
