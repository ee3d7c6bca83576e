#include "sanitizer/atomics.h"

#include "sanitizer/hook.h"

void (*atomics_on_flush)(void);

HOOK(HOOK_GCC_CODE, void, __tsan_atomic_thread_fence, (int order)) {
  real___tsan_atomic_thread_fence(order);
  if (atomics_on_flush && order != __ATOMIC_RELAXED)
    atomics_on_flush();
}
