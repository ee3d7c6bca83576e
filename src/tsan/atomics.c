// Fences, which TSan takes for nothing. It orders threads only by atomic operations that release and
// acquire. So a relaxed write after a release fence is made a release, and an acquire fence
// acquires from what its thread has lately read.
#include "abi/atomics.h"
#include "elf/elf.h"
#include "tsan/tsan.h"

// Each release costs TSan memory and a tick of its clock, and hides the races of what came between
// the fence and the write. So only the first writes after a fence release, and the rest are late.
enum { RECENT_READS = 32, WRITES_AFTER_FENCE = 256, POLLED_FLAGS = 64 };

// Not in the thread's record, since threads that never use OpenMP have fences too.
static _Thread_local struct {
  void *reads[RECENT_READS]; // by a hash of the address; NULL once acquired
  unsigned writes_to_release;
  bool has_late_writes; // it has passed a fence, and released `late_writes` since
  bool has_reads;
  const void *last_load;
} __archer_fences __attribute__((tls_model("initial-exec")));

static atomic_bool anything_released;

void (*atomics_on_gcc_fence)(int order);
void (*atomics_on_acquire)(void);
void (*atomics_after_signal)(const void *site);

// What some thread has loaded twice in a row, by a hash of the address.
static _Alignas(CACHE_LINE) const void *_Atomic polled[POLLED_FLAGS];

// One release of this clock stands for all of a thread's late writes. By a hash of the address, a
// late writer and an acquiring reader each leave a mark before they look for the other's. So either
// the reader acquires this clock, or the writer makes a real release.
static long late_writes;
enum { WRITTEN_LATE = 1, READ_ACQUIRING = 2, MARKED_ADDRESSES = 16381 };
static atomic_uchar marks[MARKED_ADDRESSES];

// Returns the marks that the address has.
static inline unsigned add_mark(const void *address, unsigned mark) {
  atomic_uchar *present = &marks[(uintptr_t)address / sizeof(int) % MARKED_ADDRESSES];
  unsigned before = *present;
  return (before & mark) == mark ? before : atomic_fetch_or(present, mark);
}

static void acquire_earlier_read(void *address) {
  tsan_acquire(address);
  if (add_mark(address, 0) & WRITTEN_LATE)
    tsan_acquire(&late_writes);
}

// gcc adds flags to the order.
static int plain(int order) {
  return order & 0x7fff;
}

static bool acquires(int order) {
  return plain(order) != __ATOMIC_RELAXED && plain(order) != __ATOMIC_RELEASE;
}

static bool releases(int order) {
  return plain(order) >= __ATOMIC_RELEASE;
}

void atomics_fence(int order) {
  if (releases(order))
    __archer_fences.writes_to_release = WRITES_AFTER_FENCE;
  if (!acquires(order) || !__archer_fences.has_reads)
    return;
  __archer_fences.has_reads = false;
  if (atomics_on_acquire)
    atomics_on_acquire();
  for (int i = 0; i < RECENT_READS; i++) {
    if (__archer_fences.reads[i])
      acquire_earlier_read(__archer_fences.reads[i]);
    __archer_fences.reads[i] = NULL;
  }
}

// A fence may yet come for the read that makes room, so that one acquires at once.
static inline void note_read(void *address, int order) {
  uintptr_t word = (uintptr_t)address / sizeof(int);
  void **read = &__archer_fences.reads[(word ^ word / RECENT_READS) % RECENT_READS];
  if (acquires(order) && atomics_on_acquire)
    atomics_on_acquire();
  if (acquires(order) && add_mark(address, READ_ACQUIRING) & WRITTEN_LATE)
    tsan_acquire(&late_writes);
  if (acquires(order) || *read == address)
    return;
  if (atomic_load_explicit(&anything_released, memory_order_relaxed) && *read)
    acquire_earlier_read(*read);
  *read = address;
  __archer_fences.has_reads = true;
}

// For a write that does not release by itself.
static inline bool must_release(const void *address) {
  if (!__archer_fences.writes_to_release)
    return __archer_fences.has_late_writes && add_mark(address, WRITTEN_LATE) & READ_ACQUIRING;
  if (--__archer_fences.writes_to_release == 0) {
    tsan_release(&late_writes);
    __archer_fences.has_late_writes = true;
  }
  return true;
}

static inline int order_of_write(const void *address, int order) {
  if (!releases(order)) {
    if (!must_release(address))
      return order;
    order = acquires(order) ? __ATOMIC_ACQ_REL : __ATOMIC_RELEASE;
  }
  if (!atomic_load_explicit(&anything_released, memory_order_relaxed))
    anything_released = true;
  return order;
}

static inline const void *_Atomic *polled_slot(const void *address) {
  return &polled[(uintptr_t)address / sizeof(int) % POLLED_FLAGS];
}

static inline bool is_polled(const void *address) {
  return atomic_load_explicit(polled_slot(address), memory_order_relaxed) == address;
}

static inline void note_load(const void *address) {
  if (__archer_fences.last_load == address && !is_polled(address))
    atomic_store_explicit(polled_slot(address), address, memory_order_relaxed);
  __archer_fences.last_load = address;
}

typedef uint64_t atomic_write(void *address, uint64_t value, int order);

__attribute__((noinline)) static uint64_t write_polled(void *address, uint64_t value, int order,
                                                       atomic_write *write, const void *site) {
  tsan_push_frame(site);
  value = write(address, value, order);
  tsan_pop_frame(site);
  if (atomics_after_signal)
    atomics_after_signal(site);
  return value;
}

#define WRITE(name)                                                                                \
  (is_polled(address) ? write_polled(address, value, order_of_write(address, order), real_##name,  \
                                     __builtin_return_address(0))                                  \
                      : real_##name(address, value, order_of_write(address, order)))

// Values of all sizes pass in one register. The tail calls leave TSan the program's address.
#define LOAD_HOOK(name)                                                                            \
  HOOK(HOOK_TSAN, uint64_t, name, (void *address, int order)) {                                    \
    note_read(address, order);                                                                     \
    note_load(address);                                                                            \
    return real_##name(address, order);                                                            \
  }
#define STORE_HOOK(name)                                                                           \
  HOOK(HOOK_TSAN, uint64_t, name, (void *address, uint64_t value, int order)) {                    \
    return WRITE(name);                                                                            \
  }
#define UPDATE_HOOK(name)                                                                          \
  HOOK(HOOK_TSAN, uint64_t, name, (void *address, uint64_t value, int order)) {                    \
    note_read(address, order);                                                                     \
    return WRITE(name);                                                                            \
  }
#define COMPARE_HOOK(name)                                                                         \
  HOOK(HOOK_TSAN, uint64_t, name,                                                                  \
       (void *address, uint64_t old, uint64_t value, int order, int on_failure)) {                 \
    note_read(address, acquires(order) ? on_failure : order);                                      \
    return real_##name(address, old, value, order_of_write(address, order), on_failure);           \
  }

ATOMICS(LOAD_HOOK, STORE_HOOK, UPDATE_HOOK, COMPARE_HOOK)

HOOK(HOOK_TSAN, void, __tsan_atomic_thread_fence, (int order)) {
  real___tsan_atomic_thread_fence(order);
  if (hooks_saw_gcc_code && atomics_on_gcc_fence && plain(order) != __ATOMIC_RELAXED)
    atomics_on_gcc_fence(order);
  else
    atomics_fence(order);
}
