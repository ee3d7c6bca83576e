#include "schedule/schedule.h"

#include "check/kernel.h"
#include "model/feature.h"

enum {
  MOST_GAPS = 3, // A larger team has narrower gaps between its members.
  MOST_FUTILE_WAITS = 4,
  POLL = 50 * MICROSECOND,
  LONGEST_WAIT = 400 * MILLISECOND, // This holds however little the teammates get to run.
  FIRST_TICKET = 1 << 30,           // Lower tickets are places in the order of starting.
};

// The member alone writes this. Teammates read it only while they wait, so a team that takes no turns
// shares no cache line for it.
struct seat {
  _Atomic uint64_t ticket; // Drawn when it last gave way or went first. The oldest has the turn.
  atomic_bool waits;
  unsigned futile_waits; // In a row, and at the same progress. Each halves the next.
  uint64_t progress;     // At its latest wait.
};

// What a waiting thread sees of its teammates.
struct survey {
  unsigned ahead; // How many of them have the turn before it.
  pid_t watched;  // One of those that is not itself waiting, or 0.
  bool one_came;  // One of them has given way, gone first or reached the barrier.
};

STATE(member, struct seat, seat_of);
static _Atomic uint64_t next_ticket = FIRST_TICKET;

// Twice the barriers that it has left, plus one while it is in one.
static uint64_t progress_of(const volatile struct member *member) {
  return 2 * member->barriers - member->in_barrier;
}

static bool is_awaited(enum wait_purpose purpose, unsigned mine, unsigned other) {
  if (purpose == TO_START_UP)
    return other < mine;
  return purpose == TO_START_DOWN ? other > mine : other != mine;
}

static struct survey survey_team(const struct member *member, const struct seat *mine,
                                 enum wait_purpose purpose) {
  // A teammate counts as ahead until it is seen not to be, since it may not even have woken yet.
  struct survey survey = {0};
  for (unsigned index = 0; index < member->team_size; index++)
    survey.ahead += is_awaited(purpose, member->index, index);
  uint64_t interval = progress_of(member) / 2;
  for (const struct member *other = member->team->members; other; other = other->next) {
    if (!is_awaited(purpose, member->index, other->index))
      continue;
    const struct seat *seat = seat_of(other);
    const struct activation *running = __atomic_load_n(&other->thread->running, __ATOMIC_RELAXED);
    bool runs_task = running && running->task != other->task;
    bool is_idle = progress_of(other) > 2 * interval && !runs_task && purpose < TO_OFFER_TASKS;
    const struct member *inner = running ? running->member : NULL;
    is_idle |= purpose <= TO_KEEP_WORKERS && inner && inner != other && inner->team_size > 1;
    bool waits = seat->waits, came_later = seat->ticket > mine->ticket;
    survey.one_came |= is_idle || came_later || (waits && seat->ticket >= FIRST_TICKET);
    if (waits ? came_later : is_idle)
      survey.ahead -= survey.ahead > 0;
    else if (!waits && progress_of(other) / 2 >= interval)
      survey.watched = other->thread->tid;
  }
  return survey;
}

// On a busy machine a teammate may get no processor for a long time, and waiting by the clock would
// end before it has done anything. So only the time in which it runs or sleeps counts.
struct watch {
  pid_t tid;
  uint64_t processor_time;
};

static uint64_t time_used(struct watch *watch, pid_t tid, uint64_t passed) {
  if (!tid)
    return 0;
  struct kernel_thread state;
  int saved_errno = tsan_unseen_begin();
  kernel_thread_read(tid, &state);
  tsan_unseen_end(saved_errno);
  uint64_t ran = watch->tid == tid ? state.processor_time - watch->processor_time : 0;
  *watch = (struct watch){tid, state.processor_time};
  if (state.asleep || !state.processor_time)
    return passed;
  // A teammate that spins with sched_yield uses next to no time in each of its chances.
  enum { LEAST_CHANCE = 4 * POLL };
  return ran && ran < LEAST_CHANCE ? LEAST_CHANCE : ran;
}

void turns_wait(const struct member *member, enum wait_purpose purpose, enum patience patience) {
  struct seat *seat = seat_of(member);
  if (seat->progress != progress_of(member))
    seat->futile_waits = 0;
  seat->progress = progress_of(member);
  bool may_wait = member->team_size > 1 && seat->futile_waits < MOST_FUTILE_WAITS;
  uint64_t left = may_wait ? budget_left() >> seat->futile_waits : 0;
  if (!left)
    return;
  if (purpose == TO_START_UP || purpose == TO_OFFER_CHILDREN)
    seat->ticket = member->index;
  else
    seat->ticket = purpose == TO_START_DOWN ? member->team_size - member->index : next_ticket++;
  seat->waits = true;
  struct survey survey = survey_team(member, seat, purpose);
  unsigned gaps = member->team_size - 1;
  uint64_t brief =
      left / PATIENCE_BRIEF * survey.ahead * (gaps < MOST_GAPS ? gaps : MOST_GAPS) / gaps;
  uint64_t allowed = patience == PATIENCE_BRIEF ? brief : left / patience;
  uint64_t start = timing_now(), now = start, used = 0;
  struct watch watch = {0};
  while (survey.ahead && used < allowed && now - start < LONGEST_WAIT) {
    if (survey.one_came && used + brief < allowed)
      allowed = used + brief;
    // Those that are far from their turn look less often.
    timing_sleep((uint64_t)POLL * survey.ahead);
    uint64_t before = now;
    now = timing_now();
    survey = survey_team(member, seat, purpose);
    used += time_used(&watch, survey.watched, now - before);
  }
  seat->waits = false;
  seat->futile_waits = survey.ahead && !survey.one_came ? seat->futile_waits + 1 : 0;
  // A busy machine would have lost most of the other time anyway.
  uint64_t passed = now - start;
  budget_spend(used < passed ? used + (passed - used) / 8 : passed);
}

void turns_go_first(struct thread *thread) {
  seat_of(thread_member(thread))->ticket = next_ticket++;
}

FEATURE_IF(budget_is_granted());
