#include "schedule/schedule.h"

#include "model/feature.h"

OPTION(schedule, 1, "0 leaves the schedule as it comes, which hides the races that depend on it");

// The budget is `free_time`, and one part in `parts_of_run` of the time since the start.
static uint64_t free_time = (uint64_t)400 * MILLISECOND, parts_of_run = 14, started_at;
static _Atomic uint64_t spent, paid_until;

bool budget_is_granted(void) {
  return option_schedule;
}

void budget_widen(void) {
  free_time = SECOND;
  parts_of_run = 2;
}

uint64_t budget_left(void) {
  enum { LEAST_USEFUL = 20 * MILLISECOND };
  uint64_t granted = free_time + (timing_now() - started_at) / parts_of_run, used = spent;
  if (granted > used + LEAST_USEFUL)
    return granted - used;
  status_limit(LIMIT_SCHEDULE_TIME);
  return 0;
}

void budget_spend(uint64_t duration) {
  uint64_t now = timing_now(), paid = paid_until;
  while (paid < now && !atomic_compare_exchange_weak(&paid_until, &paid, now)) {
  }
  if (paid < now)
    spent += duration < now - paid ? duration : now - paid;
}

FEATURE_START {
  started_at = timing_now();
  return true;
}
