// A threadprivate variable that no team has written, and of which a worker reads another value than
// the primary thread. Serial code must have set it, perhaps before the library was loaded.
#include "check/sharing/variables.h"
#include "memory/access.h"

OPTION(missing_copyin, 1, "with the plugin, warn of a threadprivate value that workers never get");

enum { VARIABLES = 4096 };

// Written by any thread, under the lock. Variables that collide are not judged.
static struct threadprivate {
  struct spin lock;
  uint32_t symbol;
  bool is_written_by_team;
  const char *primary; // The copy of the main thread, which alone is sure to last.
  // A worker's latest read, which is compared when the primary thread's copy is known.
  const void *region;
  size_t offset, size;
  char value[sizeof(uint64_t)];
} variables[VARIABLES];

static bool note_read(struct threadprivate *variable, struct thread *thread,
                      const struct mark *mark) {
  const void *region = thread_member(thread)->team->site;
  if (syscall(SYS_gettid) == getpid()) {
    variable->primary = mark->other;
  } else if (thread_number(thread)) {
    variable->region = region;
    variable->offset = mark->address - mark->other;
    variable->size = mark->value < sizeof variable->value ? mark->value : sizeof variable->value;
    for (size_t i = 0; i < variable->size; i++)
      variable->value[i] = mark->address[i];
  }
  bool differs = false;
  for (size_t i = 0; variable->primary && variable->region == region && i < variable->size; i++)
    differs |= variable->value[i] != variable->primary[variable->offset + i];
  return differs;
}

ON(mark, struct thread *thread, struct mark *mark) {
  if (mark->known->kind != MARK_THREADPRIVATE_READ && mark->known->kind != MARK_THREADPRIVATE_WRITE)
    return;
  const struct variable_mark *known = (const void *)mark->known;
  const struct member *member = thread_member(thread);
  struct threadprivate *variable = &variables[known->fact % VARIABLES];
  bool is_heard = variable_mark_spend(mark, thread_number(thread) ? 128 : 16);
  spin_lock(&variable->lock);
  if (mark->known->kind == MARK_THREADPRIVATE_WRITE)
    variable->is_written_by_team |= !is_heard || !member || member->team->kind != TEAM_ROOT;
  variable->is_written_by_team |= variable->symbol && variable->symbol != known->fact;
  variable->symbol = known->fact;
  bool differs =
      mark->address && member && !variable->is_written_by_team && note_read(variable, thread, mark);
  mark->is_wanted &= !variable->is_written_by_team;
  spin_unlock(&variable->lock);
  struct finding *finding =
      differs && accesses_are_all_described()
          ? variable_finding_begin(KIND_MISSING_COPYIN, known, mark->site, "reads its own copy")
          : NULL;
  if (!finding)
    return;
  finding_detail(finding, "Only the primary thread's copy has the value that serial code gave it.");
  finding_end(finding);
}

FEATURE_IF(check_start(&option_missing_copyin));
