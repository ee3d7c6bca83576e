// Where TSan keeps the cell of four past accesses for each word. The layout is that of clang's static
// runtime on x86-64. It is tried on words of our own before it is used.
#include "bridge/linkage.h"

#ifdef __x86_64__
#include "abi/shadow_value.h"

#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

void __tsan_write8_pc(const void *address, const void *pc);
__attribute__((weak)) void *__tsan_get_current_fiber(void);
__attribute__((weak)) void AnnotateIgnoreReadsBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreReadsEnd(const char *file, int line);

static void *cell_of(const void *word) {
  const uintptr_t address_mask = ~UINT64_C(0x700000000007), first_cell = 0x100000000000;
  return (void *)(((uintptr_t)word & address_mask) * 2 + first_cell);
}

// Under another layout the address may be in a gap that TSan has protected. Waiting for no time has
// the kernel read it, and is allowed wherever threads are.
static bool is_readable(const volatile void *address) {
  int saved_errno = errno;
  bool faults = syscall(SYS_futex, address, FUTEX_WAIT_PRIVATE, 0, &(struct timespec){0}) != 0 &&
                errno != EAGAIN && errno != ETIMEDOUT;
  errno = saved_errno;
  return !faults;
}

__attribute__((constructor(102))) static void probe(void) {
  enum { WHOLE_WORD = 0xff };
  static uint64_t word;
  if (!__archer_sanitizer.check_access || !__tsan_get_current_fiber || !AnnotateIgnoreReadsBegin)
    return;
  const void *thread = __tsan_get_current_fiber();
  AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
  bool shows_ignoring = is_ignored(state_word_of(thread));
  AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
  __tsan_write8_pc(&word, __builtin_return_address(0));
  const volatile shadow_value *cell = cell_of(&word);
  if (shows_ignoring && is_readable(cell) && *cell == (state_word_of(thread) | WHOLE_WORD))
    __archer_sanitizer.cell_of = cell_of;
}
#endif
