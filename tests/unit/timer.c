/* Merging unlike random trees, against an array indexed by path. */
#include "profile/timer.h"
#include "expect.h"

/* A path is a number whose digits, from 1 to STEPS, are its steps. */
enum { STEPS = 4, BASE = STEPS + 1, DEPTH = 4, PATHS = BASE * BASE * BASE * BASE, THREADS = 5 };

static uint64_t counts[PATHS], times[PATHS];
static const char sites[2];

/* Steps differ in just one of kind, site and team size. */
static struct timer step_timer(struct timer *parent, unsigned step) {
  struct timer timer = {.parent = parent,
                        .what = {.site = &sites[step == 2], .team_size = step == 3}};
  timer.what.kind = step == 4 ? TIMER_TEAMS : TIMER_PARALLEL;
  return timer;
}

static unsigned step_of(const struct timer *timer) {
  return 1 + (timer->what.site == &sites[1]) + 2 * timer->what.team_size +
         3 * (timer->what.kind == TIMER_TEAMS);
}

static void add_random_path(struct timers *timers, uint64_t *seed) {
  struct timer *timer = NULL;
  unsigned path = 0;
  for (unsigned depth = 1 + random_below(seed, DEPTH); depth; depth--) {
    unsigned step = 1 + random_below(seed, STEPS), time = random_below(seed, 1000);
    struct timer wanted = step_timer(timer, step);
    timer = timers_same_path(timers, &wanted);
    path = path * BASE + step;
    timer->count++;
    timer->exclusive += time;
    counts[path]++;
    times[path] += time;
  }
}

/* Strikes each merged timer off the array, and returns the time of all of them. */
static uint64_t strike_off(const struct timer *timer, unsigned parent_path) {
  uint64_t total = 0;
  for (; timer; timer = timer->next_sibling) {
    unsigned path = parent_path * BASE + step_of(timer);
    EXPECT(counts[path] && timer->count == counts[path] && timer->exclusive == times[path]);
    EXPECT(timer->inclusive == times[path] + strike_off(timer->first_child, path));
    EXPECT(timer->number > (timer->parent ? timer->parent->number : 0));
    counts[path] = times[path] = 0;
    total += timer->inclusive;
  }
  return total;
}

int main(void) {
  for (uint64_t round = 1; round <= 200; round++) {
    uint64_t seed = round;
    struct timers total = {0}, threads[THREADS] = {0};
    for (int t = 0; t < THREADS; t++) {
      for (unsigned paths = random_below(&seed, 30); paths; paths--)
        add_random_path(&threads[t], &seed);
      timers_merge(&total, &threads[t], threads[t].outermost);
    }
    strike_off(total.outermost, 0);
    for (int path = 0; path < PATHS; path++)
      EXPECT(counts[path] == 0);
  }
  return 0;
}
