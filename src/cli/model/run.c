#include "model/result.h"

struct run *runs_add(run_list *runs) {
  struct run *run = LIST_ADD(*runs);
  run->rank = -1;
  return run;
}

bool run_is_log(const char *name) {
  return string_after(name, EARLY_LOG_PREFIX ".") || string_has(name, ".tsan.");
}

bool run_is_evidence(const char *name) {
  return run_is_log(name) || string_ends(name, RECORD_SUFFIX);
}

bool process_was_unguided(const struct process *process) {
  return string_is_any(process->stop_cause,
                       STRING_ARRAY("no-annotations", "disabled", "missing-callback"));
}

bool process_lacks_sanitizer(const struct process *process) {
  return string_is(process->stop_cause, "no-tsan");
}

bool process_had_work(const struct process *process) {
  return process->concurrent || (process->mpi_calls && !process->largest_team);
}

bool process_was_checked(const struct process *process) {
  return process->instrumented && process_had_work(process) && !process_lacks_sanitizer(process) &&
         !process_was_unguided(process);
}

// Only the first process's ending is seen; for any other, `_exit` looks like a kill. A worker's
// parent has seen its ending, and would have failed the run.
bool run_cut_short(const struct run *run, const struct process *process) {
  bool ending_is_known =
      run->ending && (process->pid == run->pid || (process->worker && !run->status));
  return !process->finished && !ending_is_known && (process->concurrent || process->rank >= 0);
}
