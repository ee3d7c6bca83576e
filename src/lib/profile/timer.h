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

struct timed {
  enum timer_kind kind;
  const void *site;
  unsigned team_size; // of a region; otherwise 0
};

// Written by the owning thread. Others read only what never changes, until the merge at exit.
struct timer {
  struct timed what;
  const struct module *module;
  struct timer *parent, *_Atomic first_child, *_Atomic next_sibling;
  uint64_t number; // from 1, and above its parent's
  uint64_t count, iterations, chunk;
  uint64_t exclusive, inclusive, imbalance; // in nanoseconds
  const char *schedule;
};

struct timers {
  struct pool pool;
  uint64_t count;
  struct timer *_Atomic outermost;
  struct timer *current; // NULL outside all constructs
  uint64_t since;

  // A worker hears late that its region has ended. The primary thread notes when it did.
  _Atomic uint64_t stopped_at;
};

// Makes a child of the current timer current, and returns it.
// What a whole team does together is counted by its primary thread alone.
struct timer *timers_enter(struct timers *timers, struct timed what, bool is_counted);

// Makes `timer`, which may be NULL, current.
void timers_resume(struct timers *timers, struct timer *timer);

// Goes back to the parent, if the current timer's kind lies in this range.
void timers_leave(struct timers *timers, enum timer_kind first, enum timer_kind last);

// Records a wait that has just ended.
void timers_add_wait(struct timers *timers, struct timed what, uint64_t duration);

// This tree's timer with the same path as `timer`, which is from any tree.
struct timer *timers_same_path(struct timers *timers, const struct timer *timer);

// Adds a thread's timer to `total`, with its later siblings and all below them. Returns their time.
uint64_t timers_merge(struct timers *total, const struct timers *timers, const struct timer *timer);

// The merged profile: in the run record, or as text for those who do without the command.

void profile_write(FILE *file, const struct timer *timer);
void profile_print(const struct timer *outermost);
