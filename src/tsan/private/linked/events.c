// These functions are wrapped at link time. A mangled name spells its parameters, so a runtime with
// others has no such function, and its wrapper is never called.
#include "bridge/linkage.h"

#include <stdlib.h>

void __tsan_release(void *address);

IF_LINKED struct link ABI_LINK;
IF_LINKED struct sanitizer_link __archer_sanitizer;

// Declares __real_NAME, and begins __wrap_NAME. TSan's functions take the thread's state first.
#define WRAP(result, name, ...)                                                                    \
  IF_LINKED result name(__real_)(void *state, ##__VA_ARGS__);                                      \
  IF_LINKED result name(__wrap_)(void *state, ##__VA_ARGS__)

#define INITIALIZE(prefix) prefix##_ZN6__tsan10InitializeEPNS_11ThreadStateE
#define THREAD_CREATE(prefix) prefix##_ZN6__tsan12ThreadCreateEPNS_11ThreadStateEmmb
#define FIBER_SWITCH(prefix) prefix##_ZN6__tsan11FiberSwitchEPNS_11ThreadStateEmS1_j
#define SLOT_LOCK(prefix) prefix##_ZN6__tsan8SlotLockEPNS_11ThreadStateE
#define ACCESS(prefix) prefix##_ZN6__tsan12MemoryAccessEPNS_11ThreadStateEmmmm
#define READ(prefix) prefix##_ZN6__tsan18MemoryAccessRangeTILb1EEEvPNS_11ThreadStateEmmm
#define WRITE(prefix) prefix##_ZN6__tsan18MemoryAccessRangeTILb0EEEvPNS_11ThreadStateEmmm
#define ALLOCATE(prefix) prefix##_ZN6__tsan23MemoryRangeImitateWriteEPNS_11ThreadStateEmmm
#define FREE(prefix) prefix##_ZN6__tsan16MemoryRangeFreedEPNS_11ThreadStateEmmm
#define RESET(prefix) prefix##_ZN6__tsan16MemoryResetRangeEPNS_11ThreadStateEmmm
#define MAP(prefix) prefix##_ZN6__tsan35MemoryRangeImitateWriteOrResetRangeEPNS_11ThreadStateEmmm
#define UNMAP(prefix) prefix##_ZN6__tsan11UnmapShadowEPNS_11ThreadStateEmm

// The view of the only thread, until the library gives each thread one. The program runs unchecked
// until it starts a thread or fiber: whatever it has done by then precedes all that the other does.
IF_LINKED void *__archer_first_view;

// The runtime starts itself with the first call, and each instrumented unit makes one more.
WRAP(void, INITIALIZE) {
  static bool has_started;
  __archer_sanitizer.units_loaded += has_started;
  has_started = true;
  INITIALIZE(__real_)(state);
}

// Fibers have no `handle`.
WRAP(unsigned, THREAD_CREATE, const void *site, uintptr_t handle, bool detached) {
  __archer_sanitizer.threads_started += handle != 0;
  if (ABI_LINK.view_offset == view_offset_of(&__archer_first_view))
    ABI_LINK.view_offset = 0;
  if (handle && __archer_sanitizer.on_thread_start)
    __archer_sanitizer.on_thread_start();
  return THREAD_CREATE(__real_)(state, site, handle, detached);
}

WRAP(void, FIBER_SWITCH, const void *site, void *fiber, unsigned flags) {
  if (__archer_sanitizer.on_fiber_switch)
    __archer_sanitizer.on_fiber_switch(fiber);
  FIBER_SWITCH(__real_)(state, site, fiber, flags);
}

// `free` and `realloc` take the same lock as an edge, but order nothing. A trial finds their calls.
IF_LINKED struct {
  const void *in_free, *in_realloc, **wanted;
} __archer_callers;

// Each release and acquire begins with this, before it has taken any of TSan's locks.
WRAP(void, SLOT_LOCK) {
  const void *caller = __builtin_return_address(0);
  if (__archer_callers.wanted)
    *__archer_callers.wanted = caller;
  else if (__archer_sanitizer.on_synchronization && caller != __archer_callers.in_free &&
           caller != __archer_callers.in_realloc)
    __archer_sanitizer.on_synchronization();
  SLOT_LOCK(__real_)(state);
}

static bool tell(enum sanitizer_event event, const char *address, size_t size, const void *site) {
  return __archer_sanitizer.on_memory && __archer_sanitizer.on_memory(event, address, size, site);
}

WRAP(void, ACCESS, const void *site, const char *address, size_t size, uintptr_t type) {
  enum { IS_READ = 1, IS_ATOMIC = 2 };
  // The others are of TSan's own records of files and locks.
  if (type & IS_ATOMIC)
    tell(type & IS_READ ? SANITIZER_ATOMIC_READ : SANITIZER_ATOMIC_WRITE, address, size, site);
  ACCESS(__real_)(state, site, address, size, type);
}

// Where the plugin's code runs unchecked, so do its calls of libc.
static bool needs_check(void) {
  return !ABI_LINK.units || *view_at(ABI_LINK.view_offset);
}

#define WRAP_RANGE(name, event)                                                                    \
  WRAP(void, name, const void *site, const char *address, size_t size) {                           \
    if (needs_check() && !tell(event, address, size, site))                                        \
      name(__real_)(state, site, address, size);                                                   \
  }
WRAP_RANGE(READ, SANITIZER_READ)
WRAP_RANGE(WRITE, SANITIZER_WRITE)

#define WRAP_BLOCK(name, event)                                                                    \
  WRAP(void, name, const void *site, const char *address, size_t size) {                           \
    tell(event, address, size, site);                                                              \
    name(__real_)(state, site, address, size);                                                     \
  }
WRAP_BLOCK(ALLOCATE, SANITIZER_ALLOCATE)
WRAP_BLOCK(FREE, SANITIZER_FREE)
WRAP_BLOCK(RESET, SANITIZER_ERASE)
WRAP_BLOCK(MAP, SANITIZER_ERASE)

WRAP(void, UNMAP, const char *address, size_t size) {
  tell(SANITIZER_ERASE, address, size, NULL);
  UNMAP(__real_)(state, address, size);
}

// The linker wraps only calls between the runtime's objects, and none if it was built as one.
static bool wraps_everything(void) {
  const void *in_release = NULL;
  __archer_callers.wanted = &in_release;
  __tsan_release(&__archer_callers);
  __archer_callers.wanted = &__archer_callers.in_realloc;
  void *block = realloc(malloc(1), 2); // NOLINT(clang-analyzer-unix.Malloc)
  __archer_callers.wanted = &__archer_callers.in_free;
  free(block);
  __archer_callers.wanted = NULL;
  return in_release && in_release != __archer_callers.in_free && __archer_sanitizer.units_loaded &&
         FIBER_SWITCH(__real_) && ACCESS(__real_) && READ(__real_) && WRITE(__real_) &&
         ALLOCATE(__real_) && FREE(__real_) && RESET(__real_) && MAP(__real_) && UNMAP(__real_);
}

__attribute__((constructor(101))) static void start(void) {
  __archer_sanitizer.check_access = ACCESS(__real_);
  __archer_sanitizer.counts_threads = THREAD_CREATE(__real_) != NULL;
  bool is_alone = __archer_sanitizer.counts_threads && !__archer_sanitizer.threads_started;
  __archer_sanitizer.shows_everything = is_alone && wraps_everything();
  if (is_alone && !ABI_LINK.view_offset)
    ABI_LINK.view_offset = view_offset_of(&__archer_first_view);
}
