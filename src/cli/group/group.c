// Each report has keys, and reports that share any key are one finding:
// - all of its lines together, whichever block of memory they touched;
// - for a race, each line with the variable, since a line that races with two others on one
//   variable is one mistake;
// - for a race in a loop construct, the array that is written, however many lines fill it.
// A line in a small helper counts once for each caller. A side whose caller is gone could be any of
// them, so it joins findings and never links two.
#include "group/group.h"

typedef LIST(uint64_t) key_list;

static bool is_located(const struct access *access) {
  return access->site.file || access->site.stack.count;
}

static uint64_t subject_key(const struct finding *report) {
  uint64_t key = digest_string(STRING_KEY(report->kind), report->variable.name);
  // What is set aside must not take a true race on the same line with it.
  return report->library ? digest_string(key, report->library) : key;
}

static uint64_t variable_key(const struct finding *report) {
  return digest_number(digest_string(subject_key(report), report->variable.storage),
                       site_key(&report->variable.allocation));
}

static uint64_t line_key(const struct finding *report, const struct access *access) {
  uint64_t key = digest_number(variable_key(report), site_call_key(&access->site));
  const struct access *other =
      site_lacks_caller(&access->site) ? finding_complete_side(report) : NULL;
  return other ? digest_number(key, site_call_key(&other->site)) : key;
}

static uint64_t whole_key(const struct finding *report) {
  if (string_is(report->kind, KIND_UNPARSED))
    return STRING_KEY(report->fingerprint);
  uint64_t sites = 0; // A sum, since either access may come first.
  LIST_EACH (access, report->accesses)
    sites += NUMBER_KEY(site_call_key(&access->site));
  return digest_number(subject_key(report), sites);
}

static void add_array_key(const struct finding *report, const struct access *access,
                          key_list *keys) {
  const struct construct *construct = &access->site.construct;
  bool is_loop =
      string_has_any(construct->text, STRING_ARRAY(" for", " do", "loop", " distribute"));
  const char *bracket = string_after(construct->text, "!$omp") ? "(" : "[";
  if (!string_has(access->expression, bracket) || !is_loop || site_caller(&access->site) ||
      site_lacks_caller(&access->site))
    return;
  uint64_t key =
      digest_number(digest_string(variable_key(report), construct->file), construct->line);
  *LIST_ADD(*keys) = digest_bytes(key, access->expression, strcspn(access->expression, bracket));
}

static key_list keys_of(const struct finding *report) {
  key_list keys = {0};
  *LIST_ADD(keys) = whole_key(report);
  LIST_EACH (access, report->accesses)
    if (finding_is_race(report) && is_located(access)) {
      *LIST_ADD(keys) = line_key(report, access);
      add_array_key(report, access, &keys);
      // All that an assignment operator stores is one assignment, that of its caller.
      const struct frame *caller = site_caller(&access->site);
      const char *function = access->site.function;
      if (caller && string_has(function, "operator") && string_has(function, "=("))
        *LIST_ADD(keys) =
            digest_number(digest_string(variable_key(report), caller->file), caller->line);
    }
  return keys;
}

static struct finding *find_group(const struct groups *groups, uint64_t key) {
  struct finding *group = table_get(&groups->by_key, key);
  while (group && group->merged_into)
    group = group->merged_into;
  return group;
}

static void add_totals(struct finding *group, const struct finding *part) {
  group->count += part->count;
  group->run = MIN(group->run, part->run);
  LIST_EACH (rank, part->ranks)
    if (!group->ranks.count || group->ranks.items[group->ranks.count - 1] != *rank)
      *LIST_ADD(group->ranks) = *rank;
}

// The earlier access may have lost its callers, or its whole stack.
static int pair_quality(const struct finding *race) {
  int quality = 0;
  for (size_t i = 0; finding_is_race(race) && i < race->accesses.count && i < 2; i++)
    quality +=
        is_located(&race->accesses.items[i]) + site_is_complete(&race->accesses.items[i].site);
  return quality;
}

// The group with the better pair survives, or else the larger one, which bounds both the copying
// and the chains of `merged_into`.
static struct finding *merge_groups(struct finding *one, struct finding *other) {
  int lead = pair_quality(one) - pair_quality(other);
  if (lead < 0 || (!lead && one->accesses.count < other->accesses.count))
    return merge_groups(other, one);
  add_totals(one, other);
  LIST_EACH (access, other->accesses)
    *LIST_ADD(one->accesses) = *access;
  LIST_FREE(other->accesses);
  finding_clear(other);
  other->merged_into = one;
  return one;
}

static struct finding *start_group(struct groups *groups, struct finding *report, const char *raw) {
  struct finding *group = memory_zeroed(sizeof *group);
  *group = *report;
  *report = (struct finding){0};
  if (raw)
    group->raw = spool_write(raw, strlen(raw));
  *LIST_ADD(groups->all) = group;
  return group;
}

void group_add(struct groups *groups, struct finding *report, const char *raw) {
  if (groups->suppressions && suppress_matches(groups->suppressions, report)) {
    groups->suppressed += report->count;
    finding_clear(report);
    return;
  }
  report->warning = finding_role(report) == ROLE_WARNS;
  if (!report->accesses.count && !report->fingerprint)
    report->fingerprint = string_format("%016" PRIx64, STRING_KEY(raw));
  SCOPED key_list keys = keys_of(report);
  struct finding *group = NULL;
  bool has_new_line = false;
  LIST_EACH (key, keys) {
    struct finding *other = find_group(groups, *key);
    has_new_line = has_new_line || (!other && key != keys.items);
    if (other && other != group)
      group = group ? merge_groups(group, other) : other;
  }
  if (!group)
    group = start_group(groups, report, raw);
  else if (has_new_line || pair_quality(report) > pair_quality(group))
    group = merge_groups(group, start_group(groups, report, raw));
  else
    add_totals(group, report);
  LIST_EACH (key, keys)
    table_set(&groups->by_key, *key, group);
  finding_clear(report);
}

// By the line that each belongs to.
static int compare_sites(const struct site *one, const struct site *other) {
  const struct frame *first = site_caller(one), *second = site_caller(other);
  return place_compare(&(struct place){.file = first ? first->file : one->file,
                                       .line = first ? first->line : one->line},
                       &(struct place){.file = second ? second->file : other->file,
                                       .line = second ? second->line : other->line});
}

static int compare_findings(const void *one_entry, const void *other_entry) {
  const struct finding *one = *(struct finding *const *)one_entry;
  const struct finding *other = *(struct finding *const *)other_entry;
  int order = finding_is_race(other) - finding_is_race(one);
  order = order ? order : one->warning - other->warning;
  order = order ? order : !one->accesses.count - !other->accesses.count;
  if (!order && one->accesses.count)
    order = compare_sites(&one->accesses.items->site, &other->accesses.items->site);
  return order ? order : strcmp(one->fingerprint, other->fingerprint);
}

// Which of the two came first is chance, so a report that is to be the same each time ignores it.
static void order_pair(struct finding *finding) {
  struct access *pair = finding->accesses.items;
  if (finding_is_race(finding) && finding->accesses.count >= 2 &&
      compare_sites(&pair[0].site, &pair[1].site) > 0) {
    struct access first = pair[1];
    pair[1] = pair[0];
    pair[0] = first;
  }
}

// Whether `whole` has the frames of `part` and then more, within the construct that `part` knows.
static bool continues(const struct site *whole, const struct site *part) {
  if (whole->stack.count < part->stack.count || !site_is_complete(whole))
    return false;
  for (size_t i = 0; i < part->stack.count; i++)
    if (whole->stack.items[i].line != part->stack.items[i].line ||
        !string_is(path_name(whole->stack.items[i].file), path_name(part->stack.items[i].file)))
      return false;
  const struct construct *known = &part->construct;
  if (!known->file ||
      (known->file == whole->construct.file && known->line == whole->construct.line))
    return true;
  const struct node *directive = tree_directive_at(tree_open(known->file), known->line);
  return directive &&
         LIST_FIND(frame, whole->stack,
                   frame->file == known->file &&
                       node_contains(directive, tree_directive_at(directive->tree, frame->line)));
}

// The side of `finding` that has the caller which `part` lacks, or NULL.
static const struct access *continuation_in(const struct finding *finding,
                                            const struct access *part) {
  if (!site_lacks_caller(&part->site))
    return NULL;
  return LIST_FIND(access, finding->accesses, continues(&access->site, &part->site));
}

static bool is_part_of(const struct groups *groups, const struct finding *part,
                       const struct finding *whole) {
  bool any = false;
  LIST_EACH (access, part->accesses) {
    const struct access *side = continuation_in(whole, access);
    if (is_located(access) && (!side || find_group(groups, line_key(part, side)) != whole))
      return false;
    any = any || side;
  }
  return any;
}

static void drop_repeated_lines(struct finding *finding) {
  SCOPED struct table seen = {0};
  size_t kept = 0;
  LIST_EACH (access, finding->accesses) {
    bool is_new = table_mark(&seen, site_call_key(&access->site)) && is_located(access) &&
                  !continuation_in(finding, access);
    if (is_new || kept < 2 || !finding_is_race(finding))
      finding->accesses.items[kept++] = *access;
    else
      LIST_FREE(access->site.stack);
  }
  finding->accesses.count = kept;
}

// The least of its accesses' fingerprints, so it mostly stays when a run sees more of one bug.
static void choose_fingerprint(struct finding *finding) {
  const char *least = NULL;
  bool has_complete_side = finding_complete_side(finding);
  LIST_EACH (access, finding->accesses) {
    const char *own = access->call_fingerprint ? access->call_fingerprint : access->fingerprint;
    bool counts = own && !(has_complete_side && site_lacks_caller(&access->site));
    if (counts && (!least || strcmp(own, least) < 0))
      least = own;
  }
  if (least)
    finding->fingerprint = least;
  else if (!finding->fingerprint)
    finding->fingerprint = string_format("%016" PRIx64, subject_key(finding));
}

void group_list(const struct groups *groups, struct findings *findings) {
  findings->suppressed = groups->suppressed;
  findings->reported.count = findings->warnings.count = 0;
  findings->set_aside.count = findings->thread_states.count = 0;
  // This waits until all reports are in, since the one with the callers may come last.
  LIST_EACH (part, groups->all) {
    if (!finding_is_race(*part) || finding_complete_side(*part))
      continue;
    struct finding **whole = LIST_FIND(group, groups->all, is_part_of(groups, *part, *group));
    if (whole)
      merge_groups(*whole, *part);
  }
  LIST_EACH (group, groups->all) {
    if ((*group)->merged_into)
      continue;
    order_pair(*group);
    drop_repeated_lines(*group);
    ranks_sort(&(*group)->ranks);
    choose_fingerprint(*group);
    if (finding_role(*group) == ROLE_EXPLAINS_STOP)
      *LIST_ADD(findings->thread_states) = *group;
    else if ((*group)->library && !groups->strict)
      *LIST_ADD(findings->set_aside) = *group;
    else if (finding_role(*group) == ROLE_WARNS && !groups->strict)
      *LIST_ADD(findings->warnings) = *group;
    else
      *LIST_ADD(findings->reported) = *group;
  }
  LIST_SORT(findings->warnings, compare_findings);
  LIST_SORT(findings->set_aside, compare_findings);
  LIST_SORT(findings->reported, compare_findings);
}

void group_free(struct groups *groups) {
  LIST_EACH (finding, groups->all) {
    finding_clear(*finding);
    free(*finding);
  }
  LIST_FREE(groups->all);
  table_free(&groups->by_key, NULL);
  groups->suppressed = 0;
}
