// TSan maps each heap block of more than 128 KiB afresh, and its shadow too. A code that allocates
// such arrays in every step then spends half of its time on page faults. So, as glibc would, keep
// the mappings of sizes that recur. TSan still sees each allocation and release.
//
// These functions of clang's static runtime are wrapped at link time. They run inside TSan, so they
// call nothing that it intercepts, and never wait.
#include "tsan/private/linked/linked.h"

#include <stdatomic.h>

#define MAP(prefix) prefix##_ZN11__sanitizer21MmapOrDieOnFatalErrorEmPKc
#define UNMAP(prefix) prefix##_ZN11__sanitizer15internal_munmapEPvm
#define DROP_SHADOW(prefix) prefix##_ZN6__tsan17DontNeedShadowForEmm
#define REMAP_SHADOW(prefix) prefix##_ZN11__sanitizer23MmapFixedSuperNoReserveEmmPKc

IF_LINKED char *MAP(__real_)(size_t size, const char *purpose);
IF_LINKED uintptr_t UNMAP(__real_)(char *start, size_t size);
IF_LINKED void DROP_SHADOW(__real_)(char *start, size_t size);
IF_LINKED bool REMAP_SHADOW(__real_)(char *start, size_t size, const char *purpose);

enum { BLOCKS = 32, LARGEST_BLOCK = 8 << 20, MOST_BYTES = 64 << 20, RECENT_SIZES = 16 };

// A block is one word, so that it changes hands at a stroke: its start, with its size in units in the
// low bits. It is 0 for none, and has the bit KEPT while the heap does not use it.
enum { UNIT = 4096 };
static const uintptr_t KEPT = UINTPTR_MAX / 2 + 1;
static _Atomic uintptr_t blocks[BLOCKS];

static _Atomic size_t freed_sizes[RECENT_SIZES], frees, bytes_held;

static char *start_of(uintptr_t block) {
  return (char *)(block & ~KEPT & -(uintptr_t)UNIT);
}

static size_t size_of(uintptr_t block) {
  return block % UNIT * UNIT;
}

static _Atomic uintptr_t *in_use(const char *start, size_t size) {
  for (int i = 0; i < BLOCKS && size <= LARGEST_BLOCK; i++)
    if (blocks[i] == (uintptr_t)start + size / UNIT)
      return &blocks[i];
  return NULL;
}

static bool was_freed(size_t size) {
  for (int i = 0; i < RECENT_SIZES; i++)
    if (freed_sizes[i] == size)
      return true;
  return false;
}

static void release_kept(void) {
  for (int i = 0; i < BLOCKS; i++) {
    uintptr_t block = blocks[i];
    if (block & KEPT && atomic_compare_exchange_strong(&blocks[i], &block, 0)) {
      DROP_SHADOW(__real_)(start_of(block), size_of(block));
      UNMAP(__real_)(start_of(block), size_of(block));
      bytes_held -= size_of(block);
    }
  }
}

static char *reuse(size_t size) {
  for (int i = 0; i < BLOCKS; i++) {
    uintptr_t block = blocks[i];
    if (block & KEPT && size_of(block) == size &&
        atomic_compare_exchange_strong(&blocks[i], &block, block & ~KEPT))
      return start_of(block);
  }
  return NULL;
}

static void hold(const char *start, size_t size) {
  for (int i = 0; i < BLOCKS; i++)
    if (atomic_compare_exchange_strong(&blocks[i], &(uintptr_t){0},
                                       (uintptr_t)start + size / UNIT)) {
      bytes_held += size;
      return;
    }
}

// Other users of this function may count on zeros.
static bool is_for_heap(const char *purpose) {
  const char *wanted = "LargeMmapAllocator";
  while (purpose && *wanted && *purpose == *wanted)
    purpose++, wanted++;
  return !*wanted;
}

IF_LINKED char *MAP(__wrap_)(size_t size, const char *purpose) {
  bool applies = is_for_heap(purpose) && UNMAP(__real_) && DROP_SHADOW(__real_);
  char *start = applies ? reuse(size) : NULL;
  if (start)
    return start;
  bool recurs = applies && size <= LARGEST_BLOCK && was_freed(size);
  if (applies && !recurs)
    release_kept(); // The program is in another phase, and its peak must not grow.
  start = MAP(__real_)(size, purpose);
  if (start && recurs && bytes_held + size <= MOST_BYTES)
    hold(start, size);
  return start;
}

// Comes just before a block is unmapped.
IF_LINKED void DROP_SHADOW(__wrap_)(char *start, size_t size) {
  if (in_use(start, size))
    return;
  if (!was_freed(size))
    freed_sizes[frees++ % RECENT_SIZES] = size;
  DROP_SHADOW(__real_)(start, size);
}

IF_LINKED uintptr_t UNMAP(__wrap_)(char *start, size_t size) {
  _Atomic uintptr_t *block = in_use(start, size);
  if (!block)
    return UNMAP(__real_)(start, size);
  *block |= KEPT;
  return 0;
}

// How TSan erases the history of a new block.
IF_LINKED bool REMAP_SHADOW(__wrap_)(char *shadow, size_t size, const char *purpose) {
  for (int i = 0; i < BLOCKS && __archer_erase_shadow; i++) {
    uintptr_t block = blocks[i];
    if (!(block & KEPT) && __archer_erase_shadow(start_of(block), size_of(block), shadow, size))
      return true;
  }
  return REMAP_SHADOW(__real_)(shadow, size, purpose);
}

__attribute__((constructor(101))) static void start(void) {
  __archer_sanitizer.keeps_large_blocks = MAP(__real_) && UNMAP(__real_) && DROP_SHADOW(__real_);
}
