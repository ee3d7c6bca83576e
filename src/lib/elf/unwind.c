#include "elf/elf.h"

#include <unwind.h>

#pragma weak _Unwind_Backtrace
#pragma weak _Unwind_GetIPInfo
#pragma weak _Unwind_GetCFA

static const struct module *libc_module, *libpthread_module, *own_module;

struct walk {
  bool started;
  const void *first; // or NULL, for the frame that a signal interrupted
  unwind_visitor *visit;
  void *context;
};

void stack_append(struct stack *stack, const void *site) {
  if (site && stack->depth < STACK_FRAMES)
    stack->frames[stack->depth++] = site;
}

void stack_drop_waiting(struct stack *stack) {
  unsigned dropped = stack->in_runtime < stack->depth ? stack->in_runtime : stack->depth;
  for (unsigned i = dropped; i < stack->depth; i++)
    stack->frames[i - dropped] = stack->frames[i];
  stack->depth -= dropped;
  stack->in_runtime = 0;
}

bool stack_agrees(const struct stack *one, const struct stack *other) {
  unsigned same = 0;
  while (same < one->depth && same < other->depth && one->frames[same] == other->frames[same])
    same++;
  return one->depth && other->depth ? same == one->depth || same == other->depth
                                    : one->depth == other->depth;
}

static _Unwind_Reason_Code on_frame(struct _Unwind_Context *frame, void *argument) {
  struct walk *walk = argument;
  int interrupted = 0;
  uintptr_t address = _Unwind_GetIPInfo(frame, &interrupted);
  const void *site = (const void *)(address + (interrupted != 0)); // as if it were a call
  walk->started |= walk->first ? site == walk->first : interrupted != 0;
  bool goes_on =
      !walk->started || (address && walk->visit(site, _Unwind_GetCFA(frame), walk->context));
  return goes_on ? _URC_NO_REASON : _URC_END_OF_STACK;
}

struct collection {
  struct stack *stack;
  bool met_runtime;
};

static bool collect(MAYBE_UNUSED(const void *site, uintptr_t bottom, void *context)) {
  struct collection *collection = context;
  struct stack *stack = collection->stack;
  if (!module_contains(runtime_module, site) && !module_contains(own_module, site))
    stack_append(stack, site);
  if (module_contains(runtime_module, site) && !collection->met_runtime) {
    stack->in_runtime = stack->depth;
    collection->met_runtime = true;
  }
  return stack->depth < STACK_FRAMES;
}

static bool ends_in_libc(const struct stack *stack, unsigned depth) {
  return depth && (module_contains(libc_module, stack->frames[depth - 1]) ||
                   module_contains(libpthread_module, stack->frames[depth - 1]));
}

// Before main come _start and libc. Before another thread's function come libc and TSan.
static void drop_start(struct stack *stack) {
  bool is_main = !ends_in_libc(stack, stack->depth);
  unsigned depth = stack->depth - is_main;
  if (stack->depth < 2 || stack->depth == STACK_FRAMES || !ends_in_libc(stack, depth))
    return;
  while (ends_in_libc(stack, depth))
    depth--;
  stack->depth = depth - (!is_main && depth);
}

static bool collect_stack(struct stack *stack, bool started, const void *first) {
  struct walk walk = {started, first, collect, &(struct collection){stack, false}};
  stack->depth = stack->in_runtime = 0;
  if (_Unwind_Backtrace)
    _Unwind_Backtrace(on_frame, &walk);
  drop_start(stack);
  return walk.started;
}

void unwind_from(struct stack *stack, const void *site) {
  if (!collect_stack(stack, !site, site))
    stack_append(stack, site);
  if (!site)
    stack_drop_waiting(stack);
}

void unwind_interrupted(struct stack *stack) {
  collect_stack(stack, false, NULL);
}

void unwind_visit_interrupted(unwind_visitor *visit, void *context) {
  if (_Unwind_Backtrace)
    _Unwind_Backtrace(on_frame, &(struct walk){false, NULL, visit, context});
}

void unwind_start(void) {
  const struct module *own = module_of(&own_module);
  own_module = own && strstr(own->path, "libarcher") ? own : NULL; // not if linked statically
  libc_module = module_of(imports_from_libc("abort"));
  libpthread_module = module_of(imports_from_libc("pthread_create"));
  // Its first use sets it up, which a signal handler should not have to.
  struct stack stack;
  unwind_from(&stack, NULL);
}
