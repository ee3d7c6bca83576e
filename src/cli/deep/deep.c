#include "deep/deep.h"

#include "base/path.h"
#include "base/string.h"
#include "deep/input.h"
#include "deep/plan.h"
#include "judge/verdict.h"
#include "launch/environment.h"
#include "launch/supervise.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_RUNS = 8 };

// A program may count on its usual team size, and then never end with another.
static const double least_patience_seconds = 10, patience_factor = 20;

struct search {
  const struct launch *first;
  struct pipeline *pipeline;
  struct input input;
  struct plan plan;
  long runs;
  double first_seconds, deadline;
};

static void add_setting(struct text *line, const char *setting) {
  size_t name_length = strcspn(setting, "=") + 1;
  struct text value = {0};
  text_add_shell_word(&value, setting + name_length);
  text_add_item(line, " ", string_slice(setting, name_length));
  text_add(line, text_finish(&value));
}

static const char *repeat_command(const struct launch *launch) {
  struct text line = {0};
  const char *chosen = getenv("OMP_NUM_THREADS");
  LIST_EACH (setting, launch->environment)
    chosen = string_after(*setting, "OMP_NUM_THREADS=") ? NULL : chosen;
  if (!launch->threads && chosen)
    add_setting(&line, string_format("OMP_NUM_THREADS=%s", chosen));
  LIST_EACH (setting, launch->environment)
    add_setting(&line, *setting);
  text_add_shell_word(&line, program_invocation_name);
  text_add(&line, launch->sample ? " run --sample" : " run");
  text_add(&line, launch->threads ? string_format(" --threads %ld --", launch->threads) : " --");
  LIST_EACH (word, launch->command)
    text_add_shell_word(&line, *word);
  const char *input = path_resolve("/proc/self/fd/0");
  if (input && path_is_file(input)) {
    text_add(&line, " <");
    text_add_shell_word(&line, input);
  }
  return text_finish(&line);
}

static void show_progress(const char *text) {
  if (isatty(STDERR_FILENO) && !string_is(getenv("TERM"), "dumb")) {
    fprintf(stderr, "\r\033[K%s", text);
    fflush(stderr);
  }
}

static struct launch varied_launch(const struct search *search, struct variation *variation,
                                   long number) {
  struct launch launch = *search->first;
  launch.folder = path_join(launch.folder, string_format("varied-%ld", number));
  launch.threads = variation->is_nested ? 0 : variation->threads;
  launch.input = input_replay(&search->input);
  launch.discard_output = true;
  launch.profile = false; // Steering would distort it.
  if (!launch.timeout)
    launch.timeout = least_patience_seconds + patience_factor * search->first_seconds;
  struct text options = {0};
  const char *own = getenv("ARCHER_OPTIONS");
  text_add(&options, own ? own : "");
  if (*variation->library_options)
    text_add_item(&options, ",", variation->library_options);
  if (options.length)
    *LIST_ADD(variation->environment) = string_format("ARCHER_OPTIONS=%s", options.data);
  text_free(&options);
  launch.environment = variation->environment;
  return launch;
}

static void note_trouble(struct run *run, long number, const char *trouble, string_list *notes) {
  notes_add(notes, string_format("only under a varied setting, in run %ld: %s; repeat it with: %s",
                                 number, trouble, run->repeat));
  limit_add(&run->limits, LIMIT_VARIED_RUN,
            string_format("in a later run of the deep check, %s", trouble));
}

// Gives why the search must end here, or NULL.
static const char *run_varied(struct search *search, long number) {
  struct result *result = &search->pipeline->result;
  double left = search->deadline - supervise_now();
  if (left < search->first_seconds)
    return "the budget was used up";
  struct variation variation = plan_variation(&search->plan, number - 2);
  struct launch launch = varied_launch(search, &variation, number);
  bool budget_limits = left < launch.timeout;
  launch.timeout = budget_limits ? left : launch.timeout;
  const char *cause = NULL;
  if (path_make_folders(launch.folder)) {
    show_progress(string_format("archer: run %ld of %ld, with %s", number, search->runs,
                                string_counted(variation.threads, "thread")));
    int interrupt = pipeline_run(search->pipeline, launch);
    struct run *run = &result->runs.items[result->runs.count - 1];
    run->varied = true;
    run->repeat = repeat_command(&launch);
    const char *trouble = verdict_trouble_of(run);
    if (interrupt)
      cause = "it was interrupted";
    else if (budget_limits && string_is(run->ending, ENDING_TIMEOUT))
      cause = "the budget was used up";
    else if (trouble && !string_is(run->ending, ENDING_DEADLOCK) &&
             !string_is(trouble, verdict_trouble_of(result->runs.items)))
      note_trouble(run, number, trouble, &result->notes);
  } else {
    cause = string_format("%s cannot be made: %s", launch.folder, strerror(errno));
  }
  LIST_FREE(variation.environment);
  return cause;
}

static const char *obstacle_after_first(struct search *search, int interrupt) {
  const struct run *first = search->pipeline->result.runs.items;
  if (!input_stop_recording(&search->input))
    return "standard input could not be kept";
  if (interrupt)
    return "it was interrupted";
  if (string_is(first->ending, ENDING_TIMEOUT))
    return "that run timed out";
  if (string_is(first->ending, ENDING_DEADLOCK))
    return "that run deadlocked";
  if (first->crashes.count)
    return "that run crashed";
  return search->plan.worthwhile ? NULL : "no process could be checked with another schedule";
}

bool deep_run(const struct launch *first, const struct options *options,
              struct pipeline *pipeline) {
  struct result *result = &pipeline->result;
  double start = supervise_now();
  struct search search = {.first = first,
                          .pipeline = pipeline,
                          .runs = options->runs ? options->runs : DEFAULT_RUNS,
                          .deadline = options->budget ? start + options->budget : INFINITY};
  // SIMD lanes do not depend on the schedule, and a program may have no team for later runs to vary.
  const char *own = getenv("ARCHER_OPTIONS");
  const char *setting = string_format("ARCHER_OPTIONS=simd=1%s%s", own ? "," : "", own ? own : "");
  struct launch with_lanes = *first;
  with_lanes.environment = (string_list){&setting, 1};
  const char *repeat = repeat_command(&with_lanes);
  if (!input_record(&search.input, first->folder))
    return false;
  int interrupt = pipeline_run(pipeline, with_lanes);
  result->runs.items[0].repeat = repeat;
  search.first_seconds = supervise_now() - start;
  search.plan = plan_make(result, search.first_seconds, first->threads);

  const char *cause = obstacle_after_first(&search, interrupt);
  while (!cause && (long)result->runs.count < search.runs)
    cause = run_varied(&search, (long)result->runs.count + 1);
  if (result->runs.count > 1)
    show_progress("");
  if (cause && search.runs > 1 && !string_is(result->runs.items[0].ending, ENDING_NOT_STARTED)) {
    notes_add(&result->notes, string_format("the deep check ended in run %zu of %ld: %s",
                                            result->runs.count, search.runs, cause));
    limit_add(&result->runs.items->limits, LIMIT_VARIED_RUN, "the deep check ended early");
  }
  if (search.input.copy)
    unlink(search.input.copy);
  return true;
}
