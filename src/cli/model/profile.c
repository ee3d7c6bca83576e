#include "model/result.h"

static long sum(long one, long other) {
  return one > LONG_MAX - other ? LONG_MAX : one + other;
}

static uint64_t site_digest(const struct timer *timer) {
  uint64_t digest = digest_number(STRING_KEY(timer->kind), timer->team_size);
  return place_digest(digest, &timer->place);
}

static void add_up(struct timer *total, const struct timer *timer) {
  total->count = sum(total->count, timer->count);
  total->inclusive_ns = sum(total->inclusive_ns, timer->inclusive_ns);
  total->exclusive_ns = sum(total->exclusive_ns, timer->exclusive_ns);
  total->imbalance_ns = sum(total->imbalance_ns, timer->imbalance_ns);
  total->iterations = sum(total->iterations, timer->iterations);
  total->chunk = timer->chunk > total->chunk ? timer->chunk : total->chunk;
  if (timer->schedule && !string_is(timer->schedule, total->schedule))
    total->schedule = total->schedule ? "mixed" : timer->schedule;
}

void profile_add(timer_list *timers, const struct timer *timer) {
  uint64_t site = site_digest(timer);
  struct timer *total = LIST_FIND(known, *timers, known->site == site);
  if (total) {
    add_up(total, timer);
  } else {
    *(total = LIST_ADD(*timers)) = *timer;
    total->site = site;
    total->children = (timer_list){0};
  }
  LIST_EACH (child, timer->children)
    profile_add(&total->children, child);
}

void profile_free(timer_list *timers) {
  LIST_EACH (timer, *timers)
    profile_free(&timer->children);
  LIST_FREE(*timers);
}

// The enclosing timer of a recursive site includes the time of those inside it already.
static void flatten(timer_list *sites, timer_list timers, struct table *enclosing) {
  LIST_EACH (timer, timers) {
    long *depth = TABLE_AT(enclosing, timer->site, long);
    struct timer alone = *timer;
    alone.children = (timer_list){0};
    alone.inclusive_ns = *depth ? 0 : timer->inclusive_ns;
    if (timer->place.module || timer->place.file)
      profile_add(sites, &alone);
    ++*depth;
    flatten(sites, timer->children, enclosing);
    --*depth;
  }
}

static int by_exclusive_time(const void *left, const void *right) {
  const struct timer *one = left, *other = right;
  int order = COMPARE(other->exclusive_ns, one->exclusive_ns);
  return order ? order : place_compare(&one->place, &other->place);
}

timer_list profile_by_site(const struct profile *profile) {
  timer_list sites = {0};
  struct table enclosing = {0};
  flatten(&sites, profile->timers, &enclosing);
  table_free(&enclosing, free);
  LIST_SORT(sites, by_exclusive_time);
  return sites;
}

bool profile_is_waiting(const struct timer *timer) {
  return string_is_any(timer->kind, STRING_ARRAY("barrier", "implicit_barrier", "taskwait",
                                                 "taskgroup", "lock", "critical", "ordered"));
}

long profile_total(timer_list timers, bool waiting) {
  long total = 0;
  LIST_EACH (timer, timers)
    total = sum(total, profile_is_waiting(timer) == waiting ? timer->exclusive_ns : 0);
  return total;
}

static int by_inclusive_time(const void *left, const void *right) {
  const struct timer *one = left, *other = right;
  int order = COMPARE(other->inclusive_ns, one->inclusive_ns);
  return order ? order : COMPARE(one->site, other->site);
}

void profile_sort(timer_list siblings) {
  LIST_SORT(siblings, by_inclusive_time);
}
