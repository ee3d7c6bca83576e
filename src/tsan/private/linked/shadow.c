// TSan keeps a cell of four past accesses for each word. What a new access does to a cell depends
// on the cell's contents alone, and the words of an array mostly have equal cells. So TSan checks
// the first word of such a run, and the change that it made is copied to the others.
//
// The layout is that of clang's static runtime on x86-64. It is tried on words of our own before it
// is used.
#include "tsan/private/linked/linked.h"

#ifdef __x86_64__
#include <emmintrin.h>
#include <errno.h>
#include <linux/futex.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

static const uintptr_t ADDRESS_MASK = ~UINT64_C(0x700000000007), FIRST_CELL = 0x100000000000;
static const uint32_t WHOLE_WORD = 0xff, IS_READ = 1U << 30, THREAD_IS_IGNORED = 1U << 31;
// A cell that holds this is in read-only memory, or has had its race reported.
static const uint32_t NO_READS_CHECKED = 1U << 30;

typedef __m128i cell;
enum { WHOLE_CELL = 0xf };

// The shadow of one run stays in the cache between its two passes.
enum { LONGEST_RUN = 8192, PAGE_BYTES = 4096, WORD_BYTES = 8 };

void __tsan_read8_pc(const void *address, const void *pc);
void __tsan_write8_pc(const void *address, const void *pc);
__attribute__((weak)) const volatile uint32_t *__tsan_get_current_fiber(void);
__attribute__((weak)) void AnnotateIgnoreReadsBegin(const char *file, int line);
__attribute__((weak)) void AnnotateIgnoreReadsEnd(const char *file, int line);
// Logs an access, so that a later report can find its stack.
IF_LINKED void
trace_range(const volatile void *thread, const void *pc, const void *address, size_t size,
            size_t reads) __asm__("_ZN6__tsan22TraceMemoryAccessRangeEPNS_11ThreadStateEmmmm");

static void check_word(const char *word, bool writes, const void *pc) {
  (writes ? __tsan_write8_pc : __tsan_read8_pc)(word, pc);
}

static volatile cell *cell_of(const void *word) {
  return (cell *)(((uintptr_t)word & ADDRESS_MASK) * 2 + FIRST_CELL);
}

// A bit for each of the four accesses.
static int equal_accesses(cell one, cell other) {
  return _mm_movemask_ps(_mm_castsi128_ps(_mm_cmpeq_epi32(one, other)));
}

// TSan does nothing for an access that the thread has made, or outdone, at this time already.
static bool is_repeat(cell past, uint32_t access) {
  cell kind = _mm_set1_epi32((int)(access & IS_READ));
  return equal_accesses(_mm_or_si128(past, kind), _mm_set1_epi32((int)access)) ||
         ((access & IS_READ) && equal_accesses(past, _mm_set1_epi32((int)NO_READS_CHECKED)));
}

static size_t count_equal(const volatile cell *cells, size_t most, cell wanted) {
  size_t count = 0;
  while (count < most && equal_accesses(cells[count], wanted) == WHOLE_CELL)
    count++;
  return count;
}

// A page that is read before it is written faults twice, and interrupts every other thread.
static void touch_pages(volatile cell *cells, size_t count) {
  for (size_t i = PAGE_BYTES / sizeof *cells; i < count; i += PAGE_BYTES / sizeof *cells)
    __asm__ volatile("lock orl $0, %0" : "+m"(*(volatile uint32_t *)&cells[i]));
}

// Returns how many words it has dealt with: at least one.
static size_t check_run(const volatile uint32_t *thread, const char *word, size_t most, bool writes,
                        const void *pc) {
  uint32_t access = *thread | WHOLE_WORD | (writes ? 0 : IS_READ);
  volatile cell *cells = cell_of(word);
  cell before = *cells;
  if (is_repeat(before, access))
    return 1 + count_equal(cells + 1, most - 1, before);
  check_word(word, writes, pc);
  // Anything but our access in place of one other means a race, or another thread's doing.
  cell after = *cells;
  int ours = equal_accesses(after, _mm_set1_epi32((int)access));
  if (!ours || (equal_accesses(after, before) | ours) != WHOLE_CELL)
    return 1;
  if (equal_accesses(before, _mm_setzero_si128()) == WHOLE_CELL)
    touch_pages(cells, most);
  size_t count = count_equal(cells + 1, most - 1, before);
  if (!count)
    return 1;
  trace_range(thread, pc, word + WORD_BYTES, count * WORD_BYTES, !writes);
  if ((*thread ^ access) & ~(WHOLE_WORD | IS_READ))
    return 1; // logging has moved the thread to another of TSan's slots
  // Another thread may have come to a cell since it was counted.
  size_t done = 1;
  for (; done <= count && equal_accesses(cells[done], before) == WHOLE_CELL; done++)
    ((volatile uint32_t *)&cells[done])[__builtin_ctz(ours)] = access;
  return done;
}

IF_LINKED bool __archer_check_words(const char *word, const char *end, bool writes,
                                    const void *pc) {
  if (!__archer_sanitizer.cell_of)
    return false;
  const volatile uint32_t *thread = __tsan_get_current_fiber();
  if (*thread & THREAD_IS_IGNORED)
    return true;
  for (size_t left = (size_t)(end - word) / WORD_BYTES; left;) {
    // A loop that runs off its array must crash as it would have, not fill memory with shadow.
    if (left > LONGEST_RUN)
      (void)*(const volatile char *)word;
    size_t done = check_run(thread, word, left < LONGEST_RUN ? left : LONGEST_RUN, writes, pc);
    word += done * WORD_BYTES;
    left -= done;
  }
  return true;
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

static bool shows(const uint64_t *word, bool writes, uint32_t access) {
  check_word((const char *)word, writes, __builtin_return_address(0));
  return is_readable(cell_of(word)) &&
         equal_accesses(*cell_of(word), _mm_setr_epi32((int)access, 0, 0, 0)) == WHOLE_CELL;
}

static void *find_cell(const void *address) {
  return (void *)cell_of(address);
}

__attribute__((constructor(101))) static void probe(void) {
  static uint64_t words[2];
  if (!trace_range || !__tsan_get_current_fiber || !AnnotateIgnoreReadsBegin)
    return;
  const volatile uint32_t *thread = __tsan_get_current_fiber();
  AnnotateIgnoreReadsBegin(__FILE__, __LINE__);
  uint32_t ignored = *thread;
  AnnotateIgnoreReadsEnd(__FILE__, __LINE__);
  if (ignored == (*thread ^ THREAD_IS_IGNORED) && shows(&words[0], true, *thread | WHOLE_WORD) &&
      shows(&words[1], false, *thread | WHOLE_WORD | IS_READ))
    __archer_sanitizer.cell_of = find_cell;
}
#endif
