// The OpenMP runtime that started us, and what every callback needs of it.
#pragma once

#include "model/feature.h"

extern struct runtime {
  // Set once, before any callback.
  ompt_get_task_memory_t get_task_memory;
  void (*wait_for_tasks)(void); // may be NULL
  int lacks_dispatch;           // libomp 14 and 15 raise no such event

  atomic_bool has_taskloops;
} runtime;

struct callback {
  ompt_callbacks_t event;
  ompt_callback_t function;
  bool is_needed;
};

#define CALLBACK(event, is_needed, ...)                                                            \
  static void on_##event(__VA_ARGS__);                                                             \
  SECTION_ENTRY(archer_callbacks)                                                                  \
  static const struct callback callback_##event = {ompt_callback_##event,                          \
                                                   (ompt_callback_t)on_##event, is_needed};        \
  static void on_##event(MAYBE_UNUSED(__VA_ARGS__))

// These begin the callback on_EVENT: one that checking needs, and one that a runtime may lack.
#define ON_OMPT(event, ...) CALLBACK(event, true, __VA_ARGS__)
#define ON_OMPT_IF_RAISED(event, ...) CALLBACK(event, false, __VA_ARGS__)

// Registers the callbacks. Returns false if the runtime lacks something that checking needs.
bool runtime_attach(ompt_function_lookup_t lookup);

// Hooks the modules loaded since the last call. Not for workers; see hooks_bind.
void runtime_hook_new_modules(void);

// Erases the history of a new task's storage, where that is needed.
void runtime_task_allocated(void **task, size_t size, size_t shared_size);

// The code address of a construct, or NULL where libomp gives none or one of its own.
static inline const void *runtime_site(const void *code) {
  return module_contains(runtime_module, code) ? NULL : code;
}

static inline struct team *runtime_team(const ompt_data_t *data) {
  return data ? data->ptr : NULL;
}

// The data of implicit tasks and of a dependent wait's stand-in task stay empty. libomp copies them
// to a slot that it asserts to be empty when such a wait begins, and in a league it mixes up the
// data of gcc's implicit tasks. So a task that has no record is marked with this instead.
#define RUNTIME_NO_RECORD ((void *)1)

// The record of a task that `thread` is running, or is about to, or NULL.
static inline struct task *runtime_task(const struct thread *thread, const ompt_data_t *data) {
  if (data && data->ptr)
    return data->ptr == RUNTIME_NO_RECORD ? NULL : data->ptr;
  const struct member *member = data ? thread_member(thread) : NULL;
  return member ? member->task : NULL;
}

// The calling thread, if it is running the task that an event names, or else NULL.
static inline struct thread *runtime_thread_in(const ompt_data_t *task_data) {
  struct thread *thread = __archer_this_thread;
  if (!thread_member(thread))
    return NULL;
  const struct task *task = runtime_task(thread, task_data);
  return thread->running->task == task || task_return_to(thread, task) ? thread : NULL;
}
