// Private copies that are read before anything has set them. They are filled with a pattern, for
// which the plugin's code tests; see plugin/sharing/unset.cpp.
#include "check/sharing/variables.h"

OPTION(uninitialized_private, 1, "with the plugin, report a private copy that is read unset");

enum { MOST_FILLED = 64 << 10, BYTES_FOR_A_VISIT = 1024 };

static char pattern_at(size_t offset) {
  return (char)(UNSET_PATTERN >> offset % 8 * 8);
}

static void fill(struct thread *thread, struct mark *mark) {
  size_t size = mark->value < MOST_FILLED ? mark->value : MOST_FILLED;
  if (!mark->address || !variable_mark_spend(mark, 1 + size / BYTES_FOR_A_VISIT))
    return;
  for (size_t offset = 0; offset < size; offset++)
    ((char *)mark->address)[offset] = pattern_at(offset);
  variable_add(thread, mark, size);
}

// Four bytes of the pattern may be chance, and eight are not.
static bool has_unset_neighbour(const struct variable *variable, const char *address) {
  size_t first = address - variable->start, end = first;
  while (first && variable->start[first - 1] == pattern_at(first - 1))
    first--;
  while (end < variable->size && variable->start[end] == pattern_at(end))
    end++;
  return end - first >= sizeof(uint64_t);
}

static void report(const struct variable *copy, const void *site) {
  struct finding *finding =
      variable_finding_begin(KIND_UNINITIALIZED_PRIVATE, copy->known, site, "reads it");
  if (!finding)
    return;
  finding_detail(finding, "A thread reads its private copy, which nothing has set.");
  finding_add_site(finding, FINDING_NO_THREAD, copy->site, "made private");
  finding_end(finding);
}

ON(mark, struct thread *thread, struct mark *mark) {
  enum mark_kind kind = mark->known->kind;
  if (kind == MARK_PRIVATE_COPY)
    fill(thread, mark);
  if (kind != MARK_PATTERN_READ && kind != MARK_PATTERN_WRITTEN)
    return;
  mark->is_wanted = true;
  struct variable *variable = variable_at(mark->address);
  if (kind == MARK_PATTERN_WRITTEN) {
    for (; variable; variable = variable_at(mark->address))
      variable->size = 0;
    return;
  }
  bool is_certain = ((const struct variable_mark *)mark->known)->fact;
  if (!variable || variable->known->site.kind == MARK_LOCAL_TABLE || thread->paused ||
      !(is_certain || has_unset_neighbour(variable, mark->address)))
    return;
  report(variable, mark->site);
  variable_mark_spend(mark, 1);
}

FEATURE_IF(check_start(&option_uninitialized_private));
