// A threadprivate variable that no team has written, and of which a worker has another value than
// the primary thread. Serial code must have set it, perhaps before the library was loaded.
#include "check/sharing/variables.h"
#include "memory/access.h"

OPTION(missing_copyin, 1, "with the plugin, warn of a threadprivate value that workers never get");

enum { VARIABLES = 4096 };

// Written by any thread, under the lock. Variables that collide are not judged.
static struct threadprivate {
  struct spin lock;
  uint32_t symbol;
  bool is_settled;     // A team has written it, or it has been reported.
  const char *primary; // The copy of the main thread, which alone is sure to last.
  const void *written_at;
  // A worker's latest read.
  struct stack stack;
  int thread;
  size_t offset, size;
  char value[sizeof(uint64_t)];
} variables[VARIABLES];

static bool thread_is_serial(const struct thread *thread) {
  return thread_member(thread) && thread_member(thread)->team->kind == TEAM_ROOT;
}

static bool differs_from_primary(const struct threadprivate *variable) {
  bool differs = false;
  for (size_t i = 0; variable->primary && i < variable->size; i++)
    differs |= variable->value[i] != variable->primary[variable->offset + i];
  return differs;
}

static void report(const struct threadprivate *variable, const char *name) {
  struct finding *finding = finding_begin(KIND_MISSING_COPYIN, variable, NULL);
  if (!finding)
    return;
  finding_variable(finding, "%s", name);
  finding_detail(finding, "Only the primary thread's copy has the value that serial code gave it.");
  finding_add_stack(finding, variable->thread, &variable->stack, "reads its own copy");
  if (variable->written_at)
    finding_add_site(finding, FINDING_NO_THREAD, variable->written_at, "set");
  finding_end(finding);
}

static void note(struct threadprivate *variable, struct thread *thread, struct mark *mark) {
  bool is_main = syscall(SYS_gettid) == getpid();
  bool is_heard = variable_mark_spend(mark, is_main ? 16 : 128);
  if (mark->known->kind == MARK_THREADPRIVATE_WRITE) {
    variable->is_settled = !is_heard || !is_main || !thread_is_serial(thread);
    variable->written_at = mark->site;
  }
  if (is_main) {
    variable->primary = mark->other;
  } else if (thread_number(thread)) {
    variable->stack = (struct stack){0};
    stack_append(&variable->stack, mark->site);
    stack_append_construct(&variable->stack, thread);
    variable->thread = thread_number(thread);
    variable->offset = mark->address - mark->other;
    variable->size = mark->value < sizeof variable->value ? mark->value : sizeof variable->value;
    for (size_t i = 0; i < variable->size; i++)
      variable->value[i] = mark->address[i];
  }
}

ON(mark, struct thread *thread, struct mark *mark) {
  if (mark->known->kind != MARK_THREADPRIVATE_READ && mark->known->kind != MARK_THREADPRIVATE_WRITE)
    return;
  const struct variable_mark *known = (const void *)mark->known;
  struct threadprivate *variable = &variables[known->fact % VARIABLES];
  spin_lock(&variable->lock);
  variable->is_settled |= variable->symbol && variable->symbol != known->fact;
  variable->symbol = known->fact;
  if (!variable->is_settled)
    note(variable, thread, mark);
  // What a worker has read says nothing of a value that serial code gives the variable later.
  if (thread_is_serial(thread))
    variable->size = 0;
  if (!variable->is_settled && differs_from_primary(variable) && accesses_are_all_described()) {
    variable->is_settled = true;
    report(variable, known->name);
  }
  spin_unlock(&variable->lock);
}

FEATURE_IF(check_start(&option_missing_copyin));
