// Which regions and loops ran and were checked, for the run record. Each thread keeps counts of its
// own, so threads never meet here. The record's writer reads them from any thread, at any time.
#include "model/feature.h"

// A loop, or a region at one team size and level.
struct construct {
  struct table_entry entry; // its key is the site
  struct construct *older;
  const struct module *module; // NULL where the runtime gave no address in the program
  unsigned team_size, level;   // 0 for a loop
  unsigned requested_size;     // the largest, of a region
  bool league;
  uint64_t runs;
  uint64_t checked, paused;    // runs of a region
  uint64_t shared, iterations; // runs of a loop in which two threads got work, and its most
};

struct counts {
  struct construct *_Atomic newest;
  struct table constructs;
  struct pool pool;
};

// A primary thread's run of a region, until one of its stretches is checked.
struct unchecked_run {
  struct construct *region;
  bool paused;
};

STATE(thread, struct counts, counts_of);
STATE(member, struct unchecked_run, unchecked_run_of);
static atomic_bool any_concurrent;

// `region` is NULL for a loop.
static struct construct *construct_at(struct counts *counts, const void *site,
                                      const struct team *region, unsigned team_size) {
  bool league = region && region->kind == TEAM_LEAGUE;
  unsigned level = region ? region->level : 0;
  uintptr_t subkey = (uintptr_t)level << 33 | (uintptr_t)team_size << 1 | league;
  struct construct *construct = table_find(&counts->constructs, (uintptr_t)site, subkey);
  if (construct)
    return construct;
  construct = pool_get(&counts->pool, sizeof *construct);
  construct->module = module_of(site);
  construct->team_size = team_size;
  construct->level = level;
  construct->league = league;
  construct->older = counts->newest;
  table_insert(&counts->constructs, &construct->entry, (uintptr_t)site, subkey);
  counts->newest = construct;
  return construct;
}

ON(stretch_begin, struct thread *thread, struct member *member, const void *site) {
  const struct team *team = member->team;
  if (member->index || (team->kind != TEAM_PARALLEL && team->kind != TEAM_LEAGUE))
    return;
  struct counts *counts = counts_of(thread);
  struct unchecked_run *run = unchecked_run_of(member);
  if (member->barriers == 0) {
    run->region = construct_at(counts, team->site, team, member->team_size);
    run->region->runs++;
    if (team->requested_size > run->region->requested_size)
      run->region->requested_size = team->requested_size;
    run->region->paused += run->paused = thread->paused;
  }
  if (!run->region || member->unchecked || thread->paused)
    return;
  run->region->paused -= run->paused;
  run->region->checked++;
  run->region = NULL;
  thread->counts[COUNT_CONCURRENT] += member->team_size > 1;
  if (member->team_size > 1 && !any_concurrent && !atomic_exchange(&any_concurrent, true))
    record_save();
}

// A member that ran some but not all of the iterations knows that the loop was shared. Of a static
// loop, the runtime reports only the first chunk, which is enough to tell.
ON(work_end, struct thread *thread, struct member *member) {
  uint64_t own = member->work.dispatched;
  bool is_in_checked_team = member->team_size > 1 && !thread->ignoring && own;
  bool is_serial = member->team->kind == TEAM_ROOT;
  if (member->work.kind != ompt_work_loop || !member->work.count ||
      !(is_in_checked_team || is_serial))
    return;
  // The workers of gcc's combined constructs are given no site for the loop.
  const void *site = member->work.site ? member->work.site : member->team->site;
  struct construct *loop = construct_at(counts_of(thread), site, NULL, 0);
  loop->shared += !is_serial && own < member->work.count;
  loop->runs += !is_serial;
  if (member->work.count > loop->iterations)
    loop->iterations = member->work.count;
  member->work.dispatched = 0;
}

// The child's run record counts the child's work alone.
ON(fork_child, void) {
  any_concurrent = false;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    for (struct construct *each = counts_of(thread)->newest; each; each = each->older)
      each->runs = each->checked = each->paused = each->shared = each->iterations = 0;
  }
}

static void write_construct(FILE *file, const struct construct *construct) {
  uint64_t checked = construct->checked, paused = construct->paused, runs = construct->runs;
  if (!runs && !construct->iterations)
    return;
  bool is_region = construct->level;
  fputs(is_region ? "region" : "loop", file);
  record_place(file, construct->module, (const void *)construct->entry.key);
  if (is_region)
    fprintf(file, " %s %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %u %u\n",
            construct->league ? "teams" : "parallel", construct->team_size, runs, checked, paused,
            construct->level, construct->requested_size);
  else
    fprintf(file, " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", runs, construct->shared,
            construct->iterations);
}

static void write_counts(FILE *file) {
  unsigned largest_team = 0;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    for (const struct construct *each = counts_of(thread)->newest; each; each = each->older)
      largest_team = each->team_size > largest_team ? each->team_size : largest_team;
  // The first team's workers may not have started yet.
  uint64_t threads = threads_total(COUNT_THREADS);
  fprintf(file, "count threads %" PRIu64 "\n", threads > largest_team ? threads : largest_team);
  fprintf(file, "count concurrent %" PRIu64 "\n", threads_total(COUNT_CONCURRENT));
  fprintf(file, "count largest-team %u\n", largest_team);
  fprintf(file, "count tasks %" PRIu64 "\n", threads_total(COUNT_TASKS));
  fprintf(file, "count locks %" PRIu64 "\n", threads_total(COUNT_LOCKS));
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    for (const struct construct *each = counts_of(thread)->newest; each; each = each->older)
      write_construct(file, each);
}

RECORD_WRITER(write_counts);
