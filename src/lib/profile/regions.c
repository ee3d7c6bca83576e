/* What ran and what was checked, for the run record. Each thread counts the regions that it opens,
   so threads never meet here. The record's writer reads the counts from any thread, at any time. */
#include "base/table.h"
#include "model/feature.h"
#include "model/thread.h"
#include "record.h"
#include "status.h"

#include <inttypes.h>

/* One construct at one team size and level. */
struct region {
  struct table_entry entry; /* its key is the site */
  struct region *older;
  const struct module *module; /* NULL where the runtime gave no address in the program */
  unsigned team_size, level;
  bool league;
  uint64_t runs, checked, paused;
};

struct counts {
  uint64_t threads, concurrent, largest_team, tasks, locks;
  struct region *_Atomic newest;
  struct table regions;
  struct pool pool;
};

/* A primary thread's run of a region, until one of its stretches is checked. */
struct unchecked_run {
  struct region *region;
  bool paused;
};

static size_t in_thread, in_member;
static atomic_bool any_concurrent;

static struct counts *counts_of(const struct thread *thread) {
  return state_of(thread, in_thread);
}

static struct region *region_of(struct counts *counts, const struct team *team,
                                unsigned team_size) {
  bool league = team->kind == TEAM_LEAGUE;
  uintptr_t subkey = (uintptr_t)team->level << 33 | (uintptr_t)team_size << 1 | league;
  struct region *region = table_find(&counts->regions, (uintptr_t)team->site, subkey);
  if (region)
    return region;
  region = pool_get(&counts->pool, sizeof *region);
  if (!region)
    return NULL;
  region->module = module_of(team->site);
  region->team_size = team_size;
  region->level = team->level;
  region->league = league;
  region->older = counts->newest;
  table_insert(&counts->regions, &region->entry, (uintptr_t)team->site, subkey);
  return counts->newest = region;
}

static void on_stretch_begin(struct thread *thread, struct member *member, const void *site) {
  (void)site;
  const struct team *team = member->team;
  if (member->index || (team->kind != TEAM_PARALLEL && team->kind != TEAM_LEAGUE))
    return;
  struct counts *counts = counts_of(thread);
  struct unchecked_run *run = state_of(member, in_member);
  if (member->barriers == 0)
    run->region = region_of(counts, team, member->team_size);
  if (member->barriers == 0 && run->region) {
    run->region->runs++;
    run->region->paused += run->paused = thread->paused;
    if (member->team_size > counts->largest_team)
      counts->largest_team = member->team_size;
  }
  if (!run->region || member->unchecked || thread->paused)
    return;
  run->region->paused -= run->paused;
  run->region->checked++;
  run->region = NULL;
  counts->concurrent += member->team_size > 1;
  if (member->team_size > 1 && !any_concurrent && !atomic_exchange(&any_concurrent, true))
    record_save();
}

static void on_thread_begin(struct thread *thread) {
  counts_of(thread)->threads++;
}

static void on_task_create(struct thread *thread, struct task *task) {
  (void)task;
  counts_of(thread)->tasks++;
}

static void on_mutex_acquired(struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id,
                              const void *site) {
  (void)id, (void)site;
  counts_of(thread)->locks += kind != ompt_mutex_ordered;
}

/* The child's run record counts the child's work alone. */
static void on_fork_child(void) {
  any_concurrent = false;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    struct counts *counts = counts_of(thread);
    counts->concurrent = counts->tasks = counts->locks = 0;
    for (struct region *region = counts->newest; region; region = region->older)
      region->runs = region->checked = region->paused = 0;
  }
}

static void write_regions(FILE *file, const struct region *region) {
  for (; region; region = region->older) {
    uint64_t checked = region->checked, paused = region->paused, runs = region->runs;
    if (!runs)
      continue;
    fputs("region", file);
    record_place(file, region->module, (const void *)region->entry.key);
    fprintf(file, " %s %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %u\n",
            region->league ? "teams" : "parallel", region->team_size, runs, checked, paused,
            region->level);
  }
}

static void write_counts(FILE *file) {
  uint64_t threads = 0, concurrent = 0, largest_team = 0, tasks = 0, locks = 0;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    const struct counts *counts = counts_of(thread);
    threads += counts->threads;
    concurrent += counts->concurrent;
    tasks += counts->tasks;
    locks += counts->locks;
    if (counts->largest_team > largest_team)
      largest_team = counts->largest_team;
  }
  /* The first team's workers may not have started yet. */
  fprintf(file, "count threads %" PRIu64 "\n", threads > largest_team ? threads : largest_team);
  fprintf(file, "count concurrent %" PRIu64 "\n", concurrent);
  fprintf(file, "count largest-team %" PRIu64 "\n", largest_team);
  fprintf(file, "count tasks %" PRIu64 "\ncount locks %" PRIu64 "\n", tasks, locks);
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    write_regions(file, counts_of(thread)->newest);
}

static bool start(void) {
  in_thread = STATE_RESERVE(RECORD_THREAD, struct counts);
  in_member = STATE_RESERVE(RECORD_MEMBER, struct unchecked_run);
  return true;
}

RECORD_WRITER(write_counts);
FEATURE = {.start = start,
           .on = {
               .fork_child = on_fork_child,
               .thread_begin = on_thread_begin,
               .stretch_begin = on_stretch_begin,
               .task_create = on_task_create,
               .mutex_acquired = on_mutex_acquired,
           }};
