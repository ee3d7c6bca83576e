// A finding is known when each of its lines is. Lines are matched one by one because the pair that
// the sanitizer reports for one bug changes with the schedule. Equal lines in one function share a
// fingerprint, so the baseline accepts only as many of them as it has.
//
// A line in a small helper is matched together with its calls. Where the entry or the report lacks
// those, the line is accepted only in the entry's own parallel region.
#include "judge/judge.h"
#include "symbolize/symbolize.h"

enum { MOST_UNSEEN_NOTES = 10 };

static uint64_t line_key(const struct access *access) {
  return digest_string(site_key(&access->site), access->fingerprint);
}

static uint64_t call_key(const struct access *access) {
  return digest_string(site_call_key(&access->site), access->call_fingerprint);
}

static bool is_in_helper(const struct access *access) {
  return site_caller(&access->site) || site_lacks_caller(&access->site);
}

static size_t count_of(const struct table *counts, const char *fingerprint) {
  return (size_t)table_get(counts, STRING_KEY(fingerprint));
}

static void set_count(struct table *counts, const char *fingerprint, size_t count) {
  table_set(counts, STRING_KEY(fingerprint), (void *)count);
}

static int compare_strings(const void *left, const void *right) {
  const char *one = *(const char *const *)left, *other = *(const char *const *)right;
  return strcmp(one ? one : "", other ? other : "");
}

static int compare_entries(const void *left, const void *right) {
  const struct baseline_entry *one = left, *other = right;
  int order = compare_strings(&one->path, &other->path);
  order = order ? order : compare_strings(&one->function, &other->function);
  order = order ? order : compare_strings(&one->variable, &other->variable);
  order = order ? order : compare_strings(one->fingerprints.items, other->fingerprints.items);
  bool have_calls = one->calls.count && other->calls.count;
  return order || !have_calls ? order : compare_strings(one->calls.items, other->calls.items);
}

// Without the lines that an earlier entry has listed in `seen`.
static struct baseline_entry entry_of(const struct finding *finding, struct table *seen) {
  struct baseline_entry entry = {.kind = finding->kind};
  entry.variable = finding->explanation.name ? finding->explanation.name : finding->variable.name;
  if (!LIST_FIND(access, finding->accesses, access->fingerprint))
    *LIST_ADD(entry.fingerprints) = finding->fingerprint;
  LIST_EACH (access, finding->accesses) {
    // Each finding that goes through a helper lists the helper's line.
    uint64_t key = digest_number(line_key(access), is_in_helper(access) ? (uintptr_t)finding : 0);
    if (access->fingerprint && table_mark(seen, key))
      *LIST_ADD(entry.fingerprints) = access->fingerprint;
    if (access->fingerprint && access->call_fingerprint &&
        table_mark(seen, digest_number(key, call_key(access))))
      *LIST_ADD(entry.calls) = access->call_fingerprint;
    const char *function = access->site.function;
    if (!entry.path && !entry.function) {
      entry.path = baseline_path(access->site.path);
      entry.function = function && strcspn(function, "([<")
                           ? string_trim(function, strcspn(function, "([<"))
                           : NULL;
    }
  }
  LIST_SORT(entry.calls, compare_strings);
  LIST_SORT(entry.fingerprints, compare_strings);
  return entry;
}

baseline_entries baseline_entries_of(const struct result *result) {
  baseline_entries entries = {0};
  SCOPED struct table seen = {0};
  SCOPED finding_list findings = findings_with_warnings(&result->findings);
  LIST_EACH (finding, findings) {
    struct baseline_entry entry = entry_of(*finding, &seen);
    baseline_region_describe(&entry, *finding, &result->regions);
    if (entry.fingerprints.count)
      *LIST_ADD(entries) = entry;
  }
  LIST_SORT(entries, compare_entries);
  return entries;
}

static void allow(struct baseline *baseline, struct table *counts, string_list fingerprints) {
  LIST_EACH (fingerprint, fingerprints) {
    size_t count = count_of(counts, *fingerprint) + 1;
    set_count(counts, *fingerprint, count);
    if (count > count_of(&baseline->allowances, *fingerprint))
      set_count(&baseline->allowances, *fingerprint, count);
  }
}

// Two files that hold the same line do not accept a second one.
void baseline_add(struct baseline *baseline, baseline_entries entries) {
  SCOPED struct table counts = {0};
  LIST_EACH (entry, entries) {
    allow(baseline, &counts, entry->fingerprints);
    allow(baseline, &counts, entry->calls);
    *LIST_ADD(baseline->entries) = *entry;
  }
  LIST_FREE(entries);
}

bool baseline_add_saved(struct baseline *baseline, json_t *document, const char *path) {
  struct saved_baseline saved = {0};
  bool good = json_document_decode(&json_baseline_format, document, path, &saved);
  const struct baseline_entry *empty = LIST_FIND(entry, saved.findings, !entry->fingerprints.count);
  if (good && empty)
    good = message_print("%s is damaged: findings[%td] has a missing or wrong fingerprints", path,
                         empty - saved.findings.items);
  baseline_add(baseline, saved.findings);
  return good;
}

// The run that made the baseline may not have found the source.
static const char *fingerprint_in(const struct baseline *baseline, const struct finding *finding,
                                  const struct access *access) {
  if (!baseline->entries.count || !access->site.source ||
      count_of(&baseline->allowances, access->fingerprint))
    return access->fingerprint;
  return annotate_fingerprint(finding, &access->site, NULL);
}

struct matching {
  const struct baseline *baseline;
  const struct regions *regions;
  struct table used;     // How many lines each fingerprint has accepted.
  struct table accepted; // Those lines.
  // For each entry, the region in which it is asked to accept a line without comparing calls.
  struct claim {
    uint64_t region;
    bool is_contested; // Two regions ask, and nothing tells which is the entry's.
  } *claims;
};

static bool take_allowance(struct matching *matching, const char *fingerprint, uint64_t key) {
  if (table_get(&matching->accepted, key))
    return true;
  size_t count = count_of(&matching->used, fingerprint);
  if (count == count_of(&matching->baseline->allowances, fingerprint))
    return false;
  set_count(&matching->used, fingerprint, count + 1);
  return table_mark(&matching->accepted, key);
}

// Claims each entry that has the helper's line in this region, and cannot be told by its calls.
static bool claim_entries(struct matching *matching, const struct finding *finding,
                          const struct access *access, const char *line) {
  bool accepted = false;
  LIST_EACH (entry, matching->baseline->entries) {
    struct claim *claim = &matching->claims[entry - matching->baseline->entries.items];
    bool has_calls = access->call_fingerprint && line == access->fingerprint &&
                     LIST_FIND(call, entry->calls, string_after(*call, line));
    uint64_t region;
    if (has_calls || !LIST_FIND(known, entry->fingerprints, string_is(*known, line)) ||
        !baseline_region_fits(entry, finding, matching->regions, &region))
      continue;
    claim->region = claim->region ? claim->region : region;
    claim->is_contested = claim->is_contested || (region && region != claim->region);
    accepted = accepted || !claim->is_contested;
  }
  return accepted;
}

static bool accept_line(struct matching *matching, const struct finding *finding,
                        const struct access *access) {
  if (!access->fingerprint)
    return true;
  const char *line = fingerprint_in(matching->baseline, finding, access);
  if (!finding_is_race(finding) || !is_in_helper(access))
    return take_allowance(matching, line, line_key(access));
  if (access->call_fingerprint &&
      take_allowance(matching, access->call_fingerprint, call_key(access)))
    return true;
  // The other side tells which race this is. An entry never has the lines inside a library.
  if (site_lacks_caller(&access->site) && finding_complete_side(finding))
    return site_frame(&access->site)->system || count_of(&matching->baseline->allowances, line);
  return claim_entries(matching, finding, access, line);
}

void baseline_apply(const struct baseline *baseline, struct result *result) {
  struct matching matching = {
      .baseline = baseline,
      .regions = &result->regions,
      .claims = memory_zeroed((baseline->entries.count + 1) * sizeof *matching.claims)};
  SCOPED finding_list findings = findings_with_warnings(&result->findings);
  // The first pass finds the entries that are contested.
  for (int pass = 0; pass < 2; pass++)
    LIST_EACH (entry, findings) {
      struct finding *finding = *entry;
      finding->known = LIST_FIND(access, finding->accesses, access->fingerprint) ||
                       count_of(&baseline->allowances, finding->fingerprint);
      LIST_EACH (access, finding->accesses) {
        access->known = accept_line(&matching, finding, access);
        finding->known = finding->known && access->known;
      }
    }
  LIST_EACH (entry, baseline->entries)
    if (matching.claims[entry - baseline->entries.items].is_contested)
      notes_add(
          &result->notes,
          string_format("the baseline's entry %s does not say in which of several regions its "
                        "helper was called, so it accepts none; check the findings, and "
                        "write the baseline again",
                        *entry->fingerprints.items));
  free(matching.claims);
  table_free(&matching.used, NULL);
  table_free(&matching.accepted, NULL);
}

static void mark_seen(const struct baseline *baseline, finding_list findings, struct table *seen) {
  LIST_EACH (finding, findings) {
    set_count(seen, (*finding)->fingerprint, 1);
    LIST_EACH (access, (*finding)->accesses) {
      bool has_entry =
          access->call_fingerprint && count_of(&baseline->allowances, access->call_fingerprint);
      set_count(seen,
                has_entry ? access->call_fingerprint : fingerprint_in(baseline, *finding, access),
                1);
    }
  }
}

void baseline_note_unseen(const struct baseline *baseline, struct result *result) {
  if (!baseline->entries.count)
    return;
  SCOPED struct table seen = {0};
  mark_seen(baseline, result->findings.reported, &seen);
  mark_seen(baseline, result->findings.warnings, &seen);
  mark_seen(baseline, result->findings.set_aside, &seen);
  long unseen = 0;
  LIST_EACH (entry, baseline->entries) {
    bool was_seen = LIST_FIND(line, entry->fingerprints, count_of(&seen, *line)) ||
                    LIST_FIND(call, entry->calls, count_of(&seen, *call));
    if (was_seen || !baseline_region_was_checked(entry, &result->regions) ||
        unseen++ >= MOST_UNSEEN_NOTES)
      continue;
    const char *variable = entry->variable ? string_format(" for `%s`", entry->variable) : "";
    notes_add(&result->notes, string_format("the baseline's entry %s%s in %s was not seen, "
                                            "although its region ran; if it is fixed, remove it",
                                            *entry->fingerprints.items, variable,
                                            entry->path ? entry->path : entry->region_path));
  }
  if (unseen > MOST_UNSEEN_NOTES)
    notes_add(&result->notes, string_format("%ld more of the baseline's entries were not seen",
                                            unseen - MOST_UNSEEN_NOTES));
}
