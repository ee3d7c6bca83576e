#include "base/base.h"

static const size_t RESERVE_BYTES = (size_t)4 << 30;

void (*pages_on_exhaustion)(void);

static void *map(size_t size, long flags) {
  int program_errno = errno;
  void *pages = (void *)syscall(SYS_mmap, NULL, size, (long)(PROT_READ | PROT_WRITE),
                                MAP_PRIVATE | MAP_ANONYMOUS | flags, -1L, 0L);
  if (pages != MAP_FAILED && flags & MAP_NORESERVE)
    syscall(SYS_madvise, pages, size, (long)MADV_NOHUGEPAGE);
  errno = program_errno;
  return pages == MAP_FAILED ? NULL : pages;
}

void *pages_get(size_t size) {
  static char *_Atomic reserve;
  static atomic_size_t reserve_used;
  if (!reserve)
    reserve = pages_reserve(RESERVE_BYTES);
  void *pages = map(size, 0);
  if (pages)
    return pages;
  if (pages_on_exhaustion)
    pages_on_exhaustion();
  size_t page_size = getauxval(AT_PAGESZ);
  size_t start = atomic_fetch_add(&reserve_used, (size + page_size - 1) & -page_size);
  if (!reserve || start + size > RESERVE_BYTES)
    abort();
  return reserve + start;
}

void *pages_reserve(size_t size) {
  return map(size, MAP_NORESERVE);
}

void pages_release(void *pages, size_t size) {
  syscall(SYS_madvise, pages, size, (long)MADV_DONTNEED);
}

void pages_put(void *pages, size_t size) {
  syscall(SYS_munmap, pages, size);
}
