// What the checks of OpenMP's rules have in common. Each is a file below this folder, with an option that is
// named after its kind of finding.
#pragma once

#include "finding.h"
#include "model/feature.h"

// For a start function: whether any check may be on.
bool checks_wanted(void);

// For a check's start function. checks=0 clears its option too, for the sake of its hooks.
static inline bool check_start(int *option) {
  *option = *option && checks_wanted();
  return *option;
}

// Hooks and the watchdog outlive the runtime's events, and must not judge by stale records.
static inline bool checks_follow_events(void) {
  return !atomic_load_explicit(&status.stopped, memory_order_relaxed) &&
         !atomic_load_explicit(&status.finalized, memory_order_relaxed);
}

// The thread's number in its innermost team of two or more, or else 0.
int thread_number(const struct thread *thread);

// Adds the construct that began the thread's running task, where unwinding would not show it.
void stack_append_construct(struct stack *stack, const struct thread *thread);

// Adds the calling thread's stack from `site` outwards, with that construct.
#define finding_add_here(finding, site, ...)                                                       \
  finding_add_stack(finding, thread_number(__archer_this_thread),                                  \
                    stack_of_caller(&(struct stack){0}, site), __VA_ARGS__)
const struct stack *stack_of_caller(struct stack *empty, const void *site);

// For messages: "a worksharing loop" and so on.
const char *work_name(ompt_work_t kind);

// Whether the team has met an illegally nested construct, which explains what else goes wrong.
bool nesting_was_reported(const struct team *team);

// The single construct whose block the thread's running task is certain to be in, or NULL.
const void *nesting_single_site(const struct thread *thread);
