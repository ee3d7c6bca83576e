#include "sanitizer/clock.h"

#include "sanitizer/code.h"

TSAN_IMPORT void __tsan_java_init(uintptr_t heap, uintptr_t size);

bool fibers_in_use;

/* Up to gcc 11, TSan's Java interface takes only addresses in a heap that it has been told of. Later
   runtimes must not be told, as they would search all of that heap for each report. */
void clocks_start(void) {
  if (__tsan_java_init && code_has_check("(jctx)) != ((0))"))
    __tsan_java_init(sizeof(void *), INTPTR_MAX & -sizeof(void *));
}

fiber_id fiber_id_new(void) {
  static _Atomic fiber_id next = FIBER_FIRST;
  return atomic_fetch_add_explicit(&next, 1, memory_order_relaxed);
}
