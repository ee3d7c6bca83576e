// The program's calls to libomp. Where a hook ends in a tail call, libomp still sees the site.
#include "abi/gcc_dependences.h"
#include "memory/access.h"
#include "ompt/runtime.h"

// Its allocators recycle memory unseen by TSan. None takes more than four words, `a` to `d`.

#define ALLOCATOR_HOOK(scope, name, bytes)                                                         \
  HOOK(scope, void *, name, (size_t a, size_t b, size_t c, size_t d)) {                            \
    accesses_hand_over(); /* it may free too */                                                    \
    void *block = real_##name(a, b, c, d);                                                         \
    access_forget(block, bytes);                                                                   \
    return block;                                                                                  \
  }

ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_alloc, a)
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_calloc, (a * b))
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_aligned_alloc, b)
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_aligned_calloc, (b * c))
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_realloc, b)
ALLOCATOR_HOOK(HOOK_PROGRAM, __kmpc_alloc, b)
ALLOCATOR_HOOK(HOOK_PROGRAM, __kmpc_aligned_alloc, c)
ALLOCATOR_HOOK(HOOK_PROGRAM, GOMP_alloc, b)
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_malloc, a)
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_calloc, (a * b))
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_realloc, b)
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_aligned_malloc, a)

#define FREE_HOOK(scope, name)                                                                     \
  HOOK(scope, void, name, (size_t a, size_t b, size_t c)) {                                        \
    accesses_hand_over();                                                                          \
    real_##name(a, b, c);                                                                          \
  }

FREE_HOOK(HOOK_ALLOCATOR, omp_free)
FREE_HOOK(HOOK_PROGRAM, __kmpc_free)
FREE_HOOK(HOOK_PROGRAM, kmp_free)

HOOK(HOOK_PROGRAM, void *, __kmpc_omp_task_alloc,
     (void *location, int id, int flags, size_t size, size_t shared_size, void *entry)) {
  void **task = real___kmpc_omp_task_alloc(location, id, flags, size, shared_size, entry);
  if (thread_member(__archer_this_thread))
    __archer_this_thread->running->allocation_site = __builtin_return_address(0);
  runtime_task_allocated(task, size, shared_size);
  return (void *)task;
}

// One member initializes every member's copy, while the others wait with no event.
#define TASK_MODIFIER_HOOK(name)                                                                   \
  HOOK(HOOK_PROGRAM, void *, name,                                                                 \
       (void *location, int id, int worksharing, int count, void *items)) {                        \
    tsan_ignore_begin();                                                                           \
    void *group = real_##name(location, id, worksharing, count, items);                            \
    tsan_ignore_end();                                                                             \
    if (thread_member(__archer_this_thread))                                                       \
      taskgroup_join_team_reduction(__archer_this_thread);                                         \
    return group;                                                                                  \
  }

TASK_MODIFIER_HOOK(__kmpc_taskred_modifier_init)
TASK_MODIFIER_HOOK(__kmpc_task_reduction_modifier_init)

// When a tool is attached, libomp writes past an array for these two kinds in a dependent wait,
// and may abort. `inout` waits for the same tasks or more.
static void avoid_set_dependences(struct dependence *dependences, int count) {
  for (int i = 0; i < count; i++)
    if (dependences[i].kind == DEPEND_MUTEXINOUTSET || dependences[i].kind == DEPEND_INOUTSET)
      dependences[i].kind = DEPEND_INOUT;
}

HOOK(HOOK_PROGRAM, void, __kmpc_omp_wait_deps,
     (void *location, int id, int count, struct dependence *list, int count2, void *list2)) {
  avoid_set_dependences(list, count);
  real___kmpc_omp_wait_deps(location, id, count, list, count2, list2);
}

HOOK(HOOK_PROGRAM, void, __kmpc_omp_taskwait_deps_51,
     (void *location, int id, int count, struct dependence *list, int count2, void *list2,
      int nowait)) {
  avoid_set_dependences(list, count);
  if (__archer_this_thread && __archer_this_thread->running)
    __archer_this_thread->running->nowait = nowait && count + count2;
  real___kmpc_omp_taskwait_deps_51(location, id, count, list, count2, list2, nowait);
}

HOOK(HOOK_PROGRAM, void, GOMP_task,
     (void *run, void *data, void *copy, long size, long alignment, bool deferrable, unsigned flags,
      uintptr_t *list, int priority, void *event)) {
  enum { HAS_DEPENDENCES = 8 };
  if (!deferrable && flags & HAS_DEPENDENCES)
    gcc_dependences_shorten(list);
  real_GOMP_task(run, data, copy, size, alignment, deferrable, flags, list, priority, event);
}

HOOK(HOOK_PROGRAM, void, GOMP_taskwait_depend, (uintptr_t *list)) {
  gcc_dependences_shorten(list);
  real_GOMP_taskwait_depend(list);
}

// The cancel event comes only once others can see the cancellation.
HOOK(HOOK_PROGRAM, int, __kmpc_cancel, (void *location, int id, int kind)) {
  flush_before_cancel(__archer_this_thread);
  return real___kmpc_cancel(location, id, kind);
}

// libomp looks at a taskgroup twice, for its event and for its answer, so the event may be missing.
static bool observe(bool cancelled) {
  if (cancelled)
    flush_after_cancel(__archer_this_thread);
  return cancelled;
}

HOOK(HOOK_PROGRAM, int, __kmpc_cancellationpoint, (void *location, int id, int kind)) {
  return observe(real___kmpc_cancellationpoint(location, id, kind));
}

HOOK(HOOK_PROGRAM, bool, GOMP_cancellation_point, (int kind)) {
  return observe(real_GOMP_cancellation_point(kind));
}

HOOK(HOOK_PROGRAM, bool, GOMP_cancel, (int kind, bool cancels)) {
  if (!cancels)
    return observe(real_GOMP_cancel(kind, cancels));
  flush_before_cancel(__archer_this_thread);
  return real_GOMP_cancel(kind, cancels);
}

// The hierarchical barrier raises no event for some steps of a tree reduction.
static void combine_in_tree(void *into, void *from) {
  const struct member *member = thread_member(__archer_this_thread);
  bool in_barrier = member->waiting_as;
  if (in_barrier)
    reduction_begin(__archer_this_thread, member->team);
  member->combine(into, from);
  if (in_barrier)
    reduction_end(__archer_this_thread);
}

#define REDUCE_HOOK(name)                                                                          \
  HOOK(HOOK_PROGRAM, int, name,                                                                    \
       (void *location, int id, int count, size_t size, void *data,                                \
        void (*combine)(void *, void *), void *lock)) {                                            \
    struct member *member = combine ? thread_member(__archer_this_thread) : NULL;                  \
    if (member)                                                                                    \
      member->combine = combine;                                                                   \
    return real_##name(location, id, count, size, data, member ? combine_in_tree : combine, lock); \
  }

REDUCE_HOOK(__kmpc_reduce)
REDUCE_HOOK(__kmpc_reduce_nowait)

// Before libomp 19 a test has the events of a set, and one that fails would seem to wait on.
#define TEST_HOOK(name)                                                                            \
  HOOK(HOOK_PROGRAM, int, name, (void *lock)) {                                                    \
    if (thread_current())                                                                          \
      __archer_this_thread->request.next_is_test = true;                                           \
    return real_##name(lock);                                                                      \
  }

TEST_HOOK(omp_test_lock)
TEST_HOOK(omp_test_lock_)
TEST_HOOK(omp_test_nest_lock)
TEST_HOOK(omp_test_nest_lock_)

// The lock's events do not tell a combiner's critical region from the user's.
HOOK(HOOK_PROGRAM, void, __kmpc_critical, (void *location, int id, void *variable)) {
  struct member *member = thread_member(__archer_this_thread);
  if (member && member->combine && member->team_size > 1 && !member->combiner_lock)
    member->at_combiner_lock = symbols_is_combiner_lock(variable);
  real___kmpc_critical(location, id, variable);
}
