// Two iterations of a worksharing loop that conflict are a race even if this team gave both to one
// thread, where TSan takes them to be ordered. The plugin marks those accesses whose address and
// conditions owe nothing to the thread (see its uniformity.h), and this file compares them in each
// thread's share of a loop's first executions. A conflict is then made again on two fibers, so that
// TSan reports it like any other race. Sections are the iterations of a loop too.
#include "check/check.h"
#include "memory/access.h"
#include "schedule/schedule.h"

OPTION(iterations, 1,
       "find races between iterations that one thread runs; needs the compiler plugin");

enum {
  FIRST_EXECUTIONS = 2,
  REMEMBERED = 1 << 14, // An address that collides with a later one is forgotten.
  MOST_CONFLICTS = 8,
  COST_OF_MARK = 30, // In nanoseconds, with the checks that the marked copy of a loop cannot join.
  SHARE_OF_BUDGET = 16,
};

struct past_access {
  const struct iteration_mark *known;
  const void *site;
  uint64_t iteration, chunk; // Chunks are counted through all executions, from 1.
};

struct word {
  const char *address;
  struct past_access first_read, last_write;
};

struct conflict {
  const char *address;
  size_t size;
  struct past_access earlier, later;
};

// A thread's share of one execution of a loop. Written by that thread.
struct share {
  const struct member *member; // NULL unless the share is being checked.
  const struct iteration_mark *loop;
  bool has_begun;
  uint64_t first_chunk, iteration, iterations, marks, most_marks;
  uint64_t mappings_seen, mappings_varied;
  uint64_t conflicting_iterations, last_conflicting, farthest;
  unsigned conflict_count;
};

struct state {
  struct share share;
  uint64_t chunk;
  struct word *words;
  struct conflict conflicts[MOST_CONFLICTS];
  uint64_t first_values[MAPPINGS_MOST];
  struct visits visits;
};

STATE(thread, struct state, iterations_of);

// A static schedule cuts a loop evenly if it can, and a program that knows its team may count on that.
static bool may_rely_on_even_cuts(const struct share *share) {
  const struct member *member = share->member;
  const void *site = member->team->site;
  bool chooses_size = imports_mention_at(site, "__kmpc_push_num_threads") ||
                      imports_mention_at(site, "omp_set_num_threads");
  bool asks_size =
      imports_mention_at(site, "omp_get_max_threads") || imports_mention_at(site, "omp_get_num_");
  return member->work.count % member->team_size == 0 &&
         (chooses_size || (asks_size && !share->loop->has_constant_count));
}

// Conflicts all over a share that meet no other thread's look like a partition made for this team.
static bool may_be_partitioned(const struct share *share) {
  bool is_dense = share->conflicting_iterations * 16 >= share->iterations;
  bool is_wide = share->farthest * 2 > share->iterations;
  return !share->loop->has_chunks && share->member->work.kind == ompt_work_loop && is_dense &&
         (is_wide || may_rely_on_even_cuts(share));
}

// The fibers follow all that the thread has done, and it follows them, so they race with each other.
static void make_again(struct thread *thread, const struct member *member,
                       const struct conflict *conflict) {
  const struct past_access *accesses[] = {&conflict->earlier, &conflict->later};
  void *own = tsan_fiber_current(), *fibers[2];
  struct clock before = {0}, after = {0};
  clock_release(&before, thread->fiber);
  for (int i = 0; i < 2; i++) {
    bool is_section = member->work.kind == ompt_work_sections;
    char name[40];
    int saved_errno = tsan_unseen_begin();
    snprintf(name, sizeof name, "%s %" PRIu64, is_section ? "section" : "iteration",
             accesses[i]->iteration + is_section);
    tsan_unseen_end(saved_errno);
    tsan_fiber_switch(fibers[i] = tsan_fiber_create(name));
    fiber_id id = unique_number(thread);
    clock_acquire(&before, id);
    tsan_push_frame(member->team->site);
    access_check(conflict->address, conflict->size, accesses[i]->known->writes, accesses[i]->site);
    tsan_pop_frame(member->team->site);
    clock_release(&after, id);
    tsan_fiber_switch(own);
  }
  clock_acquire(&after, thread->fiber);
  tsan_fiber_destroy(fibers[0]);
  tsan_fiber_destroy(fibers[1]);
}

// A mapping with one value in the whole share, such as `i / rows_per_thread`, may name the thread.
static void conclude(struct thread *thread, struct state *state) {
  struct share *share = &state->share;
  budget_spend(share->marks * COST_OF_MARK);
  unsigned count = share->conflict_count && !may_be_partitioned(share) ? share->conflict_count : 0;
  for (const struct conflict *each = state->conflicts; each < state->conflicts + count; each++) {
    uint64_t mappings = each->earlier.known->mappings | each->later.known->mappings;
    if (!(mappings & ~share->mappings_varied))
      make_again(thread, share->member, each);
  }
  share->member = NULL;
}

static void compare(struct state *state, const struct mark *mark, const struct past_access *past,
                    const struct past_access *now) {
  struct share *share = &state->share;
  bool stays_together =
      share->loop->has_chunks ? past->chunk == now->chunk : past->iteration == now->iteration;
  if (past->chunk < share->first_chunk || stays_together)
    return;
  share->conflicting_iterations += share->last_conflicting != share->iterations;
  share->last_conflicting = share->iterations;
  if (now->iteration - past->iteration > share->farthest)
    share->farthest = now->iteration - past->iteration;
  for (unsigned i = 0; i < share->conflict_count; i++)
    if (state->conflicts[i].address == mark->address ||
        (state->conflicts[i].earlier.known == past->known &&
         state->conflicts[i].later.known == now->known))
      return;
  if (share->conflict_count < MOST_CONFLICTS)
    state->conflicts[share->conflict_count++] =
        (struct conflict){mark->address, mark->value, *past, *now};
}

static void note_access(struct state *state, const struct mark *mark) {
  const struct iteration_mark *known = (const struct iteration_mark *)mark->known;
  struct past_access now = {known, mark->site, state->share.iteration, state->chunk};
  struct word *word = &state->words[table_hash((uintptr_t)mark->address, 0) % REMEMBERED];
  if (word->address != mark->address) {
    word->address = mark->address;
    word->first_read.chunk = word->last_write.chunk = 0;
  }
  compare(state, mark, &word->last_write, &now);
  if (known->writes) {
    compare(state, mark, &word->first_read, &now);
    word->last_write = now;
  } else if (word->first_read.chunk < state->share.first_chunk) {
    word->first_read = now;
  }
}

static void note_mapping(struct state *state, const struct mark *mark) {
  uint64_t bit = ((const struct iteration_mark *)mark->known)->mappings;
  uint64_t *first = &state->first_values[__builtin_ctzll(bit)];
  if (!(state->share.mappings_seen & bit))
    *first = mark->value;
  state->share.mappings_seen |= bit;
  state->share.mappings_varied |= *first != mark->value ? bit : 0;
}

// Returns whether the loop's marks are still wanted in later executions.
static bool begin_share(struct thread *thread, struct state *state, const struct mark *mark) {
  const struct member *member = thread_member(thread);
  state->share = (struct share){.has_begun = true};
  if (!member || member->team_size == 1 || thread->ignoring)
    return true;
  if (visits_add(&state->visits, mark->known, 0) >= FIRST_EXECUTIONS)
    return false;
  if (!state->words)
    state->words = pages_get(REMEMBERED * sizeof *state->words);
  state->share.most_marks = budget_left() / SHARE_OF_BUDGET / COST_OF_MARK;
  state->share.member = member->work.count > member->team_size ? member : NULL;
  state->share.loop = (const void *)mark->known;
  state->share.first_chunk = ++state->chunk;
  return true;
}

ON(mark, struct thread *thread, struct mark *mark) {
  enum mark_kind kind = mark->known->kind;
  if (kind != MARK_ITERATION && kind != MARK_ITERATION_ACCESS && kind != MARK_MAPPING)
    return;
  struct state *state = iterations_of(thread);
  struct share *share = &state->share;
  // Once a share has had its marks, the rest of a long iteration must not pay for them.
  if (kind == MARK_ITERATION)
    mark->is_wanted = share->has_begun || begin_share(thread, state, mark);
  else
    mark->is_wanted = share->member;
  if (!share->member)
    return;
  if (++share->marks > share->most_marks) {
    status_limit(LIMIT_ITERATIONS);
    conclude(thread, state);
  } else if (kind == MARK_ITERATION) {
    share->iteration = mark->value;
    share->iterations++;
    mark->answer = true;
  } else if (kind == MARK_MAPPING) {
    note_mapping(state, mark);
  } else {
    note_access(state, mark);
  }
}

ON(dispatch, struct thread *thread, struct member *member, uint64_t iterations) {
  iterations_of(thread)->chunk++;
}

// A loop that an iteration begins, in a nested region, ends the check of the outer one.
static void on_work(struct thread *thread, struct member *member) {
  struct state *state = iterations_of(thread);
  if (state->share.member == member)
    conclude(thread, state);
  state->share.member = NULL;
  state->share.has_begun = false;
}

FEATURE_IF(option_iterations &&budget_is_granted() && tsan_has_fibers());

LISTENER(work_begin, on_work);
LISTENER(work_end, on_work);
