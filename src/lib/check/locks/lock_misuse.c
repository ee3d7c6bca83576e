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
  const void *variable, *site;
};

// `earlier` is where the lock was set, or without a thread where it was destroyed. It may be NULL.
static void report(const struct call *call, const char *fault, const char *cure,
                   const struct holder *earlier) {
  struct finding *finding = finding_begin(KIND_LOCK_MISUSE, call->site, NULL);
  if (!finding)
    return;
  finding_detail(finding, "%s is called on a lock that %s.", call->routine, fault);
  finding_cure(finding, "%s", cure);
  struct stack stack;
  stack_of_caller(&stack, __archer_this_thread, call->site);
  finding_add_stack(finding, thread_number(__archer_this_thread), &stack, "calls %s",
                    call->routine);
  if (earlier && earlier->site && earlier->thread)
    finding_add_site(finding, thread_number(earlier->thread), earlier->site, "set the lock");
  else if (earlier && earlier->site)
    finding_add_site(finding, FINDING_NO_THREAD, earlier->site, "it was destroyed");
  finding_end(finding);
}

// The record of the lock, if it is initialized and can be judged.
static const struct lock *usable_lock(const struct call *call) {
  struct thread *thread = checks_follow_events() ? thread_current() : NULL;
  const struct lock *lock =
      thread && call->variable ? lock_of(thread, ompt_mutex_lock, (uintptr_t)call->variable) : NULL;
  if (!lock || usage_of(lock)->initialized)
    return lock;
  uint32_t handle = handle_in(call->variable);
  if (handle && *count_of(handle)) {
    usage_of(lock)->initialized = true;
    return lock;
  }
  const struct grave *grave = grave_of(call->variable);
  if (grave->lock == call->variable)
    report(call, "has been destroyed, and so is not initialized",
           "Destroy the lock only after its last use, or initialize it again.",
           &(struct holder){.site = grave->site});
  else
    report(call, "is not initialized",
           "Call omp_init_lock (omp_init_nest_lock for a nestable lock) on each lock before its "
           "first use. Zeroed memory is not a lock.",
           NULL);
  return NULL;
}

// The record is read now and written soon. Fetched for writing, it moves between cores only once.
static void fetch_record(const void *variable) {
#if defined(__x86_64__)
  const char *record = __archer_this_thread
                           ? (const char *)*lock_cached(__archer_this_thread, (uintptr_t)variable)
                           : NULL;
  for (size_t at = 0; record && at < record_sizes[RECORD_LOCK]; at += CACHE_LINE)
    __asm__("prefetchw %0" : : "m"(record[at]));
#else
  (void)variable;
#endif
}

static void check_set(const struct call *call) {
  fetch_record(call->variable);
  const struct lock *lock = usable_lock(call);
  const struct holder *holder = lock ? &lock->holder : NULL;
  if (holder && holder->owner > OWNER_UNCERTAIN && holder->thread == __archer_this_thread &&
      holder->owner == lock_owner(__archer_this_thread))
    report(call, "the same task already holds: it is set twice, and the task waits for itself",
           "Unset the lock on every path before it is set again, or use an omp_nest_lock_t.",
           holder);
}

static bool is_another_tasks(const struct lock *lock) {
  const struct holder *holder = &lock->holder;
  uint64_t caller = lock_owner(__archer_this_thread);
  // libomp lets the tasks of one thread share a nestable lock.
  bool nested = usage_of(lock)->inner_levels && holder->thread == __archer_this_thread;
  return holder->owner != caller && holder->owner != OWNER_UNCERTAIN && caller != OWNER_UNCERTAIN &&
         !nested && !forked;
}

// Returns whether to go on with the call. libomp would crash on a lock that is free.
static bool check_unset(const struct call *call) {
  const struct lock *lock = usable_lock(call);
  if (lock && lock->holder.owner == OWNER_NONE) {
    report(call, "is not set: no thread holds it",
           "Unset the lock exactly once for each time that it is set, and only after a test that "
           "succeeded.",
           NULL);
    return false;
  }
  if (lock && is_another_tasks(lock))
    report(call,
           lock->holder.thread == __archer_this_thread
               ? "the calling task does not own: another task of the same thread set it"
               : "the calling task does not own: another thread set it",
           "Unset the lock in the task that set it; each parallel region has tasks of its own. To "
           "signal another thread, use a barrier, a task dependence or an atomic flag.",
           &lock->holder);
  return true;
}

static void check_destroy(const struct call *call) {
  const struct lock *lock = usable_lock(call);
  if (!lock)
    return;
  if (lock->holder.owner != OWNER_NONE)
    report(call, "is still set: it is destroyed while held",
           "Unset the lock before it is destroyed.", &lock->holder);
  atomic_uint *count = count_of(handle_in(call->variable));
  if (*count)
    --*count;
  grave_of(call->variable)->site = call->site;
  grave_of(call->variable)->lock = call->variable;
}

// Not inlined, so that a hook has no local variable that would keep it from a tail call.
enum action { SET, SET_AGAIN, UNSET, DESTROY };
__attribute__((noinline)) static bool check(enum action action, const char *routine,
                                            const void *variable, const void *site) {
  const struct call call = {routine, variable, site};
  if (action == UNSET)
    return check_unset(&call);
  if (action == SET)
    check_set(&call);
  else if (action == SET_AGAIN)
    usable_lock(&call);
  else
    check_destroy(&call);
  return true;
}

#define ACTION_HOOK(action, routine, name)                                                         \
  HOOK_IF(&option_lock_misuse, HOOK_PROGRAM, void, name, (void *lock)) {                           \
    if (check(action, #routine, lock, __builtin_return_address(0)))                                \
      real_##name(lock);                                                                           \
  }

#define TEST_HOOK(action, routine, name)                                                           \
  HOOK_IF(&option_lock_misuse, HOOK_PROGRAM, int, name, (void *lock)) {                            \
    check(action, #routine, lock, __builtin_return_address(0));                                    \
    return real_##name(lock);                                                                      \
  }

#define C_AND_FORTRAN(hook, action, name) hook(action, name, name) hook(action, name, name##_)

C_AND_FORTRAN(ACTION_HOOK, SET, omp_set_lock)
C_AND_FORTRAN(ACTION_HOOK, SET_AGAIN, omp_set_nest_lock)
C_AND_FORTRAN(TEST_HOOK, SET_AGAIN, omp_test_lock)
C_AND_FORTRAN(TEST_HOOK, SET_AGAIN, omp_test_nest_lock)
C_AND_FORTRAN(ACTION_HOOK, UNSET, omp_unset_lock)
C_AND_FORTRAN(ACTION_HOOK, UNSET, omp_unset_nest_lock)
C_AND_FORTRAN(ACTION_HOOK, DESTROY, omp_destroy_lock)
C_AND_FORTRAN(ACTION_HOOK, DESTROY, omp_destroy_nest_lock)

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
