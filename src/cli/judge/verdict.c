// Reaches one verdict from the runs and the findings.
#include "judge/judge.h"

bool verdict_is_fault(long signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGFPE || signal == SIGILL ||
         signal == SIGABRT || signal == SIGTRAP || signal == SIGSYS;
}

static struct verdict troubled(enum outcome outcome, long status, const char *trouble) {
  return (struct verdict){.outcome = outcome, .status = status, .trouble = trouble};
}

static struct verdict signalled(long signal) {
  const char *named = string_format("signal %ld (%s)", signal, strsignal((int)signal));
  long status = STATUS_SIGNAL_BASE + signal;
  if (verdict_is_fault(signal))
    return troubled(OUTCOME_CRASHED, status, string_format("the program crashed with %s", named));
  return troubled(OUTCOME_INTERRUPTED, status,
                  string_format("the program was ended by %s before its end", named));
}

static struct verdict judge_run(const struct run *run) {
  if (string_is(run->ending, ENDING_NOT_STARTED))
    return troubled(OUTCOME_NOT_STARTED, run->status, run->unchecked);
  if (string_is(run->ending, ENDING_TIMEOUT))
    return troubled(OUTCOME_TIMEOUT, STATUS_TIMEOUT, "the program timed out and was stopped");
  if (string_is(run->ending, ENDING_DEADLOCK))
    return troubled(OUTCOME_UNCHECKED, STATUS_UNCHECKED, "the program was ended at a deadlock");
  // The sanitizer aborts after its own errors and after a fault, so its log comes before the status.
  bool sanitizer_gave_up = false;
  LIST_EACH (crash, run->crashes) {
    if (crash->signal)
      return signalled(crash->signal);
    sanitizer_gave_up = true;
  }
  if (string_is(run->ending, ENDING_SIGNAL) && !sanitizer_gave_up)
    return signalled(run->status - STATUS_SIGNAL_BASE);
  const char *failure =
      run->status ? string_format("the program exited with status %ld", run->status) : NULL;
  if (run->unchecked)
    return troubled(OUTCOME_UNCHECKED, STATUS_UNCHECKED,
                    failure && !sanitizer_gave_up
                        ? string_format("not checked: %s (%s)", run->unchecked, failure)
                        : string_format("not checked: %s", run->unchecked));
  return troubled(failure ? OUTCOME_FAILED : OUTCOME_CLEAN, run->status, failure);
}

const char *verdict_trouble_of(const struct run *run) {
  return judge_run(run).trouble;
}

// As under one `archer run`, a rank may leave all parallel work to the others.
static bool is_idle_rank(const struct run *run) {
  return run->rank >= 0 && run->idle && !run->status && !run->crashes.count &&
         string_is(run->ending, ENDING_EXIT);
}

static const char *name_unfinished_ranks(run_list runs, const char *trouble) {
  SCOPED rank_list ranks = {0};
  LIST_EACH (run, runs)
    LIST_EACH (process, run->processes)
      if (!run->varied && process->rank >= 0 && !process->finished &&
          (run->status || run_cut_short(run, process)))
        *LIST_ADD(ranks) = process->rank;
  ranks_sort(&ranks);
  if (trouble && ranks.count && (ranks.count > 1 || !string_has(trouble, ranks_name(ranks))))
    trouble = string_format("%s; %s did not finish", trouble, ranks_name(ranks));
  return trouble;
}

struct verdict verdict_reach(run_list runs, finding_list findings) {
  struct verdict verdict = troubled(OUTCOME_CLEAN, 0, NULL);
  if (!runs.count)
    verdict = troubled(OUTCOME_UNCHECKED, STATUS_UNCHECKED, "not checked: no run is on record");
  bool only_logs = true, any_rank_checked = false, any_new = false;
  LIST_EACH (run, runs)
    any_rank_checked = any_rank_checked || (run->rank >= 0 && !run->unchecked);
  LIST_EACH (run, runs) {
    only_logs = only_logs && !run->ending && !run->processes.count && !run->crashes.count;
    struct verdict own = judge_run(run);
    if (run->varied || own.outcome >= verdict.outcome || (any_rank_checked && is_idle_rank(run)))
      continue;
    verdict = own;
    if (run->rank >= 0)
      verdict.trouble = string_format("%s, in rank %ld", own.trouble, run->rank);
    else if (runs.count > 1 && run->command && !run->repeat && own.trouble)
      verdict.trouble = string_format("%s, in the run of %s", own.trouble, run->command);
  }
  verdict.trouble = name_unfinished_ranks(runs, verdict.trouble);
  verdict.is_partial = verdict.outcome < OUTCOME_FAILED;
  LIST_EACH (finding, findings) {
    if (finding_role(*finding) == ROLE_EXPLAINS_CRASH) {
      verdict.trouble =
          verdict.trouble ? string_format("%s: %s", verdict.trouble, (*finding)->title) : NULL;
      continue;
    }
    verdict.known += (*finding)->known;
    verdict.new_races += !(*finding)->known && finding_is_race(*finding);
    any_new = any_new || !(*finding)->known;
  }
  if (any_new) {
    verdict.outcome = OUTCOME_FINDINGS;
    verdict.status = STATUS_FINDING;
    // That a bare log cannot prove a program clean is beside the point once it shows a race.
    if (only_logs)
      verdict.trouble = NULL;
  }
  return verdict;
}

void verdict_add_lack(struct verdict *verdict, const char *heading, const char *lack) {
  verdict->is_partial = true;
  if (verdict->outcome >= OUTCOME_FAILED) {
    verdict->outcome = OUTCOME_UNCHECKED;
    verdict->status = STATUS_UNCHECKED;
    lack = string_format("%s: %s", heading, lack);
    verdict->trouble = verdict->trouble ? string_format("%s (%s)", lack, verdict->trouble) : lack;
  } else {
    verdict->trouble = string_join(verdict->trouble, "; ", lack);
  }
}

const char *verdict_outcome_name(enum outcome outcome) {
  static const char *const names[] = {
      [OUTCOME_FINDINGS] = "findings",       [OUTCOME_NOT_STARTED] = "not-started",
      [OUTCOME_TIMEOUT] = "timeout",         [OUTCOME_CRASHED] = "crashed",
      [OUTCOME_INTERRUPTED] = "interrupted", [OUTCOME_UNCHECKED] = "unchecked",
      [OUTCOME_FAILED] = "failed",           [OUTCOME_CLEAN] = "clean"};
  return names[outcome];
}
