// profile=1. Each thread keeps a tree of timers, and charges its time to one of them at a time.
// Inclusive times are sums over subtrees, made at the end.
#pragma once

#include "elf/elf.h"

enum timer_kind {
  TIMER_PARALLEL,
  TIMER_TEAMS,
  TIMER_TASK,
  TIMER_LOOP,
  TIMER_SECTIONS,
  TIMER_SINGLE,
  // The exclusive time of those below is waiting.
  TIMER_BARRIER,
  TIMER_IMPLICIT_BARRIER,
  TIMER_TASKWAIT,
  TIMER_TASKGROUP,
  TIMER_LOCK,
  TIMER_CRITICAL,
  TIMER_ORDERED,
};

// Written by the owning thread. Others read only what never changes, until the merge at exit.
struct timer {
  struct table_entry entry;
  struct timer *parent, *older;
  const void *site;
  enum timer_kind kind;
  unsigned team_size; // of a region; otherwise 0
  const struct module *module;
  struct timer *latest_child;

  uint64_t count, exclusive, imbalance; // times are in nanoseconds
  uint64_t iterations, chunk;
  const char *schedule;

  // Set by the merge.
  uint64_t number, inclusive;
  struct timer *first_child, *next_sibling;
};

struct timers {
  struct pool pool;
  struct table table;
  struct timer *_Atomic newest;
  struct timer *current; // NULL outside all constructs
  uint64_t since;

  // A worker hears late that its region has ended. The primary thread notes when it did.
  _Atomic uint64_t stopped_at;
};

// Makes a child of the current timer current, and returns it.
struct timer *timers_enter(struct timers *timers, enum timer_kind kind, const void *site,
                           unsigned team_size);

// Makes `timer`, which may be NULL, current.
void timers_resume(struct timers *timers, struct timer *timer);

// Goes back to the parent, if the current timer's kind lies in this range.
void timers_leave(struct timers *timers, enum timer_kind first, enum timer_kind last);

// Records a wait that began at `start` and has just ended.
void timers_add_wait(struct timers *timers, enum timer_kind kind, const void *site, uint64_t start);

// This tree's timer with the same path as `timer`, which is from any tree.
struct timer *timers_same_path(struct timers *timers, const struct timer *timer);

// Adds a thread's tree to `total`.
void timers_merge(struct timers *total, const struct timers *timers);

// Numbers the merged timers from 1, and fills in the rest of what the merge sets. Returns the first
// outermost one.
struct timer *timers_finish_merge(struct timers *total);

// The merged profile: in the run record, or as text for those who do without the command.

void profile_write(FILE *file, const struct timer *timer);
void profile_print(const struct timer *outermost);
