// The members of a team must meet the same worksharing constructs between two barriers. Each keeps
// a summary, and the primary thread compares them as it leaves the barrier. Compilers copy and merge
// call sites, so only kinds and counts are compared. A barrier that some members never reach is a
// deadlock.
#include "check/check.h"

OPTION(team_mismatch, 1, "report a team whose threads meet different worksharing constructs");

enum { DETAILED = 4 };

struct construct {
  const void *site;
  uint64_t count;
  ompt_work_t kind;
  enum schedule schedule;
  _Atomic uint64_t stretch; // 1 + that in which it was met; written last
};

// Written by its member. Stretches take turns on two, as the primary thread reads the last one.
struct summary {
  _Alignas(CACHE_LINE) uint64_t count;
  uint64_t hash;
  struct construct constructs[DETAILED]; // the first ones, and the last
};

STATE(member, struct summary[2], summaries_of);

static struct summary *summary_of(const struct member *member, uint64_t stretch) {
  return &(*summaries_of(member))[stretch % 2];
}

static uint64_t hash_of(const struct construct *construct) {
  return table_hash(construct->count, construct->kind << 8 | construct->schedule);
}

static void add_member(struct finding *finding, const struct member *member,
                       const struct construct *construct, const void *barrier) {
  static const char *const schedules[] = {"", " and a static schedule", " and a dynamic schedule",
                                          " and a guided schedule", ""};
  int number = (int)member->index;
  if (!construct)
    finding_add_site(finding, number, barrier, "reaches the next barrier without it");
  else if (construct->kind != ompt_work_loop)
    finding_add_site(finding, number, construct->site, "meets %s", work_name(construct->kind));
  else
    finding_add_site(finding, number, construct->site, "meets %s with %" PRIu64 " iterations%s",
                     work_name(construct->kind), construct->count, schedules[construct->schedule]);
}

struct side {
  const struct member *member;
  const struct construct *construct; // NULL if it met none there
  uint64_t count;
};

static struct side side_of(const struct member *member, const struct summary *summary,
                           unsigned at) {
  return (struct side){member, at < summary->count ? &summary->constructs[at] : NULL,
                       summary->count};
}

// `more` has met at least as many constructs.
static void report(const struct member *caller, struct side more, struct side fewer) {
  const struct team *team = caller->team;
  if (!more.construct || (more.count == fewer.count && !fewer.construct) || team->has_cancelled ||
      nesting_was_reported(team))
    return;
  const struct construct *met = more.construct, *instead = fewer.construct;
  struct finding *finding = finding_begin(KIND_TEAM_MISMATCH, met->site, team->site);
  if (!finding)
    return;
  if (more.count != fewer.count) {
    finding_detail(finding,
                   "A worksharing construct is not met by every thread of the team: between two "
                   "barriers, thread %u meets %" PRIu64 " and thread %u meets %" PRIu64 ".",
                   more.member->index, more.count, fewer.member->index, fewer.count);
  } else if (met->kind == instead->kind && met->count != instead->count) {
    finding_detail(finding,
                   "Threads of a team meet %s with different bounds, so some of its work "
                   "is skipped or done twice.",
                   work_name(met->kind));
    finding_cure(finding, "Compute the bounds from values that are the same in every thread. If "
                          "each thread is to run a loop of its own, remove the directive.");
  } else {
    finding_detail(finding, "Threads of a team meet different worksharing constructs between two "
                            "barriers.");
  }
  const void *barrier = caller->barrier_site ? caller->barrier_site : team->site;
  add_member(finding, more.member, met, barrier);
  add_member(finding, fewer.member, instead, barrier);
  finding_end(finding);
}

// libomp may assert in a dynamic loop whose bounds differ, and never reach the barrier. So as such a
// loop begins, it is compared with those that teammates have begun.
static void compare_loop(const struct member *member, unsigned position) {
  enum { MOST_COMPARED = 8 };
  const struct construct *own = &summary_of(member, member->barriers)->constructs[position];
  atomic_thread_fence(memory_order_seq_cst); // of two that begin at once, one sees the other
  const struct member *other = has_teammates(member) ? member->team->members : NULL;
  for (unsigned compared = 0; other && compared < MOST_COMPARED; compared++) {
    const struct construct *theirs = &summary_of(other, member->barriers)->constructs[position];
    if (theirs->stretch == own->stretch && theirs->kind == own->kind &&
        hash_of(theirs) != hash_of(own)) {
      struct side sides[] = {{member, own, 0}, {other, theirs, 0}};
      report(member, sides[other->index < member->index], sides[other->index > member->index]);
      return;
    }
    other = other->next;
  }
}

ON(work_begin, struct thread *thread, struct member *member) {
  ompt_work_t kind = member->work.kind;
  if (member->team_size == 1 || kind == ompt_work_distribute || !thread->running->task->implicit)
    return;
  struct summary *summary = summary_of(member, member->barriers);
  struct construct *construct =
      &summary->constructs[summary->count < DETAILED ? summary->count : DETAILED - 1];
  construct->site = member->work.site;
  construct->count = member->work.count;
  construct->kind = kind == ompt_work_single_other ? ompt_work_single_executor : kind;
  construct->schedule = member->work.schedule;
  atomic_store_explicit(&construct->stretch, member->barriers + 1, memory_order_release);
  summary->count++;
  summary->hash = table_hash(hash_of(construct), summary->hash);
  if (kind == ompt_work_loop && construct->schedule != SCHEDULE_STATIC && summary->count < DETAILED)
    compare_loop(member, summary->count - 1);
}

static void compare_team(const struct member *primary) {
  const struct summary *own = summary_of(primary, primary->barriers - 1);
  for (const struct member *other = primary->team->members; other; other = other->next) {
    const struct summary *theirs = summary_of(other, primary->barriers - 1);
    if (theirs->count == own->count && theirs->hash == own->hash)
      continue;
    // The first position at which they are seen to differ, or else the last.
    unsigned at = 0;
    while (at < DETAILED - 1 && at < own->count && at < theirs->count &&
           hash_of(&own->constructs[at]) == hash_of(&theirs->constructs[at]))
      at++;
    struct side sides[] = {side_of(primary, own, at), side_of(other, theirs, at)};
    report(primary, sides[theirs->count > own->count], sides[theirs->count <= own->count]);
    return;
  }
}

ON(barrier_end, struct thread *thread, struct member *member, bool closing) {
  if (member->index == 0 && has_teammates(member))
    compare_team(member);
  struct summary *next = summary_of(member, member->barriers);
  if (!closing && next->count) // an unchanged line stays in the primary thread's cache
    next->count = next->hash = 0;
}

FEATURE_IF(check_start(&option_team_mismatch));
