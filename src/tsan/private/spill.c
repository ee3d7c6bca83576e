// gcc 12's runtime holds the shadow stack inside its ThreadState, where it cannot be replaced. But a
// thread starts a new part of its trace after at most 8,192 calls and returns. At that moment the
// oldest frames are moved out of a stack that is nearly full, and back into one that is nearly empty.
#include "tsan/private/native.h"

enum { ENTRIES = 1 << 16, MOVED = ENTRIES / 2, MARGIN = 8192 + 1024 };

struct spill {
  struct spill *older;
  uintptr_t frames[MOVED];
};

// Only TSan's debug build reads `end`, so it holds the list of spills, which ends in its own address.
struct embedded_stack {
  uintptr_t frames[ENTRIES];
  void *end;
  uintptr_t *top;
};
static size_t stack_at;

static void (*real_switch_trace)(void);
INTERNAL(real_switch_trace, "__tsan_trace_switch", NULL);

static void switch_trace(void) {
  struct embedded_stack *stack = (void *)((char *)tsan_fiber_current() + stack_at);
  size_t depth = stack->top - stack->frames;
  if (depth > ENTRIES - MARGIN) {
    struct spill *spill = pages_get(sizeof *spill);
    for (size_t i = 0; i < depth; i++)
      *(i < MOVED ? &spill->frames[i] : &stack->frames[i - MOVED]) = stack->frames[i];
    spill->older = stack->end;
    stack->end = spill;
    stack->top -= MOVED;
  } else if (depth < MARGIN && stack->end != &stack->end) {
    struct spill *spill = stack->end;
    for (size_t i = MOVED + depth; i-- > 0;)
      stack->frames[i] = i < MOVED ? spill->frames[i] : stack->frames[i - MOVED];
    stack->end = spill->older;
    stack->top += MOVED;
    pages_put(spill, sizeof *spill);
  }
  real_switch_trace();
}

bool spill_start(void) {
  enum { BYTES_SEARCHED = 1024 };
  for (stack_at = 0; stack_at < BYTES_SEARCHED; stack_at += sizeof(void *)) {
    struct embedded_stack *stack = (void *)((char *)tsan_fiber_current() + stack_at);
    if (stack->end == &stack->end && (uintptr_t)(stack->top - stack->frames) < ENTRIES)
      return REDIRECT(real_switch_trace, switch_trace);
  }
  return false;
}
