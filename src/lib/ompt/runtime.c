#include "ompt/runtime.h"

SECTION_DECLARE(const struct callback, archer_callbacks);

struct runtime runtime;

bool runtime_attach(ompt_function_lookup_t lookup) {
  runtime_get_task_info = (ompt_get_task_info_t)lookup("ompt_get_task_info");
  runtime.get_task_memory = (ompt_get_task_memory_t)lookup("ompt_get_task_memory");
  ompt_set_callback_t set_callback = (ompt_set_callback_t)lookup("ompt_set_callback");
  if (!set_callback || !runtime_get_task_info || !runtime.get_task_memory)
    return false;
  SECTION_EACH (const struct callback, callback, archer_callbacks) {
    bool raised = set_callback(callback->event, callback->function) == ompt_set_always;
    if (!raised && callback->is_needed)
      return false;
    runtime.lacks_dispatch |= !raised && callback->event == ompt_callback_dispatch;
  }
  // After a barrier in a team of one, libomp 14 fails an assertion at the region's end.
  runtime.wait_for_tasks = (void (*)(void))(uintptr_t)hooks_runtime_function(
      runtime.lacks_dispatch ? "GOMP_taskwait" : "GOMP_barrier");
  return true;
}

void runtime_hook_new_modules(void) {
  static _Atomic unsigned long long hooked;
  unsigned long long loaded = modules_loaded();
  if (loaded == hooked)
    return;
  int saved_errno = tsan_unseen_begin();
  tsan_list_modules();
  enum hooks_outcome outcome = hooks_bind(loaded);
  if (outcome == HOOKS_FAILED)
    status_limit(LIMIT_IMPORTS);
  if (outcome != HOOKS_TRY_LATER) {
    hooked = loaded;
    EMIT(modules_changed, loaded);
  }
  tsan_unseen_end(saved_errno);
}
