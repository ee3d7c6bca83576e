// The wrappers here run with TSan's locks held, and so must call nothing that it intercepts.
#include "tsan/private/native.h"

#include "abi/shadow_value.h"

#include <sys/stat.h>

enum { SLOTS = SHADOW_NO_SLOT, DEEPEST_STACK = 256 };
_Static_assert(HISTORY_THREADS - SLOTS == 0, "each thread needs a slot");
enum { EVENT_ACCESS = 0, NO_THREAD = -1 };

// TSan's VarSizeStackTrace, which frees `buffer` alone.
struct trace {
  const uintptr_t *frames;
  uint32_t size, tag;
  uintptr_t *buffer;
};

struct history history;

// A stripped runtime does not show its signatures. So the wrappers pass on more words than they
// expect, and use the arguments only where those fit.
#define SPARE_PARAMETERS uintptr_t a, uintptr_t b, uintptr_t c, uintptr_t d, uintptr_t e
#define SPARE_ARGUMENTS a, b, c, d, e

static void *(*real_attach)(const void *thread, SPARE_PARAMETERS);
INTERNAL(real_attach, "_ZN6__tsan17SlotAttachAndLockEPNS_11ThreadStateE", CHECK_IN_ATTACH);
static bool (*real_replay)(uint64_t type, uintptr_t slot, uintptr_t epoch, uintptr_t address,
                           uintptr_t size, uintptr_t access, int *thread, struct trace *stack,
                           void *mutexes, uintptr_t *tag, SPARE_PARAMETERS);
INTERNAL(real_replay,
         "_ZN6__tsan12RestoreStackENS_9EventTypeENS_3SidENS_5EpochEmmmPjPNS_"
         "17VarSizeStackTraceEPNS_8MutexSetEPm",
         CHECK_IN_RESTORE_STACK);

// One bit for each slot and epoch in which a thread has left its slot.
static _Atomic uint8_t last_epochs[SLOTS + 1][SHADOW_EPOCHS / 8];

void history_count_threads(unsigned at_least) {
  enum { OTHER_LINKS = 2, WITHOUT_A_SLOT = 2 }; // TSan and this library each run a thread
  if (!sanitizer.known || !sanitizer.known->has_slots || history.too_many_threads)
    return;
  int program_errno = errno;
  struct stat tasks;
  if (at_least > SLOTS || (syscall(SYS_newfstatat, AT_FDCWD, "/proc/self/task", &tasks, 0) == 0 &&
                           tasks.st_nlink > SLOTS + OTHER_LINKS + WITHOUT_A_SLOT))
    history.too_many_threads = true;
  errno = program_errno;
}

// TSan's SlotAttachAndLock. After a reset, a thread goes on stamping its accesses with its old slot
// and epoch until it comes here, at its next synchronization. Those stamps make false conflicts,
// which TSan knows only by their failed replay.
static void *attach(const void *thread, SPARE_PARAMETERS) {
  static atomic_bool ever_used[SLOTS + 1] = {true};
  if (!sanitizer.code_start && thread != tsan_fiber_current())
    return real_attach(thread, SPARE_ARGUMENTS);
  shadow_value state = state_word_of(thread);
  last_epochs[slot_of(state)][epoch_of(state) / 8] |= 1 << epoch_of(state) % 8;
  if (slot_of(state) == SHADOW_NO_SLOT)
    history_count_threads(0);
  void *slot = real_attach(thread, SPARE_ARGUMENTS);
  state = state_word_of(thread);
  if (atomic_exchange(&ever_used[slot_of(state)], true) && epoch_of(state) == 1)
    history.was_reset = true;
  return slot;
}

static bool has_left_slot_at(uint8_t slot, uint16_t epoch) {
  return last_epochs[slot][epoch % SHADOW_EPOCHS / 8] & 1 << epoch % 8;
}

// The conflicts of one stack. Written under TSan's lock.
struct conflicts {
  uint64_t key, count, next_replay;
  int other_thread;
  uint32_t other_size;
};
enum { KNOWN_STACKS = 1024, PROBES = 8 };
static struct conflicts known[KNOWN_STACKS];
static uintptr_t other_frames[KNOWN_STACKS][DEEPEST_STACK];

static struct conflicts *conflicts_of(const struct trace *stack, uintptr_t other_access) {
  if (stack->frames != stack->buffer || stack->size > DEEPEST_STACK)
    return NULL;
  uint64_t key = other_access;
  for (uint32_t i = 0; i < stack->size; i++)
    key = table_hash(stack->frames[i], key);
  for (uint64_t probe = 0; probe < PROBES; probe++) {
    struct conflicts *conflicts = &known[(key + probe) % KNOWN_STACKS];
    if (conflicts->count == 0)
      conflicts->key = key;
    if (conflicts->key == key)
      return conflicts;
  }
  return NULL;
}

static bool is_in_callers_frame(const void *pointer) {
  enum { LARGEST_FRAME = 1 << 16 };
  return (uintptr_t)pointer - (uintptr_t)__builtin_frame_address(0) < LARGEST_FRAME;
}

// TSan's RestoreStack. For a race, `stack` is the second of an array that starts with the current
// one. A replay reads the whole trace, and one bug may conflict on every element of
// an array. So a stack's later conflicts are replayed ever more rarely; the rest get the last
// answer, which TSan takes for a duplicate.
static bool replay(uint64_t type, uintptr_t slot, uintptr_t epoch, uintptr_t address,
                   uintptr_t size, uintptr_t access, int *thread, struct trace *stack,
                   void *mutexes, uintptr_t *tag, SPARE_PARAMETERS) {
  enum { ALWAYS_REPLAYED = 256, THEN_ONE_IN = 32 };
  bool arguments_fit = size <= sizeof(uint64_t) && is_in_callers_frame(thread) &&
                       is_in_callers_frame(stack) && is_in_callers_frame(tag);
  if (!arguments_fit)
    history.is_unverified = true;
  if (!arguments_fit || type != EVENT_ACCESS || *thread != NO_THREAD)
    return real_replay(type, slot, epoch, address, size, access, thread, stack, mutexes, tag,
                       SPARE_ARGUMENTS);
  struct conflicts *conflicts = conflicts_of(stack - 1, access);
  uintptr_t *frames = conflicts ? other_frames[conflicts - known] : NULL;
  if (conflicts && conflicts->count < conflicts->next_replay) {
    conflicts->count++;
    *thread = conflicts->other_thread;
    stack->frames = frames;
    stack->size = conflicts->other_size;
    return true;
  }
  if (!real_replay(type, slot, epoch, address, size, access, thread, stack, mutexes, tag,
                   SPARE_ARGUMENTS)) {
    if (*thread == NO_THREAD || (history.was_reset && has_left_slot_at(slot, epoch)))
      return false;
    history.lost_a_stack = true;
  }
  if (conflicts && stack->size <= DEEPEST_STACK) {
    if (++conflicts->count >= ALWAYS_REPLAYED)
      conflicts->next_replay = conflicts->count + conflicts->count / THEN_ONE_IN;
    conflicts->other_thread = *thread;
    conflicts->other_size = stack->size;
    for (uint32_t i = 0; i < stack->size; i++)
      frames[i] = stack->frames[i];
  }
  return true;
}

bool history_start(void) {
  if (sanitizer.known && !sanitizer.known->has_slots)
    return true;
  return real_replay && REDIRECT(real_attach, attach) && REDIRECT(real_replay, replay);
}
