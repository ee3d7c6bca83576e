#include "tsan/private/thread_state.h"

#include "tsan/tsan.h"

enum { VALUES_IN_CELL = 4, ACCESS_READS = 1, ACCESS_IS_ATOMIC = 2 };

static void act(const struct sanitizer_link *link, void **fiber, const char *address, size_t size,
                const struct reenacted_access *side) {
  char name[sizeof "OpenMP thread 4294967295"];
  int saved_errno = tsan_unseen_begin();
  snprintf(name, sizeof name, "OpenMP thread %u", side->thread_number);
  tsan_unseen_end(saved_errno);
  if (!*fiber)
    *fiber = tsan_fiber_create(name);
  tsan_fiber_switch(*fiber);
  tsan_fiber_rename(*fiber, name);
  // A new epoch, which no earlier access shares. It also renews a slot that TSan has taken away.
  tsan_release_store((void *)fiber);
  for (size_t i = 0; i < side->outer_count; i++)
    __tsan_func_entry((const void *)side->outer_frames[i]);
  for (size_t i = 0; i < side->inner_count; i++)
    __tsan_func_entry((const void *)side->inner_frames[i]);
  link->check_access(*fiber, side->site, address, size,
                     (side->writes ? 0 : ACCESS_READS) | (side->is_atomic ? ACCESS_IS_ATOMIC : 0));
  for (size_t i = 0; i < side->outer_count + side->inner_count; i++)
    __tsan_func_exit();
}

void reenact_race(const struct sanitizer_link *link, const char *address, size_t size,
                  const struct reenacted_access sides[2]) {
  static void *fibers[2];
  void *own = tsan_fiber_current();
  // The fibers must meet each other alone, and leave no trace for real accesses to meet.
  volatile shadow_value *cell = link->cell_of(address), saved[VALUES_IN_CELL];
  for (int i = 0; i < VALUES_IN_CELL; i++) {
    saved[i] = cell[i];
    cell[i] = SHADOW_EMPTY;
  }
  for (int side = 0; side < 2; side++) {
    act(link, &fibers[side], address, size, &sides[side]);
    tsan_fiber_switch(own);
  }
  for (int i = 0; i < VALUES_IN_CELL; i++)
    cell[i] = saved[i];
}
