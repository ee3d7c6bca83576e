#include "model/result.h"

void notes_add(string_list *notes, const char *note) {
  note = string_keep(note);
  if (!LIST_FIND(known, *notes, *known == note))
    *LIST_ADD(*notes) = note;
}

void result_free(struct result *result) {
  LIST_EACH (run, result->runs) {
    LIST_EACH (process, run->processes)
      LIST_FREE(process->limits);
    LIST_EACH (crash, run->crashes)
      LIST_FREE(crash->site.stack);
    LIST_FREE(run->processes);
    LIST_FREE(run->crashes);
    LIST_FREE(run->limits);
    LIST_FREE(run->started_ranks);
  }
  LIST_FREE(result->runs);
  regions_free(&result->regions);
  regions_free(&result->loops);
  profile_free(&result->profile.timers);
  LIST_FREE(result->notes);
  LIST_FREE(result->findings.reported);
  LIST_FREE(result->findings.warnings);
  LIST_FREE(result->findings.set_aside);
  LIST_FREE(result->findings.thread_states);
}
