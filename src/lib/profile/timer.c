#include "profile/timer.h"

// Tasks may nest in any order and to any depth. Deeper ones become siblings, and a site that is
// already on the path gets its timer again, so the tree's size depends on the sites alone.
enum { DEEPEST_TASK = 3 };

static bool is_for(const struct timer *timer, const struct timed *what) {
  return timer->what.site == what->site && timer->what.kind == what->kind &&
         timer->what.team_size == what->team_size;
}

static struct timer *child_of(struct timers *timers, struct timer *parent,
                              const struct timed *what) {
  struct timer *_Atomic *link = parent ? &parent->first_child : &timers->outermost;
  while (*link && !is_for(*link, what))
    link = &(*link)->next_sibling;
  if (!*link) {
    struct timer *timer = pool_get(&timers->pool, sizeof *timer);
    timer->parent = parent;
    timer->what = *what;
    timer->module = module_of(what->site);
    timer->number = ++timers->count;
    *link = timer;
  }
  return *link;
}

static struct timer *folded_child(struct timers *timers, const struct timed *what) {
  struct timer *innermost_task = NULL;
  int tasks = 0;
  for (struct timer *above = timers->current; above; above = above->parent) {
    if (is_for(above, what))
      return above;
    if (above->what.kind == TIMER_TASK && tasks++ == 0)
      innermost_task = above;
  }
  bool too_deep = what->kind == TIMER_TASK && tasks >= DEEPEST_TASK;
  return child_of(timers, too_deep ? innermost_task->parent : timers->current, what);
}

static uint64_t uncharged(const struct timers *timers, uint64_t now) {
  uint64_t end = timers->stopped_at ? timers->stopped_at : now;
  return end > timers->since ? end - timers->since : 0;
}

void timers_resume(struct timers *timers, struct timer *timer) {
  uint64_t now = timing_now();
  if (timers->current)
    timers->current->exclusive += uncharged(timers, now);
  timers->since = now;
  timers->current = timer;
}

struct timer *timers_enter(struct timers *timers, struct timed what, bool is_counted) {
  struct timer *timer = what.kind <= TIMER_TASK ? folded_child(timers, &what)
                                                : child_of(timers, timers->current, &what);
  timer->count += is_counted;
  timers_resume(timers, timer);
  return timer;
}

void timers_leave(struct timers *timers, enum timer_kind first, enum timer_kind last) {
  const struct timer *current = timers->current;
  if (current && current->what.kind >= first && current->what.kind <= last)
    timers_resume(timers, current->parent);
}

void timers_add_wait(struct timers *timers, struct timed what, uint64_t duration) {
  struct timer *timer = child_of(timers, timers->current, &what);
  timer->count++;
  timer->exclusive += duration;
  timers->since += duration;
}

struct timer *timers_same_path(struct timers *timers, const struct timer *timer) {
  return timer ? child_of(timers, timers_same_path(timers, timer->parent), &timer->what) : NULL;
}

uint64_t timers_merge(struct timers *total, const struct timers *timers,
                      const struct timer *timer) {
  uint64_t of_siblings = 0;
  for (; timer; timer = timer->next_sibling) {
    struct timer *sum = timers_same_path(total, timer);
    uint64_t own =
        timer->exclusive + (timer == timers->current ? uncharged(timers, timing_now()) : 0);
    uint64_t inclusive = own + timers_merge(total, timers, timer->first_child);
    sum->module = timer->module; // it may have been unloaded since
    sum->count += timer->count;
    sum->exclusive += own;
    sum->inclusive += inclusive;
    sum->imbalance += timer->imbalance;
    sum->iterations += timer->iterations;
    sum->chunk = timer->chunk > sum->chunk ? timer->chunk : sum->chunk;
    sum->schedule = timer->schedule ? timer->schedule : sum->schedule;
    of_siblings += inclusive;
  }
  return of_siblings;
}
