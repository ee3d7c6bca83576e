#include "report/report.h"

// Writes a LIST as one more member of the result, each `item` on a line.
#define WRITE_ARRAY(stream, name, list, encoded_item)                                              \
  do {                                                                                             \
    fputs(",\n \"" name "\": [", stream);                                                          \
    LIST_EACH (item, list)                                                                         \
      json_write_item(stream, item - (list).items, encoded_item);                                  \
    fputs((list).count ? "\n]" : "]", stream);                                                     \
  } while (0)
#define WRITE_FINDINGS(stream, name, list)                                                         \
  WRITE_ARRAY(stream, name, list, json_layout_encode(&json_finding_layout, *item))

static json_t *encode_timer(struct timer timer) {
  timer.children.count = 0;
  json_t *json = json_layout_encode(&json_timer_layout, &timer);
  json_object_set_new(json, "name", json_text(wording_timer(&timer)));
  json_object_set_new(json, "waiting", json_boolean(profile_is_waiting(&timer)));
  return json;
}

static json_t *encode_tree(timer_list timers) {
  json_t *array = json_array();
  profile_sort(timers);
  LIST_EACH (timer, timers) {
    json_t *json = encode_timer(*timer);
    json_object_set_new(json, "children", encode_tree(timer->children));
    json_array_append_new(array, json);
  }
  return array;
}

static void write_profile(FILE *stream, const struct profile *profile) {
  SCOPED timer_list sites = profile_by_site(profile);
  json_write(stream, ",\n \"profile\": {\"tree\": ", encode_tree(profile->timers));
  WRITE_ARRAY(stream, "sites", sites, encode_timer(*item));
  fputs("}", stream);
}

static json_t *encode_region(struct region region) {
  json_t *json = json_layout_encode(&json_region_layout, &region);
  json_object_set_new(json, "state", json_string(region_states[coverage_state(&region)].id));
  json_object_set_new(json, "name",
                      json_text(wording_construct(region.kind, region.team_size, &region.place)));
  return json;
}

static void write_coverage(FILE *stream, const struct coverage *coverage) {
  fprintf(stream, ",\n \"coverage\": {\"regions\": %zu, \"percent\": %g, \"complete\": %s",
          coverage->sites.count, coverage_percent(coverage->covered, coverage->whole),
          coverage->unlisted ? "false" : "true");
  for (enum region_state state = 0; state < REGION_STATES; state++)
    fprintf(stream, ", \"%s\": %ld", region_states[state].id, coverage->in_state[state]);
  fprintf(stream, ", \"unshared_loops\": %zu", coverage->unshared_loops.count);
  fprintf(stream, ", \"executions\": %ld, \"checked_executions\": %ld}", coverage->executions,
          coverage->checked_executions);
}

static json_t *encode_limit(struct limit limit) {
  const struct limit_row *row = limit_row(limit_named(limit.id));
  return json_pack("{ss ss so}", "id", row->id, "severity",
                   row->severity == LIMIT_IS_NAMED ? "named" : "unchecked", "text",
                   json_text(limit.text));
}

void json_write_result(FILE *stream, const struct view *view) {
  const struct result *result = view->result;
  fprintf(stream,
          "{\"format\": %d, \"version\": \"" ARCHER_VERSION "\", \"outcome\": \"%s\", "
          "\"status\": %ld, \"suppressed\": %ld",
          json_result_format.version, verdict_outcome_name(view->verdict.outcome),
          view->verdict.status, result->findings.suppressed);
  json_write(stream, ",\n \"summary\": ", json_text(wording_summary(view)));
  WRITE_FINDINGS(stream, "races", result->findings.reported);
  WRITE_FINDINGS(stream, "warnings", result->findings.warnings);
  fprintf(stream, ",\n \"set_aside\": %ld", findings_count_reports(result->findings.set_aside));
  WRITE_FINDINGS(stream, "set_aside_races", result->findings.set_aside);
  WRITE_FINDINGS(stream, "thread_states", result->findings.thread_states);
  WRITE_ARRAY(stream, "limits", view->limits, encode_limit(*item));
  WRITE_ARRAY(stream, "runs", result->runs, json_layout_encode(&json_run_layout, item));
  WRITE_ARRAY(stream, "regions", result->regions, encode_region(*item));
  WRITE_ARRAY(stream, "loops", result->loops, json_layout_encode(&json_region_layout, item));
  write_coverage(stream, &view->coverage);
  if (result->profile.timers.count)
    write_profile(stream, &result->profile);
  WRITE_ARRAY(stream, "notes", result->notes, json_text(*item));
  fputs("}\n", stream);
}

void json_write_baseline(FILE *stream, const struct view *view) {
  struct saved_baseline saved = {baseline_entries_of(view->result)};
  fprintf(stream, "{\"%s\": %d", json_baseline_format.version_member, json_baseline_format.version);
  WRITE_ARRAY(stream, "findings", saved.findings,
              json_layout_encode(&json_baseline_entry_layout, item));
  fputs("}\n", stream);
  json_layout_free(json_baseline_format.layout, &saved);
}
