// A fiber cannot forget what it has acquired, so each serves one caller. Operations that share a
// fiber are ordered as they began: the wait for a later one then covers the earlier ones too. That
// can hide a race, but never makes one.
#include "check/mpi/checks.h"
#include "memory/access.h"

// TSan tells only 255 threads and fibers apart. Receives and sends have half of these each, since
// programs often wait for them apart.
enum { FIBERS = 64, HALF = FIBERS / 2 };

static struct fiber {
  void *tsan;
  const void *caller; // The thread or task that used it last, by its own fiber.
  size_t holders;
  _Atomic uintptr_t held; // A byte of its latest operation, while it is busy. Read by any thread.
} fibers[FIBERS];

// TSan checks only the first kilobyte of a block that is freed.
static void on_free(const volatile void *block) {
  enum { CHECKED_BY_TSAN = 1024, FRAMES_TO_THE_PROGRAM = 4 };
  size_t size = tsan_block_size(block);
  for (unsigned i = 0; size > CHECKED_BY_TSAN && i < FIBERS; i++) {
    uintptr_t offset = fibers[i].held - (uintptr_t)block;
    if (offset < CHECKED_BY_TSAN || offset >= size)
      continue;
    struct stack stack = {0};
    unwind_from(&stack, __builtin_return_address(0));
    for (unsigned frame = FRAMES_TO_THE_PROGRAM; frame-- > 1;)
      tsan_push_frame(stack.frames[frame]);
    access_check((const char *)block + offset, 1, true, stack.frames[0]);
    for (unsigned frame = 1; frame < FRAMES_TO_THE_PROGRAM; frame++)
      tsan_pop_frame(stack.frames[frame]);
  }
}

// The caller gets an idle one of its own, or a new one. When there are no more, only the later ones
// are shared, since a program that misses a wait tends to miss the first or the last.
static struct fiber *choose(const void *caller, bool writes) {
  static unsigned turns;
  struct fiber *first = &fibers[writes ? HALF : 0];
  for (struct fiber *fiber = first; fiber < first + HALF; fiber++)
    if (!fiber->tsan || (fiber->caller == caller && !fiber->holders))
      return fiber;
  status_limit(LIMIT_MPI_PENDING);
  return first + HALF - 1 - turns++ % (HALF / 2);
}

void fibers_access(const struct operation *operation, intptr_t offset, uint64_t *busy,
                   struct clock *const clocks[2]) {
  const struct thread *thread = __archer_this_thread;
  const struct spans *spans = &operation->spans;
  if (!spans->count || (thread && thread->ignoring))
    return;
  void *caller = tsan_fiber_current();
  struct fiber *fiber = choose(caller, spans->items[spans->count - 1].writes);
  if (!fibers[0].tsan && !fibers[HALF].tsan)
    tsan_listen_to_free(on_free);
  if (!fiber->tsan)
    fiber->tsan = tsan_fiber_create("MPI operation");
  fiber->caller = caller;
  uint64_t bit = 1ULL << (fiber - fibers);
  if (!(*busy & bit) && fiber->holders++ == 0)
    accesses_meet_mpi(true);
  *busy |= bit;
  fiber->held = spans->items->start + offset;

  const void *construct = thread && thread->running ? thread->running->frame : NULL;
  tsan_release_store(fiber);
  tsan_fiber_switch(fiber->tsan);
  tsan_acquire(fiber);
  tsan_push_frame(construct);
  tsan_push_frame(operation->call.site);
  // The archer command knows a pending operation by its routine, which is on the stack twice.
  const void *routine = operation->call.routine;
  spans_access(&(struct mpi_call){NULL, routine, routine}, spans, offset);
  tsan_pop_frame(operation->call.site);
  tsan_pop_frame(construct);
  for (int i = 0; i < 2 && clocks[i]; i++)
    clock_release(clocks[i], FIBER_SEVERAL);
  tsan_fiber_switch(caller);
}

void fibers_give_back(uint64_t *busy) {
  for (; *busy; *busy &= *busy - 1) {
    struct fiber *fiber = &fibers[__builtin_ctzll(*busy)];
    if (--fiber->holders == 0) {
      fiber->held = 0;
      accesses_meet_mpi(false);
    }
  }
}
