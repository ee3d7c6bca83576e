// The model's records, which point at each other. Features add their own state; see feature.h.
#pragma once

#include "model/clock.h"

#include <omp-tools.h>

enum record_kind {
  RECORD_THREAD,
  RECORD_TEAM,
  RECORD_MEMBER,
  RECORD_TASK,
  RECORD_ACTIVATION,
  RECORD_TASKGROUP,
  RECORD_DEPEND_TABLE,
  RECORD_DEPEND_ITEM,
  RECORD_DEPEND_SET,
  RECORD_DEPEND_LINK,
  RECORD_LOCK, // last, as the only kind that may rightly be in use at exit
  RECORD_KINDS,
};

// In the order in which they are likely to be the cause of a deadlock.
enum wait_kind {
  WAIT_NONE,
  WAIT_LOCK,
  WAIT_CRITICAL,
  WAIT_ORDERED,
  WAIT_DOACROSS,
  WAIT_BARRIER,
  WAIT_REGION_END,
  WAIT_TASKWAIT,
  WAIT_TASKGROUP,
  WAIT_DEPENDENCES,
  WAIT_IDLE, // a worker between regions, or a record that has no thread
};

// A wait during which the thread runs no other task: for a lock, a region or an iteration.
struct request {
  enum wait_kind kind; // WAIT_NONE once it is granted, or if it cannot wait
  ompt_wait_id_t id;
  const void *site;
  bool is_test, next_is_test;
};

// For the run record. A forked child's work begins at 0, but not its threads.
enum count {
  COUNT_THREADS,
  COUNT_CONCURRENT,
  COUNT_TASKS,
  COUNT_LOCKS,
  COUNT_INTERVALS,
  COUNT_CHECKED_INTERVALS,
  COUNTS
};

enum { LOCK_CACHE_SIZE = 2048, MOST_HELD = 8 };

// A native thread, which alone writes here. The record outlives it, and a later thread adopts it.
struct thread {
  fiber_id fiber; // what TSan takes this thread for just now
  uint64_t fiber_switches;
  struct activation *running; // the top of the stack of tasks on this thread
  struct team *opened;        // the latest of the open regions that it encountered
  _Atomic pid_t tid;          // 0 while the record waits for a new thread
  bool ignoring;              // TSan is ignoring this thread's accesses
  bool paused;                // omp_control_tool's setting, when this thread last looked
  bool combining;             // inside a step of a reduction that is not checked
  bool exiting;
  bool arrives; // it is making the release of a barrier
  struct request request;
  struct lock *held[MOST_HELD];   // locks and critical regions, in no order
  unsigned held_count, untracked; // the latter did not fit
  uint64_t progress;              // changes whenever it begins a wait, or leaves a task
  uint64_t next_number;           // in a block that is this record's alone
  uint64_t counts[COUNTS];

  struct thread *older; // among all records
  struct pool pools[RECORD_KINDS];
  struct lock *lock_cache[LOCK_CACHE_SIZE];
};

enum team_kind {
  TEAM_PARALLEL,
  TEAM_ROOT,        // the implicit region around a native thread's serial code
  TEAM_LEAGUE,      // a teams construct; each member is the initial thread of one team
  TEAM_LEAGUE_PART, // the runtime's own region around what one member of a league runs
};

// Where the runtime does not say which barrier closes a region, its site makes it likely.
enum barrier_kind { BARRIER_EXPLICIT, BARRIER_IMPLICIT, BARRIER_CLOSING, BARRIER_LIKELY_CLOSING };

// Before libomp 19 a loop's schedule is unknown.
enum schedule {
  SCHEDULE_UNKNOWN,
  SCHEDULE_STATIC,
  SCHEDULE_DYNAMIC,
  SCHEDULE_GUIDED,
  SCHEDULE_OTHER
};

struct team {
  // Written by the encountering thread, before any member starts.
  struct team *opened_before; // by the same thread, and still open
  const void *site;
  uint64_t number; // never reused, and 0 once the region has ended
  enum team_kind kind;
  unsigned requested_size;
  unsigned level;          // 1 + the enclosing parallel regions of two or more threads
  unsigned league_number;  // 1 + the number of the enclosing team of a league, or 0
  unsigned critical_scope; // critical regions exclude each other only where this is equal
  struct clock fork;

  // Written by any member. Barriers take turns on the two entries, because a fast member reaches
  // the next barrier before a slow one has left the last.
  struct clock barrier[2];
  struct member *_Atomic members; // in a team of two or more: those that have begun, in no order
  atomic_bool has_cancelled;      // a construct, so that its barriers follow other rules
  atomic_bool has_loose_tasks;    // some may complete on a thread outside the team
  _Atomic uint64_t reduction_barrier[2]; // the number of the latest one that only serves a tree
  struct mutex_clock combiner;
  _Atomic uint64_t combined_after; // 1 + the barriers before the latest combining under a lock
  struct clock combined, cancellation;
};

// One thread's part in a team. Written by that thread alone. A worker's record outlives the team,
// since the runtime reports its end only when it next wakes.
struct member {
  struct team *team;
  struct member *outer; // this thread's part in the enclosing team, if it has one
  struct task *task;
  unsigned index, team_size;
  bool unchecked; // TSan is to ignore its accesses, and those of the tasks that it runs
  bool in_barrier;
  const void *barrier_site;
  struct member *waiting_as;        // in a barrier: this record, or that of the enclosing league
  uint64_t barriers;                // how many this member has begun
  uint64_t loops;                   // the same, since the last barrier
  struct mutex_clock *ordered;      // held while it is in an ordered region
  struct mutex_clock *combiner;     // held while this member folds its result into a reduction
  void (*combine)(void *, void *);  // the compiler's function for its latest reduction
  uint64_t checked_combiner_after;  // the team's combined_after, when this member set it
  bool at_combiner_lock;            // it asks for the lock of a user-defined reduction
  const struct lock *combiner_lock; // that lock, while it holds it
  struct {
    ompt_work_t kind; // ompt_work_loop for any schedule; never a taskloop
    enum schedule schedule;
    const void *site;
    uint64_t count;      // of iterations or sections
    uint64_t dispatched; // the iterations of the chunks that this member is known to have got
  } work;                // the latest worksharing construct

  // Written before it is listed in its team. Teammates read these at every barrier.
  _Alignas(CACHE_LINE) struct member *next;
  const struct thread *thread;
  uint64_t team_number;
};

enum task_deferral {
  TASK_DEFERRABLE,
  TASK_UNDEFERRED, // runs to its end before its creator goes on
  TASK_UNDEFERRED_IF_READY,
};

// Unless noted, written by the thread that creates or runs the task.
struct task {
  struct task *parent;
  struct team *team;
  struct taskgroup *member_of; // the taskgroup that waits for this task
  struct taskgroup *taskgroup; // the innermost one around the code that it is running
  const void *site;
  fiber_id fiber; // where it runs to its end; FIBER_NONE for an untied task
  fiber_id creator;
  unsigned char phase; // which of the team's barrier clocks waits for it
  bool implicit, untied;
  bool discarded;         // cancelled before it began
  unsigned char deferral; // an enum task_deferral
  atomic_bool cancelled;  // written by any thread that reports the task's end

  // Written by its children too.
  _Alignas(CACHE_LINE)
      atomic_uint references; // its own, one per unfinished child, one per untied activation
  struct clock children;

  struct clock start;
  struct depend_link *links;   // its own dependences
  struct depend_link *awaited; // those of the taskwait or undeferred child that it waits at
  struct depend_table *table;  // those of its children
  struct task *next_cancelled;
  uint64_t number; // never reused
};

// Unless noted, written by the task that opened it.
struct taskgroup {
  struct taskgroup *outer;
  const void *site;
  fiber_id owner;                 // the fiber that will wait, where that is certain
  struct mutex_clock *combiner;   // for a reduction with the task modifier
  struct clock completed;         // released by its tasks
  struct task *_Atomic cancelled; // added to by its tasks
};

// One stay of a task on a thread. A tied task has one; an untied task has one for each part.
struct activation {
  struct activation *below;
  struct task *task;
  struct member *member; // the thread's part in its innermost team
  fiber_id fiber;
  const void *frame;           // what was pushed on TSan's stack
  const void *wait_frame;      // the same, for the barrier or the wait for tasks that it is in
  const void *allocation_site; // where this task last asked the runtime for a task's storage
  enum wait_kind waits_for;
  bool nowait; // its dependent wait has this clause
};

// An owner is a task's number, or one of these. The runtime does not say when an untied task leaves a
// thread, so neither such an owner nor its thread is certain.
enum { OWNER_NONE, OWNER_UNCERTAIN };

// Written by whoever has just set or unset the lock.
struct holder {
  uint64_t owner;
  const struct thread *thread;
  const void *site;
  bool is_critical;
  bool is_nested; // its thread has held another lock meanwhile
};

// A lock or a critical region, or something that orders the iterations of a loop.
struct lock {
  struct table_entry entry; // under its shard's lock; the key is 0 once the lock is gone
  struct mutex_clock mutex;
  struct holder holder;
  uint64_t team_number; // of the latest team that has used it for a loop
};

// The thread's part in its innermost team, or NULL. The thread may be NULL too.
static inline struct member *thread_member(const struct thread *thread) {
  return thread && thread->running ? thread->running->member : NULL;
}

static inline bool has_teammates(const struct member *member) {
  return member->team_size > 1 && member->team->kind == TEAM_PARALLEL;
}
