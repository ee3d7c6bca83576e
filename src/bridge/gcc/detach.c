// libomp's layer for gcc ignores `detach`, and the program then fulfils an event that was never
// made. Such a task is created as clang's code would.
#include "bridge/linkage.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

struct task {
  char *shared;
  void *of_runtime[4];
  int (*body)(void *data);
  void *data;
};

struct dependence {
  uintptr_t address;
  size_t length;
  unsigned char kind;
};

int __kmpc_global_thread_num(void *location);
struct task *__kmpc_omp_task_alloc(void *location, int thread, int flags, size_t size,
                                   size_t shared_size, int (*entry)(int thread, struct task *task));
void *__kmpc_task_allow_completion_event(void *location, int thread, struct task *task);
int __kmpc_omp_task_with_deps(void *location, int thread, struct task *task, int count,
                              struct dependence *list, int unaliased_count, void *unaliased);
void __kmpc_omp_task_begin_if0(void *location, int thread, struct task *task);
void __kmpc_omp_task_complete_if0(void *location, int thread, struct task *task);
void GOMP_taskwait_depend(uintptr_t *list);

enum { GCC_FINAL = 2, GCC_HAS_DEPENDENCES = 8, GCC_DETACHED = 1 << 13 };
enum { TIED = 1, FINAL = 2, DETACHABLE = 64 };
enum { IN = 1, INOUT = 3, MUTEXINOUTSET = 4 }; // in both runtimes

// gcc's list is a count and the number of `out` addresses; or 0, a count and the numbers of `out`,
// `mutexinoutset` and `in` addresses, with depend objects at its end.
static struct dependence dependence_at(const uintptr_t *list, size_t i) {
  if (list[0])
    return (struct dependence){list[2 + i], 0, i < list[1] ? INOUT : IN};
  if (i < list[2] + list[3] + list[4])
    return (struct dependence){list[5 + i], 0,
                               i < list[2]             ? INOUT
                               : i < list[2] + list[3] ? MUTEXINOUTSET
                                                       : IN};
  const uintptr_t *object = (const uintptr_t *)list[5 + i];
  return (struct dependence){object[0], 0,
                             object[1] == IN || object[1] == MUTEXINOUTSET ? object[1] : INOUT};
}

// A tail call, so that it is in no stack. libomp ignores the result.
static int enter(int thread, struct task *task) {
  (void)thread;
  return task->body(task->data);
}

__attribute__((noinline)) static void start(struct task *task, bool deferrable, uintptr_t *list) {
  int thread = __kmpc_global_thread_num(NULL);
  if (!deferrable) {
    if (list)
      GOMP_taskwait_depend(list);
    __kmpc_omp_task_begin_if0(NULL, thread, task);
    enter(thread, task);
    __kmpc_omp_task_complete_if0(NULL, thread, task);
    return;
  }
  size_t count = !list ? 0 : list[0] ? list[0] : list[1];
  struct dependence dependences[count + 1];
  for (size_t i = 0; i < count; i++)
    dependences[i] = dependence_at(list, i);
  __kmpc_omp_task_with_deps(NULL, thread, task, (int)count, dependences, 0, NULL);
}

#define PARAMETERS                                                                                 \
  (int (*body)(void *), void *data, void (*copy)(void *to, void *from), long size, long alignment, \
   bool deferrable, unsigned flags, uintptr_t *list, int priority, void **event)
void __real_GOMP_task PARAMETERS;

BRIDGE void __wrap_GOMP_task PARAMETERS {
  if (!(flags & GCC_DETACHED)) {
    __real_GOMP_task(body, data, copy, size, alignment, deferrable, flags, list, priority, event);
    return;
  }
  int thread = __kmpc_global_thread_num(NULL);
  struct task *task =
      __kmpc_omp_task_alloc(NULL, thread, TIED | DETACHABLE | (flags & GCC_FINAL ? FINAL : 0),
                            sizeof *task, size + alignment, enter);
  *event = __kmpc_task_allow_completion_event(NULL, thread, task);
  if (data) // The task's own copy of the event comes first.
    *(void **)data = *event;
  task->body = body;
  task->data = task->shared + (alignment ? -(uintptr_t)task->shared % alignment : 0);
  if (copy)
    copy(task->data, data);
  else if (data)
    memcpy(task->data, data, size);
  start(task, deferrable, flags & GCC_HAS_DEPENDENCES ? list : NULL);
}
