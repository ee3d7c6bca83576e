// An index that is made from the thread's number, and leaves its table.
#include "check/sharing/variables.h"

OPTION(short_thread_table, 1, "with the plugin, report a per-thread table that is too short");

static void report(struct thread *thread, const struct mark *mark, size_t size) {
  struct finding *finding = variable_finding_begin(
      KIND_SHORT_THREAD_TABLE, (const void *)mark->known, mark->site, "indexes it");
  if (!finding)
    return;
  finding_detail(finding,
                 "With a team of %u, an index made from the thread's number reaches byte %zu of a "
                 "table of %zu bytes, which is past the end.",
                 thread_member(thread)->team_size, (size_t)(mark->address - mark->other), size);
  struct stack stack = {0};
  stack.depth = tsan_allocation_stack(mark->other, stack.frames, STACK_FRAMES);
  if (stack.depth)
    finding_add_stack(finding, FINDING_NO_THREAD, &stack, "allocated");
  finding_end(finding);
}

// 0 unless the table's start is that of an object. A pointer into one tells nothing.
static size_t size_of_table(const struct mark *mark) {
  if (mark->value)
    return mark->value;
  if (!((const struct variable_mark *)mark->known)->fact)
    return tsan_block_size(mark->other);
  const struct variable *local = variable_at(mark->other);
  bool is_whole =
      local && local->known->site.kind == MARK_LOCAL_TABLE && local->start == mark->other;
  return is_whole ? local->size : 0;
}

ON(mark, struct thread *thread, struct mark *mark) {
  // It is the last thread that leaves a table first, so the others must not use up the allowance.
  enum { OTHERS_FOR_A_VISIT = 64 };
  static _Thread_local unsigned __archer_table_marks __attribute__((tls_model("initial-exec")));
  const struct member *member = thread_member(thread);
  if (mark->known->kind == MARK_LOCAL_TABLE) {
    mark->is_wanted = true;
    variable_add(thread, mark, mark->value);
  }
  if (mark->known->kind != MARK_TABLE_ACCESS)
    return;
  bool is_last = member && member->index && member->index + 1 == member->team_size;
  mark->is_wanted = true;
  if (is_last || ++__archer_table_marks % OTHERS_FOR_A_VISIT == 0)
    variable_mark_spend(mark, is_last ? 16 : 1);
  size_t size = member && member->index && !thread->paused ? size_of_table(mark) : 0;
  if (size && mark->address >= mark->other + size)
    report(thread, mark, size);
}

FEATURE_IF(check_start(&option_short_thread_table));
