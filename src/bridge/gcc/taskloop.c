// libomp miscounts a taskloop of gcc's that is empty or counts a size_t down, and it ignores
// `grainsize(strict:)`. Such a loop is cut into tasks here.
#include "bridge/gcc/runtime.h"

int omp_get_num_threads(void);
void GOMP_taskgroup_reduction_register(void *reductions);

enum {
  IS_FINAL = 2,
  COUNTS_UP = 1 << 8,
  HAS_GRAINSIZE = 1 << 9,
  IS_DEFERRABLE = 1 << 10,
  HAS_NO_GROUP = 1 << 11,
  HAS_REDUCTIONS = 1 << 12,
  IS_STRICT = 1 << 14,
};

// A task's data begin with its bounds. In the loop's own data, the reductions come next.
struct share {
  uint64_t bounds[2];
  const struct gcc_task *loop;
};

static void __archer_copy_share(void *to, void *from) {
  const struct share *share = from;
  if (share->loop->copy)
    share->loop->copy(to, share->loop->data);
  else
    memcpy(to, share->loop->data, share->loop->size);
  memcpy(to, share->bounds, sizeof share->bounds);
}

// `number` is the grainsize or the number of tasks, and may be 0.
static void cut(const struct gcc_task *loop, unsigned flags, uint64_t number, uint64_t start,
                uint64_t distance, uint64_t step) {
  uint64_t left = distance ? (distance - 1) / (flags & COUNTS_UP ? step : -step) + 1 : 0;
  uint64_t tasks = number ? number : (uint64_t)omp_get_num_threads();
  bool has_grainsize = flags & HAS_GRAINSIZE && number;
  if (has_grainsize)
    tasks = flags & IS_STRICT ? (left + number - 1) / number : left / number;
  if (!(flags & HAS_NO_GROUP))
    GOMP_taskgroup_start();
  if (flags & HAS_REDUCTIONS)
    GOMP_taskgroup_reduction_register(((void **)loop->data)[2]);
  for (; left; tasks--) {
    uint64_t size = tasks <= 1 ? left : (left + tasks - 1) / tasks;
    if (tasks > 1 && has_grainsize && flags & IS_STRICT)
      size = number;
    struct gcc_task task = *loop;
    task.data = &(struct share){{start, start + size * step}, loop};
    task.copy = __archer_copy_share;
    task.deferrable = flags & IS_DEFERRABLE;
    __archer_create_task(&task);
    start += size * step;
    left -= size;
  }
  if (!(flags & HAS_NO_GROUP))
    GOMP_taskgroup_end();
}

#define PARAMETERS(type)                                                                           \
  (int (*body)(void *), void *data, void (*copy)(void *to, void *from), long size, long alignment, \
   unsigned flags, unsigned long number, int priority, type start, type end, type step)

// Other loops go on by a tail call, which leaves libomp the program's return address.
#define TASKLOOP(name, type, is_right_downwards)                                                   \
  void __real_##name PARAMETERS(type);                                                             \
  BRIDGE void __wrap_##name PARAMETERS(type) {                                                     \
    bool up = flags & COUNTS_UP, is_empty = up ? start >= end : start <= end;                      \
    if (!is_empty && !(flags & IS_STRICT) && (up || (is_right_downwards))) {                       \
      __real_##name(body, data, copy, size, alignment, flags, number, priority, start, end, step); \
      return;                                                                                      \
    }                                                                                              \
    struct gcc_task loop = {body, data, copy, size, alignment, .final = flags & IS_FINAL};         \
    cut(&loop, flags, number, start, is_empty ? 0 : up ? end - start : start - end, step);         \
  }

TASKLOOP(GOMP_taskloop, long, true)
TASKLOOP(GOMP_taskloop_ull, uint64_t, false)
