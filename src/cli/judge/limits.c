// Gathers all that weakened the runs of a result, for the summary to name.
#include "judge/judge.h"

enum { MOST_NAMED_LOOPS = 5 };

// Those that no launched run has judged as a whole job.
static const char *name_missing_ranks(run_list runs) {
  SCOPED job_rank_list present = {0};
  LIST_EACH (run, runs) {
    if (run->rank >= 0)
      *LIST_ADD(present) = (struct job_rank){run->job_size, run->rank};
    LIST_EACH (process, run->processes)
      if (!run->ending && process->rank >= 0)
        *LIST_ADD(present) = (struct job_rank){process->job_size, process->rank};
    LIST_EACH (started, run->started_ranks)
      if (!run->ending)
        *LIST_ADD(present) = *started;
  }
  return ranks_name_missing(present);
}

const char *limits_name_place(const struct place *place, long count, const char *noun) {
  const char *amount = string_counted(count, noun);
  return place->line
             ? string_format("%s:%ld with %s", path_name(place->file), place->line, amount)
             : string_format("%s+0x%lx with %s", path_name(place->module), place->offset, amount);
}

static const char *describe_unshared_loops(region_list loops) {
  string_list names = {0};
  LIST_EACH (loop, loops)
    *LIST_ADD(names) = limits_name_place(&loop->place, loop->iterations, "iteration");
  return string_format("one thread got all the work of %s (%s), so no race could show there: use "
                       "a larger input, with more than one chunk",
                       string_counted((long)loops.count, "loop"),
                       names_finish(&names, MOST_NAMED_LOOPS));
}

static const char *describe_nested_regions(const struct coverage *coverage) {
  long count = 0, deepest = 0;
  LIST_EACH (site, coverage->sites)
    if (site->state == REGION_ONE_THREAD && site->regions->level > 1) {
      count++;
      deepest = site->regions->level > deepest ? site->regions->level : deepest;
    }
  return count ? string_format(
                     "%s ran on one thread: --deep or OMP_MAX_ACTIVE_LEVELS=%ld turns nesting on",
                     string_counted(count, "nested region"), deepest)
               : NULL;
}

limit_list limits_gather(run_list runs, const struct coverage *coverage, bool is_one_node,
                         struct verdict *verdict) {
  limit_list limits = {0};
  bool is_deep = false;
  LIST_EACH (run, runs) {
    is_deep = is_deep || run->varied;
    limits_add_all(&limits, run->limits);
    // Older results have only these.
    LIST_EACH (process, run->processes)
      LIST_EACH (text, process->limits)
        limit_add(&limits, limit_named(*text), *text);
  }
  if (coverage->unshared_loops.count)
    limit_add(&limits, LIMIT_UNSHARED_LOOP, describe_unshared_loops(coverage->unshared_loops));
  const char *nested = is_deep ? NULL : describe_nested_regions(coverage);
  if (nested)
    limit_add(&limits, LIMIT_NESTING, nested);
  const char *missing = name_missing_ranks(runs);
  if (missing && is_one_node) {
    verdict->is_partial = true;
    limit_add(
        &limits, LIMIT_OTHER_NODES,
        string_format("this report lacks %s, which --out and `archer report` would add", missing));
  } else if (missing) {
    limit_add(&limits, LIMIT_MISSING_RANKS, string_format("there is no result for %s", missing));
    verdict_add_lack(verdict, "not checked", limits.items[limits.count - 1].text);
  }
  return limits;
}
