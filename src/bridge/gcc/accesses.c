// gcc's code has no unchecked clones. The next best is to return at once from its calls to TSan
// while the library has this thread's accesses ignored. Those of one or two bytes go to the library,
// which keeps them from pushing each other out of TSan's memory.
#include "bridge/linkage.h"

#if defined(__x86_64__) || defined(__aarch64__)
IF_LINKED struct link ABI_LINK;

// The tail calls leave TSan and the library the program's return address.
#define WRAP(kind, size)                                                                           \
  void __real___tsan_##kind##size(void *address);                                                  \
  __attribute__((weak, visibility("protected"))) void __wrap___tsan_##kind##size(void *address) {  \
    if (!*view_at(ABI_LINK.view_offset))                                                           \
      return;                                                                                      \
    if ((size) <= 2 && ABI_LINK.kind)                                                              \
      ABI_LINK.kind(address, size, 1, size);                                                       \
    else                                                                                           \
      __real___tsan_##kind##size(address);                                                         \
  }
#define WRAP_BOTH(size) WRAP(read, size) WRAP(write, size)

WRAP_BOTH(1)
WRAP_BOTH(2)
WRAP_BOTH(4)
WRAP_BOTH(8)
WRAP_BOTH(16)
#endif
