/* Whether two threads got work in each worksharing loop, for the run record. A member that ran some
   but not all of the iterations knows that it was shared, so members never meet here. */
#include "base/table.h"
#include "model/feature.h"
#include "model/thread.h"
#include "record.h"

#include <inttypes.h>

/* Written by the owning thread. The record's writer reads it from any thread, at any time. */
struct loop_count {
  struct table_entry entry; /* its key is the site */
  struct loop_count *older;
  const struct module *module;
  uint64_t runs, shared, iterations;
};

struct loop_counts {
  struct loop_count *_Atomic newest;
  struct table table;
  struct pool pool;
};

static size_t in_thread, iterations_in_member;

static void on_work_begin(struct thread *thread, struct member *member) {
  (void)thread;
  *(uint64_t *)state_of(member, iterations_in_member) = 0;
}

/* Of a static loop, the runtime reports only the first chunk. That is enough to tell. */
static void on_dispatch(struct thread *thread, struct member *member, uint64_t iterations) {
  (void)thread;
  *(uint64_t *)state_of(member, iterations_in_member) += iterations;
}

static void on_work_end(struct thread *thread, struct member *member) {
  uint64_t *own = state_of(member, iterations_in_member);
  if (member->work.kind != ompt_work_loop || member->team_size == 1 || thread->ignoring || !*own ||
      !member->work.count)
    return;
  /* The workers of gcc's combined constructs are given no site for the loop. */
  const void *site = member->work.site ? member->work.site : member->team->site;
  struct loop_counts *counts = state_of(thread, in_thread);
  struct loop_count *loop = table_find(&counts->table, (uintptr_t)site, 0);
  if (!loop) {
    loop = pool_get(&counts->pool, sizeof *loop);
    if (!loop)
      return;
    loop->module = module_of(site);
    loop->older = counts->newest;
    table_insert(&counts->table, &loop->entry, (uintptr_t)site, 0);
    counts->newest = loop;
  }
  loop->shared += *own < member->work.count;
  loop->runs++;
  if (member->work.count > loop->iterations)
    loop->iterations = member->work.count;
  *own = 0;
}

static void on_fork_child(void) {
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    *(struct loop_counts *)state_of(thread, in_thread) = (struct loop_counts){0};
}

static void write_loops(FILE *file) {
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    const struct loop_counts *counts = state_of(thread, in_thread);
    for (const struct loop_count *loop = counts->newest; loop; loop = loop->older) {
      if (!loop->runs)
        continue;
      fputs("loop", file);
      record_place(file, loop->module, (const void *)loop->entry.key);
      fprintf(file, " %" PRIu64 " %" PRIu64 " %" PRIu64 "\n", loop->runs, loop->shared,
              loop->iterations);
    }
  }
}

static bool start(void) {
  in_thread = STATE_RESERVE(RECORD_THREAD, struct loop_counts);
  iterations_in_member = STATE_RESERVE(RECORD_MEMBER, uint64_t);
  return true;
}

RECORD_WRITER(write_loops);
FEATURE = {.start = start,
           .on = {
               .fork_child = on_fork_child,
               .work_begin = on_work_begin,
               .work_end = on_work_end,
               .dispatch = on_dispatch,
           }};
