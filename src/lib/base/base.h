// What all of the library builds on, with the parts of libc that it uses.
#pragma once

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

// Stores the address that a look-up has found in a pointer to a function.
#define SET_FUNCTION(pointer, address) ((pointer) = (__typeof__(pointer))(uintptr_t)(address))

// libc's own functions, past TSan's interceptors. Valid after libc_start, which may be called again.
#define LIBC_FUNCTIONS(DO)                                                                         \
  DO(clock_gettime)                                                                                \
  DO(memmem) DO(pthread_create) DO(pthread_join) DO(pthread_sigmask) DO(sigaction)
#define LIBC_MEMBER(name) __typeof__(name) *(name);
extern struct libc {
  LIBC_FUNCTIONS(LIBC_MEMBER)
} libc;
void libc_start(void);

// Any other of them, or NULL.
void *imports_from_libc(const char *name);

static inline pid_t kernel_tid(void) {
  return (pid_t)syscall(SYS_gettid);
}

// What follows `prefix`, or NULL. TSan's strncmp would make large programs slow to start.
static inline const char *text_after(const char *text, const char *prefix) {
  while (text && *prefix && *text == *prefix)
    text++, prefix++;
  return *prefix ? NULL : text;
}

// A list of up to seven parameters, of which the function need not use all.
#define MAYBE_UNUSED(...)                                                                          \
  EIGHTH(__VA_ARGS__, UNUSED_7, UNUSED_6, UNUSED_5, UNUSED_4, UNUSED_3, UNUSED_2,                  \
         UNUSED_1, )(__VA_ARGS__)
#define EIGHTH(a, b, c, d, e, f, g, eighth, ...) eighth
#define UNUSED_1(first) first __attribute__((unused))
#define UNUSED_2(first, ...) UNUSED_1(first), UNUSED_1(__VA_ARGS__)
#define UNUSED_3(first, ...) UNUSED_1(first), UNUSED_2(__VA_ARGS__)
#define UNUSED_4(first, ...) UNUSED_1(first), UNUSED_3(__VA_ARGS__)
#define UNUSED_5(first, ...) UNUSED_1(first), UNUSED_4(__VA_ARGS__)
#define UNUSED_6(first, ...) UNUSED_1(first), UNUSED_5(__VA_ARGS__)
#define UNUSED_7(first, ...) UNUSED_1(first), UNUSED_6(__VA_ARGS__)

// Tables that the linker puts together from the entries of all files. Unlike constructors, they are
// whole before any code runs.

#if __has_attribute(retain)
#define SECTION_RETAINED retain,
#else
#define SECTION_RETAINED
#endif

// The alignment keeps the compiler from padding large entries.
#define SECTION_ENTRY(name)                                                                        \
  __attribute__((used, SECTION_RETAINED section(#name), aligned(sizeof(void *))))

// NOLINTBEGIN(bugprone-macro-parentheses): types and declarators take none
#define SECTION_DECLARE(type, name)                                                                \
  extern __attribute__((visibility("hidden"))) type __start_##name[], __stop_##name[]

#define SECTION_EACH(type, entry, name)                                                            \
  for (type *entry = __start_##name; entry < __stop_##name; entry++)
// NOLINTEND(bugprone-macro-parentheses)

// All of the library's memory. It comes straight from the kernel, so that TSan keeps no history
// for it and the program's heap is not disturbed.

enum { CACHE_LINE = 64, PAGE_BYTES = 4096 };

// Called, if set, each time that memory is refused.
extern void (*pages_on_exhaustion)(void);

// Zeroed, page-aligned memory. What the kernel refuses comes from address space that was set aside
// at the first call, so that the program can finish and no caller has to deal with a failure.
void *pages_get(size_t size);

// Address space, most of which may never be used, or NULL. A refusal is no exhaustion.
void *pages_reserve(size_t size);

// Makes them zeros, which cost no memory.
void pages_release(void *pages, size_t size);

void pages_put(void *pages, size_t size);

// A lock made of C11 atomics alone. TSan would see a pthread lock and order its users.

struct spin {
  atomic_bool held;
};

// One turn of a waiting loop. It soon yields, because the thread awaited may have no core.
static inline void spin_relax(unsigned *turns) {
  enum { TURNS_BEFORE_YIELDING = 64 };
  if (++*turns > TURNS_BEFORE_YIELDING) {
    sched_yield();
    return;
  }
#if defined(__x86_64__)
  __builtin_ia32_pause();
#endif
}

static inline void spin_lock(struct spin *spin) {
  unsigned turns = 0;
  while (atomic_exchange_explicit(&spin->held, true, memory_order_acquire))
    while (atomic_load_explicit(&spin->held, memory_order_relaxed))
      spin_relax(&turns);
}

static inline void spin_unlock(struct spin *spin) {
  atomic_store_explicit(&spin->held, false, memory_order_release);
}

// Adds an item to a list that other threads may be reading, or adding to.
#define LIST_PUSH(head, item, link)                                                                \
  for ((item)->link = *(head); !atomic_compare_exchange_weak(head, &(item)->link, item);)

// Records of one size, owned by one thread at a time. A pool is never unmapped, so a record may
// outlive the thread that took it. A zeroed pool is ready to use.

struct __attribute__((may_alias)) pool_link {
  struct pool_link *next;
};

struct pool {
  // Written by the owner alone.
  struct pool_link *spare;
  long balance; // records got minus records put through this pool, whichever pool they are from

  // Any thread adds to this list, and the owner takes it whole.
  _Alignas(CACHE_LINE) struct pool_link *_Atomic returned;
};

// The first cache line of each page-sized chunk.
struct pool_chunk {
  struct pool *home;
};

void pool_refill(struct pool *pool, size_t size);

// A zeroed record aligned to a cache line. Every call on a pool gives the same size.
static inline void *pool_get(struct pool *pool, size_t size) {
  if (!pool->spare)
    pool_refill(pool, size);
  struct pool_link *record = pool->spare;
  pool->spare = record->next;
  pool->balance++;
  typedef uint64_t __attribute__((may_alias)) word;
  for (size_t i = 0; i < (size + sizeof(word) - 1) / sizeof(word); i++)
    ((word *)record)[i] = 0;
  return record;
}

// Gives back a record from any thread's pool. `mine` is the caller's pool for such records.
static inline void pool_put(struct pool *mine, void *record) {
  struct pool *home = ((struct pool_chunk *)((uintptr_t)record & -(uintptr_t)PAGE_BYTES))->home;
  struct pool_link *link = record;
  mine->balance--;
  if (home == mine) {
    link->next = mine->spare;
    mine->spare = link;
  } else {
    LIST_PUSH(&home->returned, link, next);
  }
}

// A hash table from two words to records that begin with a table_entry. The caller owns the
// records and does any locking. A zeroed table is empty.

struct table_entry {
  struct table_entry *next;
  uintptr_t key, subkey;
};

enum { TABLE_INLINE_BUCKETS = 8 };

struct table {
  size_t count;
  size_t grown_size; // 0 while the inline buckets serve
  struct table_entry **grown;
  struct table_entry *inline_buckets[TABLE_INLINE_BUCKETS];
};

static inline uint64_t table_hash(uintptr_t key, uintptr_t subkey) {
  const uint64_t golden_ratio = 0x9e3779b97f4a7c15;
  uint64_t mixed = (key ^ (subkey * golden_ratio)) * golden_ratio;
  return mixed ^ (mixed >> 32);
}

void *table_find(struct table *table, uintptr_t key, uintptr_t subkey);

// The key must be absent.
void table_insert(struct table *table, struct table_entry *entry, uintptr_t key, uintptr_t subkey);

// Returns the record that had the key, or NULL.
void *table_remove(struct table *table, uintptr_t key, uintptr_t subkey);

// Empties the table, and returns its records as a list linked by `next`.
struct table_entry *table_take_all(struct table *table);

// Gives back the memory of an empty table, which stays usable.
void table_shrink(struct table *table);

// Time, read and spent without TSan's knowledge.

enum { MICROSECOND = 1000, MILLISECOND = 1000 * MICROSECOND, SECOND = 1000 * MILLISECOND };

// In nanoseconds.
uint64_t timing_now(void);

void timing_sleep(uint64_t nanoseconds);
