// Gives the library a slot for each of the module's calls to TSan's atomics and fence.
#include "abi/atomics.h"
#include "bridge/linkage.h"

// GNU ld also wraps the calls of the shared libraries that it reads, and refuses a hidden wrapper.
#define PROTECTED __attribute__((weak, visibility("protected")))
#define EACH_CALL(DO) ATOMICS(DO, DO, DO, DO) DO(__tsan_atomic_thread_fence)

#define INDEX(name) SLOT##name,
enum { EACH_CALL(INDEX) SLOT_COUNT };

#define SLOT(name) {0, #name},
IF_LINKED struct slot __archer_slots[SLOT_COUNT + 1] = {EACH_CALL(SLOT)};

// All arguments and results fit registers. The tail call leaves TSan the program's return address.
typedef uint64_t call(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t);

#define WRAP(name)                                                                                 \
  call __real_##name;                                                                              \
  PROTECTED uint64_t __wrap_##name(uint64_t a, uint64_t b, uint64_t c, uint64_t d, uint64_t e) {   \
    call *target = (call *)__atomic_load_n(&__archer_slots[SLOT##name].target, __ATOMIC_RELAXED);  \
    if (target)                                                                                    \
      return target(a, b, c, d, e);                                                                \
    return __real_##name(a, b, c, d, e);                                                           \
  }

EACH_CALL(WRAP)
