#include "publish.h"
#include "explain/explain.h"
#include "report/report.h"

typedef void format_writer(FILE *stream, const struct view *view);

struct publication publication;
static struct baseline baseline;

static const struct format {
  const char *const *path;
  format_writer *write;
} formats[] = {
    {&options.json, json_write_result},    {&options.sarif, sarif_write},
    {&options.new_sarif, sarif_write_new}, {&options.html, html_write},
    {&options.fixes, patch_write},         {&options.new_baseline, json_write_baseline},
};

static void check_output(const char *path, struct table *targets) {
  if (!output_file_is_writable(path))
    message_exit_usage("cannot write %s: %m", path);
  const char *victim = overwrite_victim(path);
  if (victim)
    message_exit_usage("will not write a report to %s: that would replace %s", path, victim);
  if (!table_mark(targets, STRING_KEY(output_file_target(path))) && !string_is(path, "/dev/null"))
    message_exit_usage("two reports cannot both go to %s", path);
}

// Whole results go to `results`, to be merged. False after a message.
static bool read_baseline(struct pipeline *results, const char *path) {
  FILE *stream = fopen(path, "re");
  if (!stream)
    return message_print("cannot read the baseline %s: %m; --write-baseline writes one", path);
  json_auto_t *document = json_document_read(stream, path);
  fclose(stream);
  if (json_object_get(document, json_baseline_format.version_member))
    return baseline_add_saved(&baseline, document, path);
  return document && saved_result_add(results, document, path);
}

static void read_baselines(void) {
  struct pipeline results = {.groups.strict = true};
  LIST_EACH (path, options.baselines)
    if (!read_baseline(&results, *path))
      exit(STATUS_USAGE);
  pipeline_list_findings(&results);
  baseline_add(&baseline, baseline_entries_of(&results.result));
  pipeline_clear(&results);
}

void publish_prepare(void) {
  publication.pipeline.groups =
      (struct groups){.suppressions = &publication.suppressions, .strict = options.strict};
  if (options.source_root) {
    if (!path_is_folder(options.source_root))
      message_exit_usage("the source root %s is not a folder", options.source_root);
    source_set_root(path_resolve(options.source_root));
  }
  LIST_EACH (path, options.suppressions)
    if (!suppressions_read(&publication.suppressions, *path))
      exit(STATUS_USAGE);
  read_baselines();
  SCOPED struct table targets = {0};
  ARRAY_EACH (format, formats)
    if (*format->path)
      check_output(*format->path, &targets);
}

static bool write_file(const char *path, format_writer *write, const struct view *view) {
  struct output_file file;
  if (!path)
    return true;
  if (output_file_open(&file, path)) {
    write(file.stream, view);
    if (output_file_commit(&file))
      return true;
  }
  return message_print("cannot write %s: %m", path);
}

static struct view judge(void) {
  struct result *result = &publication.pipeline.result;
  // A reader that stops early, such as head, must not change the exit status.
  signal(SIGPIPE, SIG_IGN);
  signal(SIGXFSZ, SIG_IGN);
  finding_list findings = pipeline_list_findings(&publication.pipeline);
  explain_findings(&result->findings);
  baseline_apply(&baseline, result);
  moved_source_note_missing(result);
  LIST_EACH (region, result->regions)
    if (region->merged && !region->external)
      notes_add(&result->notes, "the compiler gave several regions one call, so which of them ran "
                                "is unknown; building with `archer cc` or -O0 keeps them apart");
  if (options.profile && !result->profile.timers.count)
    notes_add(&result->notes, "there is no profile: it takes a run with --profile that reaches an "
                              "OpenMP construct and its exit handlers");
  struct view view = {result,
                      verdict_reach(result->runs, findings),
                      options.baselines.count > 0,
                      options.raw,
                      coverage_measure(&result->regions, &result->loops, result->runs),
                      {0}};
  view.limits = limits_gather(result->runs, &view.coverage, publication.is_one_node, &view.verdict);
  LIST_EACH (limit, view.limits)
    if (limit_row(limit_named(limit->id))->brief)
      notes_add(&result->notes, limit->text);
  coverage_require(&view.coverage, options.required_coverage, &view.verdict);
  return view;
}

static void view_free(struct view *view) {
  coverage_free(&view->coverage);
  LIST_FREE(view->limits);
}

bool publish_save(const char *path) {
  struct view view = judge();
  bool written = write_file(path, json_write_result, &view);
  view_free(&view);
  return written;
}

static bool is_file_with_contents(const char *output) {
  return output && output_file_replaces(output, output) && *path_start(output);
}

int publish_finish(FILE *terminal, const char *saved_result) {
  struct view view = judge();
  baseline_note_unseen(&baseline, &publication.pipeline.result);
  // A run that saw only part of the program would drop accepted findings from the baseline.
  bool keeps_baseline = view.verdict.is_partial && is_file_with_contents(options.new_baseline);
  if (keeps_baseline)
    message_print("the baseline %s stays as it was, since the program was not checked to its end; "
                  "remove it first to replace it all the same",
                  options.new_baseline);
  bool written = write_file(saved_result, json_write_result, &view);
  ARRAY_EACH (format, formats) {
    if (keeps_baseline && format->write == json_write_baseline)
      continue;
    written = write_file(*format->path, format->write, &view) && written;
    if (output_file_is_stdout(*format->path))
      terminal = stderr;
  }
  if (written && is_file_with_contents(options.fixes))
    notes_add(&publication.pipeline.result.notes,
              string_format("apply the patch with: %s",
                            patch_command(view.result->findings.reported, options.fixes)));
  terminal_write(terminal, &view);
  view_free(&view);
  return written || view.verdict.status ? (int)view.verdict.status : STATUS_USAGE;
}
