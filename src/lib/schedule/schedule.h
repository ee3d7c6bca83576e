// The members of a team take turns: one that gives way waits until each teammate has given way after
// it or has reached the next barrier. Every wait is bounded and orders nothing. So whatever TSan then
// sees really happened, and taking turns raises no false alarm. points.c says where it is done.
#pragma once

#include "model/records.h"

// How long a thread waits for teammates that neither give way nor reach a barrier, as the number of
// such waits that the rest of the budget would pay for. Any wait turns brief once a teammate comes.
enum patience {
  PATIENCE_LONG = 4,
  PATIENCE_MEDIUM = 16,
  PATIENCE_BRIEF = 128,
  PATIENCE_LEAST = 512
};

// Whether the thread is in a team whose members can take turns just now.
static inline bool turns_are_possible(const struct thread *thread) {
  const struct member *member = thread_member(thread);
  return member && member->team_size > 1 && !thread->ignoring;
}

// The start of a barrier interval goes up or down the order of the members' numbers.
enum wait_purpose {
  TO_START_UP,
  TO_START_DOWN,
  TO_KEEP_WORKERS, // At the end of a team that the member has begun, until teammates have one too.
  TO_GIVE_WAY,
  TO_OFFER_TASKS,    // This also waits for teammates that are idle, since they may yet take a task.
  TO_OFFER_CHILDREN, // The same, but a teammate that is waiting with a task keeps waiting.
};

void turns_wait(const struct member *member, enum wait_purpose purpose, enum patience patience);

// The thread comes to a place where its teammates give way, and goes first.
void turns_go_first(struct thread *thread);

// The one budget for all time that goes into seeing more than this run's schedule would show: waits,
// switches of fibers, and loops that are checked by iteration. Times are in nanoseconds.
// False with schedule=0, when none of that is done.
bool budget_is_granted(void);

// For the runs of a deep check, which may take much longer than a plain one.
void budget_widen(void);

// What is left. Once that is too little to be of use, returns 0 and names the limit.
uint64_t budget_left(void);

// Charges the time that has just passed. Where threads spend it side by side, it counts once.
void budget_spend(uint64_t duration);

// A rough count of a thread's visits to each call site, in fixed memory.
enum { VISIT_COUNTERS = 4096 };

struct visits {
  uint32_t counters[VISIT_COUNTERS];
};

// Returns how many visits came before this one.
static inline uint32_t visits_add(struct visits *visits, const void *site, uintptr_t purpose) {
  uint32_t *counter = &visits->counters[table_hash((uintptr_t)site, purpose) % VISIT_COUNTERS];
  return *counter == UINT32_MAX ? *counter : (*counter)++;
}
