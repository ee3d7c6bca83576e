#include "pipeline.h"
#include "explain/sharing/sharing.h"
#include "judge/judge.h"

// While the program runs. A user should not wait for hours to hear that the build was wrong.
static void on_record(const char *path) {
  static struct table warned;
  struct record record;
  if (!record_read(&record, path)) {
    const char *program = record.process.program;
    // A test driver may remove these before the run ends.
    record_binary(&record, program);
    LIST_EACH (module, record.modules)
      record_binary(&record, *module);
    if (process_lacks_sanitizer(&record.process) && program &&
        table_mark(&warned, STRING_KEY(program)))
      message_print("warning: %s runs unchecked, as it is not instrumented; %s", path_name(program),
                    advice_how_to_build(program));
  }
  record_free(&record);
}

// A program that reaches no construct leaves no record, but counts when runs are merged.
static void list_unreached_regions(struct regions *regions, const struct run *run,
                                   const char *name) {
  if (run->processes.count || !program_is_instrumented(name))
    return;
  const char *path = path_find_program(name);
  bool uncertain = !run->idle || !string_is(run->ending, ENDING_EXIT);
  sites_list_regions(regions, binary_open(path),
                     (struct listing){.module = path_resolve(path), .uncertain = uncertain});
}

int pipeline_run(struct pipeline *pipeline, struct launch launch) {
  struct result *result = &pipeline->result;
  struct run *run = runs_add(&result->runs);
  launch.on_record = on_record;
  int interrupt = launch_run(&launch, run);
  if (!string_is(run->ending, ENDING_NOT_STARTED)) {
    collect_folder(pipeline, launch.folder, true);
    sharing_check(pipeline);
    assess_launched_run(run, launch.command.items[0], &result->notes);
    list_unreached_regions(&result->regions, run, launch.command.items[0]);
  }
  return interrupt;
}

bool pipeline_read_stream(struct pipeline *pipeline, FILE *stream, const char *path) {
  int first = getc(stream);
  if (first != EOF)
    ungetc(first, stream);
  if (first == '{' || string_ends(path, ".json") || string_ends(path, ".sarif")) {
    json_auto_t *document = json_document_read(stream, path);
    return document && saved_result_add(pipeline, document, path);
  }
  struct run *run = runs_add(&pipeline->result.runs);
  log_read(pipeline, stream, (struct log_origin){.rank = -1});
  if (ferror(stream))
    return message_print("cannot read %s: %m", path);
  assess_run(run, string_format("%s is a log, which does not show what was checked", path));
  return true;
}

static bool read_file(struct pipeline *pipeline, const char *path) {
  if (string_ends(path, RECORD_SUFFIX)) {
    struct record record;
    const char *error = record_read(&record, path);
    record_free(&record);
    // A record without its log would pass for clean.
    return error
               ? message_print("%s", error)
               : message_print("%s is a run record; name its folder, which has the log too", path);
  }
  FILE *stream = fopen(path, "re");
  if (!stream)
    return message_print("cannot read %s: %m", path);
  bool good = pipeline_read_stream(pipeline, stream, path);
  fclose(stream);
  return good;
}

static bool is_run_folder(const char *path) {
  return path_is_folder(path) && string_after(path_name(path_resolve(path)), RUN_FOLDER_PREFIX "-");
}

// For an `archer run` that wrote no result, or a folder that ARCHER_RECORD_DIR named.
static void read_evidence(struct pipeline *pipeline, const char *folder) {
  bool launched = is_run_folder(folder);
  struct run *run = runs_add(&pipeline->result.runs);
  collect_folder(pipeline, folder, launched);
  sharing_check(pipeline);
  assess_run(run, string_format(launched ? "the run in %s did not end and left no record"
                                         : "%s has no run record",
                                folder));
}

static bool read_folder(struct pipeline *pipeline, const char *folder) {
  SCOPED string_list names = {0};
  if (!path_list(folder, &names))
    return message_print("cannot read %s: %m", folder);
  size_t earlier = pipeline->result.runs.count;
  LIST_EACH (name, names) {
    const char *path = path_join(folder, *name);
    if ((string_ends(path, ".json") || is_run_folder(path)) && !pipeline_read(pipeline, path))
      return false;
  }
  bool has_evidence =
      LIST_FIND(name, names, run_is_evidence(*name) && !string_ends(*name, ".json"));
  if (has_evidence || is_run_folder(folder))
    read_evidence(pipeline, folder);
  return pipeline->result.runs.count > earlier ||
         message_print("%s holds no results, run records or logs", folder);
}

bool pipeline_read(struct pipeline *pipeline, const char *path) {
  if (string_is(path, "-"))
    return pipeline_read_stream(pipeline, stdin, "standard input");
  if (is_run_folder(path) && path_is_file(path_join(path, RUN_RESULT_NAME)))
    return read_file(pipeline, path_join(path, RUN_RESULT_NAME));
  return path_is_folder(path) ? read_folder(pipeline, path) : read_file(pipeline, path);
}

finding_list pipeline_list_findings(struct pipeline *pipeline) {
  group_list(&pipeline->groups, &pipeline->result.findings);
  return pipeline->result.findings.reported;
}

void pipeline_clear(struct pipeline *pipeline) {
  group_free(&pipeline->groups);
  result_free(&pipeline->result);
}
