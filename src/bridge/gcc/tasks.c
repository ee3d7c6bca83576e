// libomp's layer for gcc ignores `detach` and `omp_all_memory`, aborts at `inoutset`, and does not
// copy the data of an undeferred task. Such tasks are created through its interface for clang.
#include "abi/gcc_dependences.h"
#include "bridge/gcc/runtime.h"

struct task {
  char *shared;
  void *of_runtime[4];
  int (*body)(void *data);
  void *data;
};

struct task *__kmpc_omp_task_alloc(void *location, int thread, int flags, size_t size,
                                   size_t shared_size, int (*entry)(int thread, struct task *task));
void *__kmpc_task_allow_completion_event(void *location, int thread, struct task *task);
int __kmpc_omp_task_with_deps(void *location, int thread, struct task *task, int count,
                              struct dependence *list, int unaliased_count, void *unaliased);
void __kmpc_omp_task_begin_if0(void *location, int thread, struct task *task);
void __kmpc_omp_task_complete_if0(void *location, int thread, struct task *task);
void __kmpc_omp_wait_deps(void *location, int thread, int count, struct dependence *list,
                          int unaliased_count, void *unaliased);

// A tail call, so that it is in no stack. libomp ignores the result.
static int enter(int thread, struct task *task) {
  (void)thread;
  return task->body ? task->body(task->data) : 0;
}

static void start(int thread, struct task *task, bool deferrable, uintptr_t *list) {
  int count = list ? (int)gcc_dependence_count(list) : 0;
  struct dependence dependences[count + 1];
  for (int i = 0; i < count; i++)
    dependences[i] = gcc_dependence_at(list, i);
  if (deferrable) {
    __kmpc_omp_task_with_deps(NULL, thread, task, count, dependences, 0, NULL);
    return;
  }
  if (count)
    __kmpc_omp_wait_deps(NULL, thread, count, dependences, 0, NULL);
  __kmpc_omp_task_begin_if0(NULL, thread, task);
  enter(thread, task);
  __kmpc_omp_task_complete_if0(NULL, thread, task);
}

IF_LINKED void __archer_create_task(const struct gcc_task *wanted) {
  enum { TIED = 1, FINAL = 2, DETACHABLE = 64 };
  int thread = __kmpc_global_thread_num(NULL);
  int flags = TIED | (wanted->final ? FINAL : 0) | (wanted->event ? DETACHABLE : 0);
  struct task *task = __kmpc_omp_task_alloc(NULL, thread, flags, sizeof *task,
                                            wanted->size + wanted->alignment, enter);
  if (wanted->event) {
    *wanted->event = __kmpc_task_allow_completion_event(NULL, thread, task);
    if (wanted->data) // The task's own copy of the event comes first.
      *(void **)wanted->data = *wanted->event;
  }
  task->body = wanted->body;
  task->data =
      task->shared + (wanted->alignment ? -(uintptr_t)task->shared % wanted->alignment : 0);
  if (wanted->copy)
    wanted->copy(task->data, wanted->data);
  else if (wanted->data)
    memcpy(task->data, wanted->data, wanted->size);
  start(thread, task, wanted->deferrable, wanted->dependences);
}

BRIDGE void GOMP_taskwait_depend_nowait(uintptr_t *list) {
  __archer_create_task(&(struct gcc_task){.deferrable = true, .dependences = list});
}

static bool is_beyond_libomp(const uintptr_t *list) {
  for (size_t i = 0; i < gcc_dependence_count(list); i++) {
    struct dependence dependence = gcc_dependence_at(list, i);
    if (dependence.kind == DEPEND_INOUTSET || dependence.kind == DEPEND_ALL_MEMORY)
      return true;
  }
  return false;
}

void __real_GOMP_taskwait_depend(uintptr_t *list);

BRIDGE void __wrap_GOMP_taskwait_depend(uintptr_t *list) {
  if (is_beyond_libomp(list))
    __archer_create_task(&(struct gcc_task){.dependences = list});
  else
    __real_GOMP_taskwait_depend(list);
}

#define PARAMETERS                                                                                 \
  (int (*body)(void *), void *data, void (*copy)(void *to, void *from), long size, long alignment, \
   bool deferrable, unsigned flags, uintptr_t *list, int priority, void **event)
void __real_GOMP_task PARAMETERS;

// Other tasks go on by a tail call, which leaves libomp the program's return address.
BRIDGE void __wrap_GOMP_task PARAMETERS {
  enum { IS_FINAL = 2, HAS_DEPENDENCES = 8, IS_DETACHED = 1 << 13 };
  bool has_dependences = flags & HAS_DEPENDENCES, is_detached = flags & IS_DETACHED;
  if (is_detached || (copy && !deferrable) || (has_dependences && is_beyond_libomp(list))) {
    struct gcc_task task = {
        body, data, copy, size, alignment, deferrable, .final = flags & IS_FINAL};
    task.dependences = has_dependences ? list : NULL;
    task.event = is_detached ? event : NULL;
    __archer_create_task(&task);
    return;
  }
  __real_GOMP_task(body, data, copy, size, alignment, deferrable, flags, list, priority, event);
}
