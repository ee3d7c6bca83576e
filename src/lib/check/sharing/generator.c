// libc locks the one sequence of `rand` and `random`, so it is no race that threads share it. But
// which of them gets which number then depends on the schedule.
#include "check/check.h"

OPTION(shared_generator, 1, "warn of rand or random called by several threads of a team");

// The latest draw in the team: 1 + the barriers before it, and the member's number.
STATE(team, _Atomic uint64_t, latest_draw_of);
static void draw(const char *function, const void *site) {
  struct thread *thread = checks_follow_events() ? __archer_this_thread : NULL;
  const struct member *member = thread_member(thread);
  // A program that locks or orders its draws has thought of this, and dependences may order tasks.
  if (!member || member->team_size < 2 || thread->held_count || member->ordered || thread->paused ||
      thread->running->task != member->task)
    return;
  uint64_t now = (member->barriers + 1) << 32 | member->index;
  uint64_t latest = atomic_exchange(latest_draw_of(member->team), now);
  if (latest == now || latest >> 32 != now >> 32)
    return;
  struct finding *finding = finding_begin(KIND_SHARED_GENERATOR, member->team->site, NULL);
  if (!finding)
    return;
  finding_variable(finding, "%s()", function);
  finding_detail(finding, "Several threads of a team call `%s` between two barriers.", function);
  finding_add_here(finding, site, "draws");
  finding_end(finding);
}

HOOK_IF(&feature_is_on, HOOK_PROGRAM, int, rand, (void)) {
  draw("rand", __builtin_return_address(0));
  return real_rand();
}

HOOK_IF(&feature_is_on, HOOK_PROGRAM, long, random, (void)) {
  draw("random", __builtin_return_address(0));
  return real_random();
}

FEATURE_IF(check_start(&option_shared_generator));
