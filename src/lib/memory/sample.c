// sample=1. Only some executions of each barrier interval are checked, by all members or by none. An
// interval is known by its region, its team's size and the barrier before it. Code that is new is
// checked in whichever interval it runs.
#include "model/feature.h"

OPTION(sample, 0,
       "check the first runs of the code between two barriers, and ever fewer later ones");

struct stretch {
  struct table_entry entry;
  uint64_t runs;
};

struct sampler {
  uint64_t marks;
  // Of the teams whose primary thread this is.
  struct pool pool;
  struct table stretches;
};

// Written by the primary thread, for the stretch after an even and after an odd barrier.
enum choice { UNDECIDED, CHECK, SKIP };
typedef _Atomic enum choice choices[2];

STATE(thread, struct sampler, sampler_of);
STATE(team, choices, choices_of);
static _Atomic uint32_t intervals_begun;

enum { FIRST_RUNS = 4 };

// The first four, and then one between each power of two and the next. Its place in that span is
// scattered, so that no period of the program's can hide behind it.
static bool is_picked(uint64_t earlier_runs) {
  if (earlier_runs < FIRST_RUNS)
    return true;
  uint64_t span = UINT64_C(1) << (63 - __builtin_clzll(earlier_runs));
  return earlier_runs == span + table_hash(span + 1, span) % span;
}

static void choose(struct thread *thread, const struct member *member, const void *site) {
  struct sampler *sampler = sampler_of(thread);
  // Code addresses have 48 bits. Before libomp 19, the closing barrier comes here too, and has the
  // site of its region.
  uintptr_t region = (uintptr_t)member->team->site ^ (uintptr_t)member->team_size << 49 ^
                     (uintptr_t)(member->barriers > 0) << 48;
  struct stretch *stretch = table_find(&sampler->stretches, (uintptr_t)site, region);
  // Stretches with no known site would share one count, which must not thin them out.
  if (!stretch && site) {
    stretch = pool_get(&sampler->pool, sizeof *stretch);
    table_insert(&sampler->stretches, &stretch->entry, (uintptr_t)site, region);
  }
  _Atomic enum choice *choice = *choices_of(member->team);
  atomic_store_explicit(&choice[member->barriers % 2],
                        !stretch || is_picked(stretch->runs++) ? CHECK : SKIP,
                        memory_order_relaxed);
}

// The barriers of a league serve its reductions alone.
ON(barrier_begin, struct thread *thread, struct member *member, enum barrier_kind kind) {
  if (member->index == 0 && member->team->kind == TEAM_PARALLEL && kind != BARRIER_CLOSING)
    choose(thread, member, member->barrier_site);
}

ON(stretch_choose, struct thread *thread, struct member *member, const void *site) {
  enum team_kind kind = member->team->kind;
  if (kind != TEAM_PARALLEL && (kind != TEAM_LEAGUE || member->barriers))
    return;
  if (member->index == 0 && member->barriers == 0)
    choose(thread, member, site); // only now is the team's size known
  _Atomic enum choice *choice = *choices_of(member->team);
  for (unsigned turns = 0; member->barriers == 0 && *choice == UNDECIDED;)
    spin_relax(&turns);
  member->unchecked = choice[member->barriers % 2] == SKIP;
  if (member->index == 0 && member->team_size > 1) {
    intervals_begun++;
    thread->counts[COUNT_INTERVALS]++;
    thread->counts[COUNT_CHECKED_INTERVALS] += !member->unchecked && !status.paused;
  }
}

// The kernels of an interpreter share its barrier. Each is checked in its first few intervals. Marks
// take time, so every so many retire the kernel at hand, which is most likely a very busy one.
ON(mark, struct thread *thread, struct mark *mark) {
  enum { MARKS_PER_RETIREMENT = 1 << 16 };
  struct kernel *kernel = (struct kernel *)mark->known;
  struct member *member = thread_member(thread);
  if (kernel->site.kind != MARK_KERNEL)
    return;
  bool is_parallel = member && member->team_size > 1 && member->team->kind == TEAM_PARALLEL;
  uint32_t interval = intervals_begun;
  // The counts may lose an update, which only has the kernel checked once more.
  if (is_parallel && kernel->latest_interval != interval &&
      __atomic_exchange_n(&kernel->latest_interval, interval, __ATOMIC_RELAXED) != interval)
    kernel->visits++;
  mark->is_wanted =
      kernel->visits <= FIRST_RUNS && ++sampler_of(thread)->marks % MARKS_PER_RETIREMENT;
  if (mark->is_wanted && is_parallel && member->unchecked) {
    member->unchecked = false;
    ignore_update(thread);
  }
}

ON(fork_child, void) {
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    sampler_of(thread)->stretches = (struct table){0};
}

static void write_counts(FILE *file) {
  if (option_sample)
    fprintf(file, "count stretches %" PRIu64 "\ncount checked-stretches %" PRIu64 "\n",
            threads_total(COUNT_INTERVALS), threads_total(COUNT_CHECKED_INTERVALS));
}

FEATURE_IF(option_sample);

RECORD_WRITER(write_counts);
