// A barrier or worksharing region may not be closely nested in a worksharing, task, critical,
// ordered or masked region. Compilers refuse that, unless a call hides it.
#include "check/check.h"

OPTION(illegal_nesting, 1, "report a barrier or worksharing construct inside one that forbids it");

// What a member's implicit task is inside. Written by its thread.
struct enclosure {
  unsigned maskeds;
  ompt_work_t work; // 0 outside
  const void *masked_site, *work_site;
};

STATE(member, struct enclosure, enclosure_of);
STATE(team, atomic_bool, was_reported);

static struct enclosure *own_enclosure(const struct thread *thread) {
  const struct activation *running = thread->running;
  return running && running->task->implicit ? enclosure_of(running->member) : NULL;
}

bool nesting_was_reported(const struct team *team) {
  return feature_is_on && *was_reported(team);
}

// gcc's code does not tell the runtime where a single block ends.
static bool single_has_end(const void *site) {
  static const struct module *_Atomic with_end, *_Atomic without_end;
  const struct module *module = module_of(site);
  if (module && module != with_end && module != without_end)
    *(imports_mention_at(site, "GOMP_single") ? &without_end : &with_end) = module;
  return module && module == with_end;
}

const void *nesting_single_site(const struct thread *thread) {
  const struct enclosure *inside = feature_is_on ? own_enclosure(thread) : NULL;
  bool certain =
      inside && inside->work == ompt_work_single_executor && single_has_end(inside->work_site);
  return certain ? inside->work_site : NULL;
}

static void report(const struct thread *thread, const char *inner, const void *site,
                   const char *outer, const void *outer_site) {
  *was_reported(thread_member(thread)->team) = true;
  // One finding for each enclosing region: an inner loop brings a barrier too.
  struct finding *finding = finding_begin(KIND_NESTING, outer_site, NULL);
  if (!finding)
    return;
  finding_detail(finding,
                 "The program meets %s nested in %s, where the threads of the team do not reach it "
                 "together.",
                 inner, outer);
  finding_add_here(finding, site, "meets %s", inner);
  if (outer_site)
    finding_add_site(finding, thread_number(thread), outer_site, "is inside %s", outer);
  finding_end(finding);
}

static const struct holder *enclosing_critical(const struct thread *thread) {
  for (unsigned i = 0; i < thread->held_count; i++) {
    const struct holder *holder = &thread->held[i]->holder;
    if (holder->is_critical && holder->owner == thread->running->task->number)
      return holder;
  }
  return NULL;
}

static bool is_in_work(const struct member *member) {
  const struct enclosure *inside = enclosure_of(member);
  if (inside->work == ompt_work_single_executor)
    return single_has_end(inside->work_site);
  return inside->work && !member->team->has_cancelled; // a cancelled construct has no end
}

static void check(const struct thread *thread, const struct member *member, const char *inner,
                  const void *site) {
  const struct task *task = thread->running->task;
  const struct enclosure *inside = enclosure_of(member);
  if (!has_teammates(member))
    return;
  if (!task->implicit)
    report(thread, inner, site, "a task", task->site);
  else if (enclosing_critical(thread))
    report(thread, inner, site, "a critical region", enclosing_critical(thread)->site);
  else if (inside->maskeds)
    report(thread, inner, site, "a master or masked region", inside->masked_site);
  else if (is_in_work(member))
    report(thread, inner, site, work_name(inside->work), inside->work_site);
}

ON(barrier_begin, struct thread *thread, struct member *member, enum barrier_kind kind) {
  if (kind != BARRIER_CLOSING)
    check(thread, member, "a barrier", member->barrier_site);
  enclosure_of(member)->work = 0;
}

// An ordered region is always inside a loop, and so needs no count of its own.
ON(work_begin, struct thread *thread, struct member *member) {
  ompt_work_t kind = member->work.kind;
  if (kind == ompt_work_distribute)
    return;
  check(thread, member, work_name(kind), member->work.site);
  enclosure_of(member)->work = kind == ompt_work_single_other ? 0 : kind;
  enclosure_of(member)->work_site = member->work.site;
}

ON(work_end, struct thread *thread, struct member *member) {
  enclosure_of(member)->work = 0;
}

// One with no site is the runtime's own: libomp 14 begins one for its helpers, and never ends it.
ON(masked, struct thread *thread, bool begins, const void *site) {
  struct enclosure *inside = own_enclosure(thread);
  if (inside && begins && site && inside->maskeds++ == 0)
    inside->masked_site = site;
  else if (inside && !begins && inside->maskeds)
    inside->maskeds--;
}

FEATURE_IF(check_start(&option_illegal_nesting));
