#include "deep/deep.h"
#include "abi/launchers.h"

enum { DEFAULT_RUNS = 8 };

// A program may count on its usual team size, and then never end with another.
static const double least_patience_seconds = 10, patience_factor = 20;

struct search {
  struct launch usual;
  struct pipeline *pipeline;
  struct plan plan;
  long runs;
  bool varied_team_size;
  double first_seconds, deadline;
};

static const char *repeat_command(const struct launch *launch) {
  struct text line = {0};
  const char *chosen = getenv("OMP_NUM_THREADS");
  if (!launch->threads && chosen &&
      !LIST_FIND(setting, launch->environment, string_after(*setting, "OMP_NUM_THREADS=")))
    text_add_format(&line, "OMP_NUM_THREADS=%s ", words_quote(WORDS(chosen)));
  LIST_EACH (setting, launch->environment) {
    const char *value = strchr(*setting, '=') + 1;
    text_add_format(&line, "%.*s%s ", (int)(value - *setting), *setting, words_quote(WORDS(value)));
  }
  text_add_format(&line, "%s run%s%s -- %s", words_quote(WORDS(program_invocation_name)),
                  launch->sample ? " --sample" : "",
                  launch->threads ? string_format(" --threads %ld", launch->threads) : "",
                  words_quote(launch->command));
  const char *input = path_resolve("/proc/self/fd/0");
  if (input && path_is_file(input))
    text_add_format(&line, " < %s", words_quote(WORDS(input)));
  return text_finish(&line);
}

static void show_progress(const char *text) {
  if (isatty(STDERR_FILENO) && !string_is(getenv("TERM"), "dumb")) {
    fprintf(stderr, "\r\033[K%s", text);
    fflush(stderr);
  }
}

static const char *for_the_files(const char *obstacle) {
  return obstacle ? string_format("%s, so the program's files could not be kept as one run leaves "
                                  "them; --no-restore lets later runs change them",
                                  obstacle)
                  : NULL;
}

// Gives why the search must end here, or NULL.
static const char *run_varied(struct search *search, long number) {
  struct result *result = &search->pipeline->result;
  double left = search->deadline - supervise_now();
  if (left < search->first_seconds)
    return "the budget was used up";
  const char *cause = for_the_files(keeper_rewind());
  if (cause)
    return cause;
  struct launch launch = search->usual;
  launch.folder = path_join(launch.folder, string_format("varied-%ld", number));
  if (!path_make_folders(launch.folder))
    return string_format("%s cannot be made: %m", launch.folder);
  launch.profile = false; // Steering would distort it.
  if (!launch.timeout)
    launch.timeout = least_patience_seconds + patience_factor * search->first_seconds;
  launch.timeout = left < launch.timeout ? left : launch.timeout;
  long threads = plan_vary(&search->plan, number - 2, &launch);
  input_replay(&launch);
  show_progress(string_format("archer: run %ld of %ld, with %s", number, search->runs,
                              string_counted(threads, "thread")));
  int interrupt = pipeline_run(search->pipeline, launch);
  struct run *run = &result->runs.items[result->runs.count - 1];
  run->varied = true;
  run->repeat = repeat_command(&launch);
  LIST_FREE(launch.environment);
  LIST_FREE(launch.discarded);
  search->varied_team_size |=
      threads != search->plan.usual_threads && run->status == result->runs.items->status;
  if (interrupt)
    cause = "it was interrupted";
  else if (launch.timeout == left && string_is(run->ending, ENDING_TIMEOUT))
    cause = "the budget was used up";
  else
    cause = for_the_files(keeper_obstacle());
  if (!cause)
    outcome_note_trouble(result);
  outcome_add_crashes(search->pipeline, threads);
  return cause;
}

// What is known from the command line alone, or NULL.
static const char *obstacle_to_restoring(string_list command) {
  if (job_rank() >= 0)
    return "the job's other tasks may use the same files meanwhile";
  if (program_is_launcher(command.items[0]) && launcher_number("SLURM_JOB_NUM_NODES") > 1)
    return "the job has several nodes";
  LIST_EACH (word, command) {
    const char *path = strchr(*word, '=') ? strchr(*word, '=') + 1 : *word;
    if (!string_after(path, "/dev/std") && S_ISFIFO(path_mode(path)))
      return string_format("%s is a pipe, which serves only once", path);
  }
  return NULL;
}

static const char *obstacle_after_first(struct search *search, int interrupt) {
  const struct run *first = search->pipeline->result.runs.items;
  if (!input_stop_recording())
    return "standard input could not be kept";
  if (interrupt)
    return "it was interrupted";
  // This comes first, since being watched may be why the run failed.
  const char *obstacle = keeper_obstacle();
  if (obstacle)
    return for_the_files(obstacle);
  if (string_is(first->ending, ENDING_TIMEOUT))
    return "that run timed out";
  if (string_is(first->ending, ENDING_DEADLOCK))
    return "that run deadlocked";
  if (first->crashes.count)
    return "that run crashed";
  return search->plan.worthwhile ? NULL : "no process could be checked with another schedule";
}

void deep_run(struct launch first, struct pipeline *pipeline) {
  struct result *result = &pipeline->result;
  double start = supervise_now();
  first.before_exec = keeper_enter;
  struct search search = {.usual = first,
                          .pipeline = pipeline,
                          .runs = options.runs ? options.runs : DEFAULT_RUNS,
                          .deadline = options.budget ? start + options.budget : INFINITY};
  // SIMD lanes do not depend on the schedule, and a program may have no team for later runs to vary.
  first.environment = WORDS(string_join("ARCHER_OPTIONS=simd=1", ",", getenv("ARCHER_OPTIONS")));
  bool wants_restoring = search.runs > 1 && !options.no_restore;
  const char *obstacle = wants_restoring ? obstacle_to_restoring(first.command) : NULL;
  const struct input *input = input_prepare(first.folder);
  if (wants_restoring && !obstacle)
    keeper_start(first.folder, input);
  input_record(&first);
  int interrupt = pipeline_run(pipeline, first);
  result->runs.items[0].repeat = repeat_command(&first);
  search.first_seconds = supervise_now() - start;
  search.plan = plan_make(result, search.first_seconds, first.threads);

  size_t first_regions = result->regions.count;
  const char *cause = obstacle_after_first(&search, interrupt);
  cause = cause ? cause : for_the_files(obstacle);
  while (!cause && (long)result->runs.count < search.runs)
    cause = run_varied(&search, (long)result->runs.count + 1);
  if (result->runs.count > 1)
    show_progress("");
  if (cause && search.runs > 1 && !string_is(result->runs.items[0].ending, ENDING_NOT_STARTED)) {
    notes_add(&result->notes, string_format("the deep check ended in run %zu of %ld: %s",
                                            result->runs.count, search.runs, cause));
    limit_add(&result->runs.items->limits, LIMIT_VARIED_RUN, "the deep check ended early");
  }
  if (search.varied_team_size)
    outcome_note_fixed_teams(result, first_regions);
  input_finish();
  if (!keeper_finish() && !result->runs.items->unchecked)
    result->runs.items->unchecked = "the program's files could not be put back; see above";
}
