#include "collect/collect.h"

// Takes over what the saved result holds.
static void add_saved(struct pipeline *pipeline, struct saved_result *saved) {
  struct result *result = &pipeline->result;
  saved_finding_list lists[] = {saved->races, saved->warnings, saved->set_aside_races,
                                saved->thread_states};
  ARRAY_EACH (list, lists)
    LIST_EACH (finding, *list) {
      finding->title = finding->title ? finding->title : finding->kind;
      finding->count = MAX(finding->count, 1);
      finding->run += (long)result->runs.count;
      finding->known = false; // Only the baseline in force decides that.
      group_add(&pipeline->groups, finding, NULL);
    }
  pipeline->groups.suppressed += saved->suppressed;
  LIST_EACH (run, saved->runs) {
    if (!run->unchecked && !LIST_FIND(process, run->processes, process_was_checked(process)))
      run->unchecked = "the saved result names no checked process";
    *LIST_ADD(result->runs) = *run;
  }
  LIST_FREE(saved->runs);
  LIST_EACH (region, saved->regions)
    regions_add(&result->regions, region);
  LIST_EACH (loop, saved->loops)
    regions_add(&result->loops, loop);
  LIST_EACH (note, saved->notes)
    notes_add(&result->notes, *note);
  LIST_EACH (timer, saved->profile.tree)
    profile_add(&result->profile.timers, timer);
}

bool saved_result_add(struct pipeline *pipeline, json_t *document, const char *path) {
  struct saved_result saved = {0};
  bool good = json_document_decode(&json_result_format, document, path, &saved);
  if (good && !saved.runs.count)
    runs_add(&saved.runs)->unchecked = string_format("%s has no run on record", path);
  if (good)
    add_saved(pipeline, &saved);
  json_layout_free(json_result_format.layout, &saved);
  return good;
}
