#include "check/sharing/variables.h"

enum { REMEMBERED = 64 };

// Written by its thread. Another may strike a variable off by zeroing its size.
struct variables {
  struct variable latest[REMEMBERED];
  uint64_t count;
};

STATE(thread, struct variables, variables_of);

// It takes the place of its site's last one, or else of the oldest.
void variable_add(struct thread *thread, const struct mark *mark, size_t size) {
  struct variables *variables = variables_of(thread);
  const struct variable_mark *known = (const void *)mark->known;
  struct variable *place = variables->latest;
  for (struct variable *each = place; each < variables->latest + REMEMBERED; each++)
    if (place->known != known && (each->known == known || each->serial < place->serial))
      place = each;
  *place = (struct variable){known, mark->site, mark->address, size, ++variables->count};
}

struct variable *variable_at(const char *address) {
  struct variable *found = NULL;
  for (struct thread *thread = threads_newest(); thread && !found; thread = thread->older) {
    struct variable *latest = variables_of(thread)->latest;
    for (struct variable *each = latest; each < latest + REMEMBERED; each++)
      if ((size_t)(address - each->start) < each->size && (!found || each->serial > found->serial))
        found = each;
  }
  return found;
}

struct finding *variable_finding_begin(enum kind kind, const struct variable_mark *known,
                                       const void *site, const char *action) {
  struct finding *finding = finding_begin(kind, known, NULL);
  if (finding) {
    finding_add_here(finding, site, "%s", action);
    finding_variable(finding, "%s", known->name);
  }
  return finding;
}
