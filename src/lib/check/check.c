#include "check/check.h"

OPTION(checks, 1, "0 switches off every check but that for data races");

bool checks_wanted(void) {
  return option_checks;
}

int thread_number(const struct thread *thread) {
  const struct member *member = thread_member(thread);
  while (member && member->team_size == 1)
    member = member->outer;
  return member ? (int)member->index : 0;
}

void stack_append_construct(struct stack *stack, const struct thread *thread) {
  const struct activation *running = thread ? thread->running : NULL;
  const void *site = running ? running->frame : NULL;
  for (unsigned i = 0; i < stack->depth; i++)
    if (stack->frames[i] == site)
      return;
  stack_append(stack, site);
}

const struct stack *stack_of_caller(struct stack *empty, const void *site) {
  unwind_from(empty, site);
  stack_append_construct(empty, __archer_this_thread);
  return empty;
}

const char *work_name(ompt_work_t kind) {
  if (kind == ompt_work_loop)
    return "a worksharing loop";
  if (kind == ompt_work_sections)
    return "a sections construct";
  bool single = kind == ompt_work_single_executor || kind == ompt_work_single_other;
  return single ? "a single construct" : "a worksharing construct";
}

FEATURE_START {
  unwind_start();
  return true;
}

LISTENER(process_exit, findings_set_exit_status);
LISTENER(fork_child, findings_forget);
