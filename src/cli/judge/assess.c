// Decides whether one run was checked. None is without a run record that shows it.
#include "judge/judge.h"
#include "launch/launch.h"

#define SHARED_FOLDER_ADVICE "they ran on nodes that need --out with a shared folder"

static const char *name_of(const struct process *process) {
  const char *name = process->program ? path_name(process->program) : "the program";
  return process->rank < 0 ? name : string_format("%s (rank %ld)", name, process->rank);
}

// Why part of an instrumented process's work may have escaped the check, or NULL.
static const char *gap_in(const struct run *run, const struct process *process) {
  if (process_lacks_sanitizer(process))
    return NULL;
  if (process->stop_cause)
    return string_format("checking stopped in %s: %s", name_of(process),
                         process->stop_text ? process->stop_text : process->stop_cause);
  if (process->unreadable)
    return string_format("%s was removed or changed, so nothing shows that it was instrumented",
                         process->unreadable);
  if (run_cut_short(run, process))
    return string_format("%s, process %ld, did not finish: it was killed, called _exit or exec, or "
                         "is still running",
                         name_of(process), process->pid);
  return NULL;
}

// Why a process gave nothing to check, or NULL.
static const char *idleness_of(const struct process *process) {
  if (process_lacks_sanitizer(process))
    return string_format("%s is not instrumented; %s", name_of(process),
                         advice_how_to_build(process->program));
  if (!process->instrumented)
    return string_format("the parallel code of %s is not instrumented; -fsanitize=thread is needed "
                         "to compile it, not only to link it, so %s",
                         name_of(process), advice_how_to_build(process->program));
  if (!process_had_work(process))
    return string_format("nothing ran concurrently in %s: no team had two threads; see to "
                         "OMP_NUM_THREADS, OMP_THREAD_LIMIT, and num_threads and if clauses",
                         name_of(process));
  return NULL;
}

void assess_run(struct run *run, const char *unstarted) {
  bool any_checked = false;
  LIST_EACH (crash, run->crashes)
    if (!run->unchecked && !crash->signal)
      run->unchecked = string_format("the sanitizer gave up: %s", crash->description);
  LIST_EACH (process, run->processes) {
    any_checked = any_checked || process_was_checked(process);
    if (!run->unchecked)
      run->unchecked = gap_in(run, process);
    if (process->deadlocked && run->ending && !string_is(run->ending, ENDING_TIMEOUT))
      run->ending = ENDING_DEADLOCK;
  }
  LIST_EACH (limit, run->limits)
    if (!run->unchecked && limit_row(limit_named(limit->id))->severity == LIMIT_MAKES_UNCHECKED)
      run->unchecked = limit->text;
  run->idle = !any_checked && !run->unchecked;
  LIST_EACH (process, run->processes) {
    const char *idleness = gap_in(run, process) ? NULL : idleness_of(process);
    if (idleness && !any_checked && !run->unchecked)
      run->unchecked = idleness;
    else if (idleness && idleness != run->unchecked)
      limit_add(&run->limits, LIMIT_IDLE_PROCESS, idleness);
  }
  if (!any_checked && !run->unchecked)
    run->unchecked = unstarted;
}

// Why the library cannot have started, or NULL.
static const char *find_obstacle(const char *name) {
  const char *tool = getenv("OMP_TOOL");
  if (tool && *tool && strcasecmp(tool, "enabled") != 0)
    return string_format("the library never started, because OMP_TOOL is \"%s\"", tool);
  if (string_after(program_openmp_runtime(name), "libgomp") && !locate_libomp())
    return string_format("the library never started: %s runs on libgomp, and libomp was not found; "
                         "install libomp-19-dev, or set ARCHER_LIBOMP",
                         name);
  return NULL;
}

static const char *explain_missing_record(const char *name) {
  if (program_is_instrumented(name))
    return string_format("the library never started, and nothing ran concurrently: %s reached no "
                         "OpenMP construct, or was built without -fopenmp",
                         name);
  if (program_openmp_runtime(name))
    return string_format("%s is not instrumented; %s", name,
                         advice_how_to_build(path_find_program(name)));
  if (program_is_launcher(name))
    return string_format("no rank of %s left a run record: none used OpenMP with the environment "
                         "that archer set, or " SHARED_FOLDER_ADVICE,
                         name);
  return string_format("the library never started: %s is not instrumented, and no process below it "
                       "used OpenMP with the environment that archer set",
                       name);
}

// The sanitizer logs each fault and abort that it sees, so one without a log is its own doing.
static void explain_silent_death(struct run *run, const char *name, string_list *notes) {
  if (!string_is(run->ending, ENDING_SIGNAL) || run->crashes.count)
    return;
  long signal = run->status - STATUS_SIGNAL_BASE;
  if (signal == SIGABRT && tsan_options_is_true("halt_on_error")) {
    run->ending = ENDING_EXIT;
    run->status = 0;
    run->unchecked = "halt_on_error ended the program at its first report";
  } else if ((signal == SIGABRT || signal == SIGSEGV) && !run->processes.count &&
             program_is_instrumented(name)) {
    notes_add(notes, "the sanitizer itself may have failed to start; see any message above, "
                     "and run `archer doctor`");
  }
}

static void find_missing_ranks(struct run *run) {
  LIST_EACH (process, run->processes)
    if (process->rank >= 0)
      *LIST_ADD(run->started_ranks) = (struct job_rank){process->job_size, process->rank};
  // One rank's run is judged with the others'.
  const char *missing = run->rank < 0 ? ranks_name_missing(run->started_ranks) : NULL;
  if (missing)
    limit_add(&run->limits, LIMIT_MISSING_RANKS,
              string_format("nothing is known of %s: they never started, or " SHARED_FOLDER_ADVICE,
                            missing));
}

void assess_launched_run(struct run *run, const char *name, string_list *notes) {
  explain_silent_death(run, name, notes);
  find_missing_ranks(run);
  const char *obstacle = run->processes.count ? NULL : find_obstacle(name);
  if (obstacle)
    run->unchecked = obstacle;
  assess_run(run, run->processes.count ? NULL : explain_missing_record(name));
}
