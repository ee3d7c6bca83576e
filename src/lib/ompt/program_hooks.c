/* The program's calls to libomp. */
#include "model/taskgroup.h"
#include "ompt/runtime.h"

/* Its allocators recycle memory unseen by TSan. */

#define ALLOCATOR_HOOK(scope, name, parameters, arguments, bytes)                                  \
  HOOK(scope, void *, name, parameters) {                                                          \
    void *block = real_##name arguments;                                                           \
    tsan_forget(block, bytes);                                                                     \
    return block;                                                                                  \
  }

typedef uintptr_t handle;
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_alloc, (size_t size, handle a), (size, a), size)
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_calloc, (size_t n, size_t size, handle a), (n, size, a),
               (n * size))
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_aligned_alloc, (size_t align, size_t size, handle a),
               (align, size, a), size)
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_aligned_calloc, (size_t align, size_t n, size_t size, handle a),
               (align, n, size, a), (n * size))
ALLOCATOR_HOOK(HOOK_ALLOCATOR, omp_realloc, (void *old, size_t size, handle a, handle b),
               (old, size, a, b), size)
ALLOCATOR_HOOK(HOOK_PROGRAM, __kmpc_alloc, (int id, size_t size, handle a), (id, size, a), size)
ALLOCATOR_HOOK(HOOK_PROGRAM, __kmpc_aligned_alloc, (int id, size_t align, size_t size, handle a),
               (id, align, size, a), size)
ALLOCATOR_HOOK(HOOK_PROGRAM, GOMP_alloc, (size_t align, size_t size, handle a), (align, size, a),
               size)
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_malloc, (size_t size), (size), size)
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_calloc, (size_t n, size_t size), (n, size), (n * size))
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_realloc, (void *old, size_t size), (old, size), size)
ALLOCATOR_HOOK(HOOK_PROGRAM, kmp_aligned_malloc, (size_t size, size_t align), (size, align), size)

HOOK(HOOK_PROGRAM, void *, __kmpc_omp_task_alloc,
     (void *location, int id, int flags, size_t size, size_t shared_size, void *entry)) {
  void **task = real___kmpc_omp_task_alloc(location, id, flags, size, shared_size, entry);
  struct thread *thread = archer_this_thread;
  if (thread && thread->running)
    thread->running->allocation_site = __builtin_return_address(0);
  if (runtime_storage_is_stale()) {
    tsan_forget((void *)task, size);
    tsan_forget(task[0], shared_size);
  }
  return (void *)task;
}

/* One member initializes every member's copy, while the others wait with no event. */
HOOK(HOOK_PROGRAM, void *, __kmpc_taskred_modifier_init,
     (void *location, int id, int worksharing, int count, void *items)) {
  tsan_ignore_begin();
  void *group = real___kmpc_taskred_modifier_init(location, id, worksharing, count, items);
  tsan_ignore_end();
  struct thread *thread = archer_this_thread;
  if (thread && thread->running)
    taskgroup_join_team_reduction(thread);
  return group;
}

struct kmp_dependence {
  intptr_t address;
  size_t length;
  unsigned char flags;
};

/* When a tool is attached, libomp writes past an array for these two kinds in a dependent wait,
   and may abort. `inout` waits for the same tasks or more. */
static void avoid_set_dependences(struct kmp_dependence *dependences, int count) {
  enum { INOUT = 3, MUTEXINOUTSET = 4, INOUTSET = 8 };
  for (int i = 0; i < count; i++)
    if (dependences[i].flags == MUTEXINOUTSET || dependences[i].flags == INOUTSET)
      dependences[i].flags = INOUT;
}

HOOK(HOOK_PROGRAM, void, __kmpc_omp_wait_deps,
     (void *location, int id, int count, struct kmp_dependence *list, int count2, void *list2)) {
  avoid_set_dependences(list, count);
  real___kmpc_omp_wait_deps(location, id, count, list, count2, list2);
}

HOOK(HOOK_PROGRAM, void, __kmpc_omp_taskwait_deps_51,
     (void *location, int id, int count, struct kmp_dependence *list, int count2, void *list2,
      int nowait)) {
  avoid_set_dependences(list, count);
  real___kmpc_omp_taskwait_deps_51(location, id, count, list, count2, list2, nowait);
}
