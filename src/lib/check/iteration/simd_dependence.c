// The lanes of a `simd` loop run each statement together, so an access overtakes those that stand
// after it in the text and belong to earlier iterations. OpenMP keeps dependences that run forwards
// in the text, and those at a distance of `safelen` or more; any other is the program's fault.
// The plugin reports the accesses, and the loop runs one iteration at a time.
#include "check/check.h"
#include "memory/access.h"
#include "schedule/schedule.h"

OPTION(simd, -1,
       "with the plugin, check simd loops by lane: -1 their first executions, 1 all, 0 none");

// An address that collides with a later one is forgotten, which can only hide a dependence.
enum { REMEMBERED = 2048 };

struct past_access {
  const char *address;
  const void *site;
  uint64_t run, iteration;
  const struct lane_access *access; // the same for the copies that unrolling makes
};

struct lanes {
  uint64_t run; // counts the times that the thread has entered a simd loop
  uint32_t loop;
  unsigned accesses_to_observe; // before serial code may run unchecked again
  struct past_access reads[REMEMBERED], writes[REMEMBERED];
};

STATE(thread, struct lanes, lanes_of);

static void report(const struct thread *thread, const struct past_access *earlier,
                   const struct past_access *later) {
  struct finding *finding = finding_begin(KIND_SIMD_DEPENDENCE, earlier->access, later->access);
  if (!finding)
    return;
  uint64_t distance = later->iteration - earlier->iteration;
  const char *does = later->access->writes ? "writes" : "reads";
  const char *did = earlier->access->writes ? "writes" : "reads";
  finding_detail(finding,
                 "Iteration %" PRIu64 " of a simd loop %s what iteration %" PRIu64
                 " %s (counting from 0). As lanes of one vector, they do so in the wrong order.",
                 later->iteration, does, earlier->iteration, did);
  if (distance > 1)
    finding_cure(finding,
                 "Remove `simd`, or give it safelen(%" PRIu64 ") if no dependence is closer.",
                 distance);
  else
    finding_cure(finding, "Remove `simd`, or make the data private or a reduction, or put the "
                          "statement in `ordered simd`.");
  finding_add_here(finding, later->site, "%s it in the later iteration", does);
  finding_add_site(finding, thread_number(thread), earlier->site, "%s it in the earlier one", did);
  finding_end(finding);
}

// Whether `past` may run in the same vector as `now`, and stands after it in the text.
static bool stands_after(const struct past_access *past, const struct past_access *now) {
  return past->address == now->address && past->run == now->run &&
         now->iteration - past->iteration < now->access->safe_length &&
         past->access->position > now->access->position;
}

static void check_lane(struct thread *thread, const struct mark *mark) {
  const struct lane_access *access = (const struct lane_access *)mark->known;
  const char *address = mark->address;
  uint64_t iteration = mark->value;
  bool is_private = (uintptr_t)__builtin_frame_address(0) < (uintptr_t)address &&
                    (uintptr_t)address < (uintptr_t)mark->other;
  if (thread->paused || is_private)
    return;
  struct lanes *lanes = lanes_of(thread);
  // A loop in a function that this one calls has taken the tables over.
  lanes->run += lanes->loop != access->loop;
  lanes->loop = access->loop;
  struct past_access now = {address, mark->site, lanes->run, iteration, access};
  size_t slot = table_hash((uintptr_t)address, 0) % REMEMBERED;
  struct past_access *read = &lanes->reads[slot], *write = &lanes->writes[slot];
  if (stands_after(write, &now) && write->iteration != iteration)
    report(thread, write, &now);
  if (access->writes && stands_after(read, &now) && read->iteration != iteration)
    report(thread, read, &now);
  // The access that stands last is overtaken by the most.
  struct past_access *own = access->writes ? write : read;
  if (!stands_after(own, &now))
    *own = now;
}

// A loop's first marks are paid for in batches. Its start counts too, and falls silent with them.
static bool is_among_first(const struct lane_access *known) {
  enum { LOOPS = 4096, FIRST_MARKS = 1 << 16, BATCH = 1024, COST_OF_MARK = 40 };
  static atomic_uint counts[LOOPS];
  atomic_uint *count = &counts[known->loop % LOOPS];
  unsigned earlier = atomic_fetch_add(count, 1);
  if (earlier % BATCH == BATCH - 1) {
    budget_spend((uint64_t)BATCH * COST_OF_MARK);
    *count += budget_left() ? 0 : FIRST_MARKS;
  }
  return earlier < FIRST_MARKS;
}

ON(mark, struct thread *thread, struct mark *mark) {
  enum { ACCESSES_AFTER_MARK = 256 };
  enum mark_kind kind = mark->known->kind;
  if ((kind != MARK_SIMD_LOOP && kind != MARK_LANE_ACCESS) ||
      (option_simd < 0 && !is_among_first((const struct lane_access *)mark->known)))
    return;
  mark->is_wanted = true;
  struct lanes *lanes = lanes_of(thread);
  if (kind == MARK_SIMD_LOOP)
    lanes->run++;
  else
    check_lane(thread, mark);
  // Serial code leaves no marks of accesses unless it is observed.
  const struct member *member = thread_member(thread);
  if (member && member->team->kind != TEAM_ROOT)
    return;
  if (!lanes->accesses_to_observe)
    accesses_observe(thread, true);
  lanes->accesses_to_observe = ACCESSES_AFTER_MARK;
}

ON(access, struct thread *thread, const struct access *access) {
  struct lanes *lanes = lanes_of(thread);
  if (lanes->accesses_to_observe == 1)
    accesses_observe(thread, false);
  lanes->accesses_to_observe -= lanes->accesses_to_observe > 0;
}

FEATURE_IF(checks_wanted() && (option_simd > 0 || (option_simd < 0 && budget_is_granted())));
