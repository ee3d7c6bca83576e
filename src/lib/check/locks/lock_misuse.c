// The rules for omp_lock_t and omp_nest_lock_t. libomp may assert or crash before it raises an
// event, so the program's calls are hooked. Each hook ends in a tail call, which keeps the site of
// the events in the program.
#include "check/locks/locks.h"

OPTION(lock_misuse, 1, "report a lock that is used against the rules of the lock routines");

enum { HANDLE_COUNTS = 1 << 14, GRAVES = 256 };

struct usage {
  bool initialized;
  unsigned inner_levels; // of a nestable lock; written by its holder
};

STATE(lock, struct usage, usage_of);
static void (*init_lock)(void *), (*init_nest_lock)(void *);

// A lock variable holds the runtime's handle, so one that was moved after omp_init_lock still works.
// These count the live locks by handle.
static atomic_uint live_handles[HANDLE_COUNTS];

// Some of the latest destroyed locks, for the message alone.
static struct grave {
  const void *_Atomic lock, *_Atomic site;
} graves[GRAVES];

// The initial task of a forked child is a new one to the runtime, but not to the program.
static bool forked;

static uint32_t handle_in(const void *variable) {
  return __atomic_load_n((const uint32_t *)variable, __ATOMIC_RELAXED);
}

// An odd handle is the lock itself, whose owner is kept above the lowest byte.
static atomic_uint *count_of(uint32_t handle) {
  return &live_handles[(handle % 2 ? handle & 0xff : handle) % HANDLE_COUNTS];
}

static struct grave *grave_of(const void *variable) {
  return &graves[table_hash((uintptr_t)variable, 0) % GRAVES];
}

struct call {
  const char *routine;
  const void *site;
};

// `earlier` is where the lock was set, or without a thread where it was destroyed.
// Not inlined, so that a hook has no local variable that would keep it from a tail call.
__attribute__((noinline)) static void report(struct call call, const char *fault, const char *cure,
                                             struct holder earlier) {
  struct finding *finding = finding_begin(KIND_LOCK_MISUSE, call.site, NULL);
  if (!finding)
    return;
  finding_detail(finding, "%s is called on a lock that %s.", call.routine, fault);
  finding_cure(finding, "%s", cure);
  finding_add_here(finding, call.site, "calls %s", call.routine);
  if (earlier.site && earlier.thread)
    finding_add_site(finding, thread_number(earlier.thread), earlier.site, "set the lock");
  else if (earlier.site)
    finding_add_site(finding, FINDING_NO_THREAD, earlier.site, "it was destroyed");
  finding_end(finding);
}

// The record of the lock, if it is initialized and can be judged.
static const struct lock *usable_lock(const void *variable, struct call call) {
  struct thread *thread = checks_follow_events() ? thread_current() : NULL;
  const struct lock *lock =
      thread && variable ? lock_of(thread, ompt_mutex_lock, (uintptr_t)variable) : NULL;
  if (!lock || usage_of(lock)->initialized)
    return lock;
  uint32_t handle = handle_in(variable);
  if (handle && *count_of(handle)) {
    usage_of(lock)->initialized = true;
    return lock;
  }
  const struct grave *grave = grave_of(variable);
  if (grave->lock == variable)
    report(call, "has been destroyed, and so is not initialized",
           "Destroy the lock only after its last use, or initialize it again.",
           (struct holder){.site = grave->site});
  else
    report(call, "is not initialized",
           "Call omp_init_lock (omp_init_nest_lock for a nestable lock) on each lock before its "
           "first use. Zeroed memory is not a lock.",
           (struct holder){0});
  return NULL;
}

// These return whether to go on with the call.

static bool check_use(const void *variable, struct call call) {
  usable_lock(variable, call);
  return true;
}

static bool check_set(const void *variable, struct call call) {
  const struct lock *lock = usable_lock(variable, call);
  const struct holder *holder = lock ? &lock->holder : NULL;
  if (holder && holder->owner > OWNER_UNCERTAIN && holder->thread == __archer_this_thread &&
      holder->owner == lock_owner(__archer_this_thread))
    report(call, "the same task already holds: it is set twice, and the task waits for itself",
           "Unset the lock on every path before it is set again, or use an omp_nest_lock_t.",
           *holder);
  return true;
}

static bool is_another_tasks(const struct lock *lock) {
  const struct holder *holder = &lock->holder;
  uint64_t caller = lock_owner(__archer_this_thread);
  // libomp lets the tasks of one thread share a nestable lock.
  bool nested = usage_of(lock)->inner_levels && holder->thread == __archer_this_thread;
  return holder->owner != caller && holder->owner != OWNER_UNCERTAIN && caller != OWNER_UNCERTAIN &&
         !nested && !forked;
}

// libomp would crash on a lock that is free.
static bool check_unset(const void *variable, struct call call) {
  const struct lock *lock = usable_lock(variable, call);
  if (lock && lock->holder.owner == OWNER_NONE) {
    report(call, "is not set: no thread holds it",
           "Unset the lock exactly once for each time that it is set, and only after a test that "
           "succeeded.",
           (struct holder){0});
    return false;
  }
  if (lock && is_another_tasks(lock))
    report(call,
           lock->holder.thread == __archer_this_thread
               ? "the calling task does not own: another task of the same thread set it"
               : "the calling task does not own: another thread set it",
           "Unset the lock in the task that set it; each parallel region has tasks of its own. To "
           "signal another thread, use a barrier, a task dependence or an atomic flag.",
           lock->holder);
  return true;
}

static bool check_destroy(const void *variable, struct call call) {
  const struct lock *lock = usable_lock(variable, call);
  if (!lock)
    return true;
  if (lock->holder.owner != OWNER_NONE)
    report(call, "is still set: it is destroyed while held",
           "Unset the lock before it is destroyed.", lock->holder);
  atomic_uint *count = count_of(handle_in(variable));
  if (*count)
    --*count;
  grave_of(variable)->site = call.site;
  grave_of(variable)->lock = variable;
  return true;
}

// Of a routine that returns nothing, the result is passed on and never read.
#define LOCK_HOOK(check, routine, name)                                                            \
  HOOK_IF(&option_lock_misuse, HOOK_PROGRAM, int, name, (void *lock)) {                            \
    bool goes_on = check(lock, (struct call){#routine, __builtin_return_address(0)});              \
    return goes_on ? real_##name(lock) : 0;                                                        \
  }
#define C_AND_FORTRAN(check, name) LOCK_HOOK(check, name, name) LOCK_HOOK(check, name, name##_)

C_AND_FORTRAN(check_set, omp_set_lock)
C_AND_FORTRAN(check_use, omp_set_nest_lock)
C_AND_FORTRAN(check_use, omp_test_lock)
C_AND_FORTRAN(check_use, omp_test_nest_lock)
C_AND_FORTRAN(check_unset, omp_unset_lock)
C_AND_FORTRAN(check_unset, omp_unset_nest_lock)
C_AND_FORTRAN(check_destroy, omp_destroy_lock)
C_AND_FORTRAN(check_destroy, omp_destroy_nest_lock)

ON(lock_init, struct thread *thread, ompt_mutex_t kind, ompt_wait_id_t id, const void *site) {
  // libomp's first handle is 0, which must be left to mean zeroed memory. So that lock gets another.
  static atomic_bool zero_is_spent;
  void *variable = (void *)(uintptr_t)id;
  void (*initialize)(void *) = kind == ompt_mutex_nest_lock ? init_nest_lock : init_lock;
  if (!handle_in(variable) && initialize && !atomic_exchange(&zero_is_spent, true)) {
    initialize(variable);
    return;
  }
  usage_of(lock_of(thread, kind, id))->initialized = true;
  ++*count_of(handle_in(variable));
}

ON(nest_lock, struct thread *thread, bool begins, ompt_wait_id_t id, const void *site) {
  usage_of(lock_of(thread, ompt_mutex_nest_lock, id))->inner_levels += begins ? 1 : -1;
}

ON(fork_child, void) {
  forked = true;
}

FEATURE_START {
  SET_FUNCTION(init_lock, hooks_runtime_function("omp_init_lock"));
  SET_FUNCTION(init_nest_lock, hooks_runtime_function("omp_init_nest_lock"));
  return check_start(&option_lock_misuse);
}
