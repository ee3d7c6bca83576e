#include "profile/timer.h"

// Tasks may nest in any order and to any depth. Deeper ones become siblings, and a site that is
// already on the path gets its timer again, so the tree's size depends on the sites alone.
enum { DEEPEST_TASK = 3 };

static bool is_for(const struct timer *timer, enum timer_kind kind, const void *site,
                   unsigned team_size) {
  return timer->site == site && timer->kind == kind && timer->team_size == team_size;
}

static struct timer *child_of(struct timers *timers, struct timer *parent, enum timer_kind kind,
                              const void *site, unsigned team_size) {
  if (parent && parent->latest_child && is_for(parent->latest_child, kind, site, team_size))
    return parent->latest_child;
  // Timers are aligned to cache lines, and code addresses have 48 bits.
  uintptr_t key = (uintptr_t)parent | kind, subkey = (uintptr_t)site ^ (uintptr_t)team_size << 48;
  struct timer *timer = table_find(&timers->table, key, subkey);
  if (!timer) {
    timer = pool_get(&timers->pool, sizeof *timer);
    timer->parent = parent;
    timer->kind = kind;
    timer->site = site;
    timer->team_size = team_size;
    timer->module = module_of(site);
    timer->older = timers->newest;
    table_insert(&timers->table, &timer->entry, key, subkey);
    timers->newest = timer;
  }
  if (parent)
    parent->latest_child = timer;
  return timer;
}

static struct timer *folded_child(struct timers *timers, enum timer_kind kind, const void *site,
                                  unsigned team_size) {
  struct timer *innermost_task = NULL;
  int tasks = 0;
  for (struct timer *above = timers->current; above; above = above->parent) {
    if (is_for(above, kind, site, team_size))
      return above;
    if (above->kind == TIMER_TASK && tasks++ == 0)
      innermost_task = above;
  }
  bool too_deep = kind == TIMER_TASK && tasks >= DEEPEST_TASK;
  return child_of(timers, too_deep ? innermost_task->parent : timers->current, kind, site,
                  team_size);
}

static uint64_t uncharged(const struct timers *timers, uint64_t now) {
  uint64_t stopped_at = atomic_load_explicit(&timers->stopped_at, memory_order_relaxed);
  uint64_t end = stopped_at ? stopped_at : now;
  return end > timers->since ? end - timers->since : 0;
}

void timers_resume(struct timers *timers, struct timer *timer) {
  uint64_t now = timing_now();
  if (timers->current)
    timers->current->exclusive += uncharged(timers, now);
  timers->since = now;
  timers->current = timer;
}

struct timer *timers_enter(struct timers *timers, enum timer_kind kind, const void *site,
                           unsigned team_size) {
  struct timer *timer = kind <= TIMER_TASK
                            ? folded_child(timers, kind, site, team_size)
                            : child_of(timers, timers->current, kind, site, team_size);
  timers_resume(timers, timer);
  return timer;
}

void timers_leave(struct timers *timers, enum timer_kind first, enum timer_kind last) {
  const struct timer *current = timers->current;
  if (current && current->kind >= first && current->kind <= last)
    timers_resume(timers, current->parent);
}

void timers_add_wait(struct timers *timers, enum timer_kind kind, const void *site,
                     uint64_t start) {
  struct timer *timer = child_of(timers, timers->current, kind, site, 0);
  uint64_t now = timing_now(), waited = now > start ? now - start : 0;
  timer->count++;
  timer->exclusive += waited;
  timers->since += waited;
}

struct timer *timers_same_path(struct timers *timers, const struct timer *timer) {
  return timer ? child_of(timers, timers_same_path(timers, timer->parent), timer->kind, timer->site,
                          timer->team_size)
               : NULL;
}

void timers_merge(struct timers *total, const struct timers *timers) {
  for (const struct timer *timer = timers->newest; timer; timer = timer->older) {
    struct timer *sum = timers_same_path(total, timer);
    sum->module = timer->module; // it may have been unloaded since
    sum->count += timer->count;
    sum->exclusive += timer->exclusive;
    sum->exclusive += timer == timers->current ? uncharged(timers, timing_now()) : 0;
    sum->imbalance += timer->imbalance;
    sum->iterations += timer->iterations;
    sum->chunk = timer->chunk > sum->chunk ? timer->chunk : sum->chunk;
    sum->schedule = timer->schedule ? timer->schedule : sum->schedule;
  }
}

struct timer *timers_finish_merge(struct timers *total) {
  struct timer *outermost = NULL;
  uint64_t number = total->table.count;
  // A child is always newer than its parent, so its inclusive time is whole by its turn.
  for (struct timer *timer = total->newest; timer; timer = timer->older) {
    timer->number = number--;
    timer->inclusive += timer->exclusive;
    if (timer->parent)
      timer->parent->inclusive += timer->inclusive;
    struct timer **link = timer->parent ? &timer->parent->first_child : &outermost;
    timer->next_sibling = *link;
    *link = timer;
  }
  return outermost;
}
