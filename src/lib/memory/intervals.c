// Decides in which barrier intervals threads hold their accesses, and has them compared at the end.
#include "memory/access.h"
#include "memory/parts.h"

OPTION(footprints, 1,
       "compare what threads touch between two barriers, and spare the sanitizer the rest");

// The first executions also go to TSan as far as these bytes reach, so that their races are reported
// even if the program crashes or hangs before its barrier.
enum { EARLY_EXECUTIONS = 2, EARLY_BYTES = 1 << 19 };

STATE(thread, struct footprint, footprint_of);

// The team whose members may hold, and its first interval. Written by its primary thread.
static const struct team *_Atomic holding_team;
static uint64_t first_interval;
// The program has had threads that no footprint follows, inside a region.
static atomic_bool has_had_strangers;

static bool all_accesses_come_here(void) {
  return accesses_are_all_described() && !has_had_strangers;
}

// Members that have not arrived will hand over what they hold. For the others it is too late.
static void admit_stranger(void) {
  has_had_strangers = true;
  if (footprints.withheld > footprints.compared)
    status_limit(LIMIT_LATE_THREAD);
}

static void on_thread_start(void) {
  const struct footprint *own = __archer_footprint;
  if (own && own->interval)
    admit_stranger();
  view_check_all();
}

void intervals_start(struct sanitizer_link *sanitizer, size_t units) {
  if (sanitizer)
    sanitizer->on_thread_start = on_thread_start;
  if (!footprints.sanitizer && units && option_footprints && sanitizer &&
      synchronization_start(sanitizer) && footprints_prepare_comparing())
    footprints.sanitizer = sanitizer;
  if (units && option_footprints)
    fast_path_set(FAST_PATH_FOOTPRINTS, footprints.sanitizer && all_accesses_come_here());
}

static struct footprint *adopt_footprint(struct thread *thread) {
  struct footprint *own = footprint_of(thread);
  if (!own->thread) {
    own->thread = thread;
    own->sites = pages_reserve(sizeof *own->sites);
    own->is_usable =
        own->sites && page_set_create(&own->touched, true) && page_set_create(&own->noted, false);
  }
  if (!own->is_usable)
    return NULL;
  own->state = tsan_fiber_current();
  own->history_position = history_position_of(own->state);
  own->quick_at = NEVER_QUICK;
  return __archer_footprint = own;
}

ON(parallel_begin, struct thread *thread, struct team *team) {
  bool is_outermost = team->opened_before && team->opened_before->kind == TEAM_ROOT;
  if (footprints.sanitizer && team->kind == TEAM_PARALLEL && is_outermost && !holding_team &&
      view_has_only_teams() && all_accesses_come_here())
    holding_team = team;
}

ON(parallel_end, struct thread *thread, struct team *team) {
  if (team == holding_team)
    holding_team = NULL;
}

ON(implicit_task_begin, struct thread *thread, struct member *member) {
  if (!footprints.sanitizer || member->team_size < 2)
    return;
  struct footprint *own = __archer_footprint ? __archer_footprint : adopt_footprint(thread);
  if (!holding_team)
    return;
  if (member->team != holding_team || !own || member->team_size > MOST_MEMBERS) {
    admit_stranger();
    return;
  }
  own->member = member;
  own->native_state = own->state;
  own->native_fiber = thread->fiber;
  own->sites->region_depth = own->region_depth = shadow_stack_depth(own->state);
  if (footprints.members[member->index] != own)
    footprints.members[member->index] = own;
  if (footprints.team_size != member->team_size)
    footprints.team_size = member->team_size;
}

static void begin_interval(struct footprint *own, const void *site) {
  uint64_t hash = table_hash((uintptr_t)site, (uintptr_t)own->member->team->site);
  struct habit *habit = own->habit = &own->habits[hash % HABITS];
  if (habit->key != hash >> 32)
    *habit = (struct habit){.key = hash >> 32};
  bool is_early = habit->executions < EARLY_EXECUTIONS;
  habit->executions += is_early;
  page_set_clear(&own->touched);
  sites_make_room(own->sites);
  own->interval = first_interval + (own->member->barriers + 1) * INTERVAL_STEP;
  own->until_cache = 0;
  own->early_bytes = is_early ? EARLY_BYTES : 0;
  own->has_arrived = own->has_synchronized = false;
  own->is_noting = true;
  // Holding is wasted on an interval that synchronized last time.
  own->holds = !habit->synchronizes && !habit->is_too_large && own->state == own->native_state &&
               !footprints.mpi_operations && all_accesses_come_here();
  if (!own->holds)
    footprint_count_as_passing(own);
}

ON(stretch_begin, struct thread *thread, struct member *member, const void *site) {
  struct footprint *own = __archer_footprint;
  if (own && own->member == member)
    begin_interval(own, site);
  view_update(thread);
}

static void advance(_Atomic uint64_t *latest, uint64_t interval) {
  if (atomic_load_explicit(latest, memory_order_relaxed) != interval)
    atomic_store(latest, interval);
}

// After a tree that combines the user's types, the primary thread alone follows the others.
static bool may_order_in_part(const struct member *member) {
  enum { LARGEST_TEAM_WITHOUT_TREE = 4 };
  return member->combine && member->team_size > LARGEST_TEAM_WITHOUT_TREE &&
         symbols_combiners(member->barrier_site) == COMBINERS_WITHOUT_DESTRUCTORS;
}

ON(barrier_begin, struct thread *thread, struct member *member, enum barrier_kind kind) {
  struct footprint *own = __archer_footprint;
  if (!own || own->member != member || !own->holds)
    return;
  if (own->withholds)
    advance(&footprints.withheld, own->interval);
  bool is_empty = !own->touched.page_count && !own->noted.page_count;
  if (!all_accesses_come_here() || (kind != BARRIER_CLOSING && may_order_in_part(member)) ||
      is_empty)
    footprint_stop_holding(own);
  own->has_arrived = true; // before the test, so that make_team_pass cannot miss a holder
  if (own->holds && footprints.must_pass == own->interval)
    footprint_stop_holding(own);
  if (own->holds)
    advance(&footprints.held, own->interval);
}

// The first member to leave the barrier compares, and the others wait for it.
static void compare_once(struct footprint *own) {
  for (unsigned turns = 0; footprints.compared < own->interval; spin_relax(&turns)) {
    if (footprints.lock.held || atomic_exchange(&footprints.lock.held, true))
      continue;
    if (footprints.compared < own->interval) {
      footprints_compare(own->interval);
      atomic_store_explicit(&footprints.compared, own->interval, memory_order_release);
    }
    spin_unlock(&footprints.lock);
    return;
  }
}

static void end_interval(struct footprint *own) {
  own->habit->synchronizes = own->has_synchronized;
  own->habit->is_too_large |= footprints.must_pass == own->interval;
  footprint_clear(own);
  own->has_arrived = false;
  own->interval = 0;
}

ON(barrier_end, struct thread *thread, struct member *member, bool closing) {
  struct footprint *own = __archer_footprint;
  if (!own || own->member != member || !own->interval)
    return;
  bool serves_tree = !closing && team_barrier_serves_tree(member);
  if (serves_tree && symbols_combiners(member->barrier_site) == COMBINERS_BUILT_IN) {
    own->has_arrived = false; // it orders nothing, so the interval goes on
    return;
  }
  own->is_busy = true;
  // A worker leaves the closing barrier long after the primary thread has compared.
  if (footprints.held == own->interval)
    compare_once(own);
  end_interval(own);
  own->is_busy = false;
}

ON(implicit_task_end, struct thread *thread, struct member *member) {
  struct footprint *own = __archer_footprint;
  if (own && own->member == member) {
    if (own->interval)
      end_interval(own);
    if (member->index == 0)
      first_interval += (member->barriers + 1) * INTERVAL_STEP;
    own->member = NULL;
  }
}

// The program may end inside a region.
ON(process_exit, void) {
  struct footprint *own = __archer_footprint;
  if (own && own->interval && !own->is_busy) {
    own->is_busy = true;
    compare_once(own);
  }
}

static void drop_footprint(void) {
  __archer_footprint = NULL;
  view_check_all();
}

ON(thread_end, struct thread *thread) {
  if (__archer_footprint)
    footprint_clear(__archer_footprint);
  drop_footprint();
}

ON(fork_child, void) {
  footprints.sanitizer = NULL;
  option_footprints = 0;
  holding_team = NULL;
  drop_footprint();
}
