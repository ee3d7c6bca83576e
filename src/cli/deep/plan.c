// Chooses the later runs of a deep check from what the first one saw.
#include "deep/deep.h"

// The sanitizer tells 256 threads apart. With this many, neighbouring iterations of most small loops
// land on different threads. Prime sizes do not cut a loop along its blocks of 2, 4 or 8 iterations.
enum { USUAL = 0, HUGE_TEAM = 191, LARGE_TEAM = 17, MOST_LEVELS = 3, MOST_LIGHT_REGIONS = 300 };
static const double longest_light_seconds = 2;

// The most telling come first, since --runs and --budget cut the list short. Atomics give a
// reduction no ordering that could hide a race; the other methods reach other code. No schedule is
// guided, since with that one libomp 19 aborts in the child of a fork.
static const struct step {
  long threads;
  bool tasking, steer;
  long teams;
  const char *reduction, *schedule;
} steps[] = {
    {USUAL, true, false, 2, "atomic", "static,1"}, {USUAL, false, true, 1, NULL, "dynamic,1"},
    {3, false, true, 3, "atomic", NULL},           {HUGE_TEAM, false, false, 1, "atomic", NULL},
    {8, true, true, 4, "atomic", "static,1"},      {2, true, true, 2, "critical", NULL},
    {5, true, true, 8, "tree", "dynamic,3"},
};

struct plan plan_make(const struct result *result, double seconds, long fixed_threads) {
  struct plan plan = {.threads_fixed = fixed_threads,
                      .usual_threads = fixed_threads ? fixed_threads : environment_team_size()};
  long regions = 0, processes = 0;
  bool has_schedule = false;
  LIST_EACH (process, result->runs.items[0].processes) {
    if (!process->instrumented || process_was_unguided(process))
      continue;
    processes++;
    has_schedule = has_schedule || process->tasks || !process->finished;
    regions += process->concurrent;
    plan.tasking = plan.tasking || process->tasks || process->threads > process->largest_team;
  }
  LIST_EACH (region, result->regions) {
    has_schedule = has_schedule || region->count;
    plan.leagues = plan.leagues || (region->count && string_is(region->kind, "teams"));
    if (region->instrumented && region->team_size == 1 && region->level > plan.levels &&
        region->level <= MOST_LEVELS)
      plan.levels = region->level;
  }
  plan.worthwhile = processes > 0 && has_schedule;
  plan.light = seconds < longest_light_seconds && regions <= MOST_LIGHT_REGIONS && processes == 1;
  return plan;
}

static long threads_for(const struct plan *plan, const struct step *step, long lap) {
  if (plan->threads_fixed || (step->threads == USUAL && !lap))
    return plan->usual_threads > 1 || plan->threads_fixed ? plan->usual_threads : 2;
  if (step->threads == HUGE_TEAM)
    return (plan->light ? HUGE_TEAM : LARGE_TEAM) - lap % 8;
  long threads = (step->threads == USUAL ? 3 : step->threads) + lap % 8;
  return threads == plan->usual_threads ? threads + 2 : threads;
}

long plan_vary(const struct plan *plan, long number, struct launch *launch) {
  const long count = COUNT_OF(steps);
  const struct step *step = &steps[number % count];
  long threads = launch->threads = threads_for(plan, step, number / count);
  string_list *settings = &launch->environment;
  if (step->reduction)
    WORDS_ADD(settings, string_format("KMP_FORCE_REDUCTION=%s", step->reduction));
  if (step->schedule)
    WORDS_ADD(settings, string_format("OMP_SCHEDULE=%s", step->schedule));
  // Inner teams of two are enough to show a race. Recursion gets one more level on every other run.
  if (plan->levels > 1 && !plan->leagues && threads <= LARGE_TEAM && step->threads != HUGE_TEAM) {
    launch->threads = 0;
    WORDS_ADD(settings, string_format("OMP_NUM_THREADS=%ld,2", threads),
              string_format("OMP_MAX_ACTIVE_LEVELS=%ld", plan->levels + number % 2));
  }
  // libomp otherwise keeps all teams together to one thread per core.
  if (plan->leagues)
    WORDS_ADD(settings, string_format("KMP_TEAMS_THREAD_LIMIT=%d", HUGE_TEAM),
              string_format("OMP_NUM_TEAMS=%ld", step->teams),
              string_format("OMP_TEAMS_THREAD_LIMIT=%ld", threads));

  // Seeds count up from 1, as successive ones deal sections differently.
  long seed = 0;
  for (long earlier = 0; earlier <= number; earlier++)
    seed += steps[earlier % count].steer;
  const char *tasking = step->tasking && plan->tasking ? "tasking=1" : NULL;
  const char *ours =
      string_join(tasking, ",", step->steer ? string_format("steer=%ld", seed) : NULL);
  const char *all = string_join(getenv("ARCHER_OPTIONS"), ",", ours);
  if (*all)
    WORDS_ADD(settings, string_format("ARCHER_OPTIONS=%s", all));
  return threads;
}
