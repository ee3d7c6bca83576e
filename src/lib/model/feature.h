// A feature is a file that listens to events: a check, a way to explore, a part of the profile.
// The linker collects what it declares with FEATURE_START, ON and STATE, so adding or deleting one
// touches no other file. See also OPTION (options.h), HOOK (elf/hook.h) and RECORD_WRITER (record.h).
#pragma once

#include "abi/assert.h"
#include "abi/marks.h"
#include "model/model.h"
#include "options.h"
#include "record.h"
#include "status.h"

// `count` pieces of `size` bytes, `stride` bytes apart, touched just before `site`.
struct access {
  const void *site;
  const char *address;
  size_t size, count;
  ptrdiff_t stride;
  bool writes;
};

// See abi/marks.h.
struct mark {
  struct mark_site *known;
  const void *site;
  const char *address, *other;
  uint64_t value;
  uint64_t answer; // what the plugin's code gets back; it begins as 0
  bool is_wanted;  // unless a listener sets this, the mark never comes again
};

// An event comes on the thread that it concerns. A `site` is a return address in the program, or
// NULL where the runtime gives none. Listeners are called in no particular order.
struct events {
  // At start-up, and at the first outermost region after a dlopen. Calls to libc are unseen.
  void (*modules_changed)(unsigned long long loaded);
  void (*fork_child)(void);
  void (*process_exit)(void); // before the last run record
  void (*watch)(void); // a few times a second, on the watchdog; see check/deadlock/deadlock.h

  void (*thread_begin)(struct thread *);   // its state is as an earlier thread may have left it
  void (*thread_exiting)(struct thread *); // more events may follow
  void (*thread_end)(struct thread *);
  void (*ignoring)(struct thread *, bool ignored); // TSan stops or resumes checking its accesses

  // These include the regions of one thread around serial code; see enum team_kind.
  void (*parallel_begin)(struct thread *, struct team *);
  void (*parallel_end)(struct thread *, struct team *);
  void (*implicit_task_begin)(struct thread *, struct member *);
  void (*implicit_task_end)(struct thread *, struct member *); // a worker's team is gone

  // A stretch is what a team runs between two barriers, or the ends of its region. `site` is the
  // construct that it follows. The first event may set member->unchecked.
  void (*stretch_choose)(struct thread *, struct member *, const void *site);
  void (*stretch_begin)(struct thread *, struct member *, const void *site);

  // member->barriers counts this one. After a `closing` one, a worker's team is gone.
  void (*barrier_begin)(struct thread *, struct member *, enum barrier_kind);
  void (*barrier_end)(struct thread *, struct member *, bool closing);

  // The running task waits for other tasks, which its thread may run meanwhile.
  void (*wait_begin)(struct thread *, enum wait_kind, const void *site);
  void (*wait_end)(struct thread *);

  // member->work describes the construct. A cancelled one, and gcc's single, have no end.
  void (*work_begin)(struct thread *, struct member *);
  void (*work_end)(struct thread *, struct member *);
  void (*dispatch)(struct thread *, struct member *, uint64_t iterations); // 0 for a section
  void (*masked)(struct thread *, bool begins, const void *site);
  void (*doacross)(struct thread *, bool source, uint64_t iteration); // a sink has been passed

  void (*task_create)(struct thread *, struct task *);
  void (*task_schedule)(struct thread *, struct task *); // it is about to start or resume here
  // It completes, detaches, is fulfilled or is cancelled. The record is still valid.
  void (*task_status)(struct thread *, struct task *, ompt_task_status_t);
  // thread->running has just been pushed, or is about to be popped. A listener may switch fibers.
  void (*activation_begin)(struct thread *, struct activation *);
  void (*activation_end)(struct thread *, struct activation *);

  // A lock's `acquired` comes after its last holder's `released`. A failed test raises `acquire`
  // alone. The inner levels of a nestable lock raise `acquire` and `nest_lock`.
  void (*mutex_acquire)(struct thread *, ompt_mutex_t, ompt_wait_id_t, const void *site);
  void (*mutex_acquired)(struct thread *, ompt_mutex_t, ompt_wait_id_t, const void *site);
  void (*mutex_released)(struct thread *, ompt_mutex_t, ompt_wait_id_t, const void *site);
  void (*nest_lock)(struct thread *, bool begins, ompt_wait_id_t, const void *site);
  void (*lock_init)(struct thread *, ompt_mutex_t, ompt_wait_id_t, const void *site);
  void (*lock_forget)(struct thread *, struct lock *); // its record is about to be given back
  void (*flush)(struct thread *);

  // From the plugin's code; see memory/access.h.
  void (*access)(struct thread *, const struct access *);
  void (*mark)(struct thread *, struct mark *);
};

// An entry of the linker's table. A file may have several.
struct feature {
  bool (*start)(void);
  int *is_on; // What the file's `start` has returned.
  struct events on;
};

#define FEATURE_ENTRY(name) SECTION_ENTRY(archer_features) static const struct feature name

// Each file has its own. If it is off, it hears no event and has no state. HOOK_IF can take it too.
__attribute__((unused)) static int feature_is_on = true;

// Begins a function that runs once, before any event, and returns whether the feature is on.
#define FEATURE_START                                                                              \
  static bool start(void);                                                                         \
  FEATURE_ENTRY(feature_start) = {.start = start, .is_on = &feature_is_on};                        \
  static bool start(void)

// The same where a condition is all.
#define FEATURE_IF(condition)                                                                      \
  FEATURE_START {                                                                                  \
    return condition;                                                                              \
  }                                                                                                \
  static bool start(void)

// Has a function listen to an event.
#define LISTENER(event, function)                                                                  \
  FEATURE_ENTRY(listener_##event) = {.is_on = &feature_is_on, .on.event = (function)}

// Begins the listener on_EVENT, as in `ON(wait_end, struct thread *thread) { ... }`.
#define ON(event, ...)                                                                             \
  static void on_##event(__VA_ARGS__);                                                             \
  LISTENER(event, on_##event);                                                                     \
  static void on_##event(MAYBE_UNUSED(__VA_ARGS__))

// Each event's listeners fill its field from the first row on.
extern struct events listeners[];

#define EMIT(event, ...)                                                                           \
  for (const struct events *listener = listeners; listener->event; listener++)                     \
  listener->event(__VA_ARGS__)

// Valid from the first event on.
extern ompt_get_task_info_t runtime_get_task_info;

void features_start(void);

struct feature_state {
  const int *is_on;
  size_t *offset;
  enum record_kind kind;
  size_t size, alignment;
};

#define RECORD_KIND(record)                                                                        \
  _Generic((struct record *)NULL,                                                                  \
      struct thread *: RECORD_THREAD,                                                              \
      struct team *: RECORD_TEAM,                                                                  \
      struct member *: RECORD_MEMBER,                                                              \
      struct task *: RECORD_TASK,                                                                  \
      struct activation *: RECORD_ACTIVATION,                                                      \
      struct lock *: RECORD_LOCK)

// Adds a zeroed `type` to every `struct record`, and defines the function that returns its address.
// Only a thread has room for more than a few hundred bytes.
#define STATE(record, type, function)                                                              \
  static size_t offset_##function;                                                                 \
  static inline __typeof__(type) *function(const struct record *owner) {                           \
    DEBUG_ASSERT(offset_##function);                                                               \
    return (void *)((char *)owner + offset_##function);                                            \
  }                                                                                                \
  SECTION_ENTRY(archer_states)                                                                     \
  static const struct feature_state state_##function = {                                           \
      &feature_is_on, &offset_##function, RECORD_KIND(record), sizeof(type), _Alignof(type)}

// With the features' state.
extern size_t record_sizes[RECORD_KINDS];
