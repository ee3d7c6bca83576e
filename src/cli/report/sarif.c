// SARIF 2.1.0, as GitHub code scanning takes it.
#include "report/report.h"

// GitHub refuses a file with more results in a run, or more locations in a result.
enum { MOST_RESULTS = 25000, MOST_RELATED = 100 };
enum { LONGEST_SENTENCE = 2000 };

// SARIF reads brackets as links and braces as placeholders.
static const char *escaped(const char *text) {
  struct text plain = {0};
  for (; *text; text++) {
    if (strchr("[]\\", *text))
      text_add(&plain, "\\");
    else if (strchr("{}", *text))
      text_add_bytes(&plain, text, 1);
    text_add_bytes(&plain, text, 1);
  }
  return text_finish(&plain);
}

static json_t *message(const char *text) {
  return json_pack("{so}", "text", json_text(text));
}

static json_t *artifact(const char *path) {
  struct text uri = {0};
  text_add(&uri, *path == '/' ? "file://" : "");
  for (const char *at = path; *at; at++)
    if (isalnum((unsigned char)*at) || strchr("/-._~", *at))
      text_add_bytes(&uri, at, 1);
    else
      text_add_format(&uri, "%%%02X", (unsigned char)*at);
  return json_pack("{ss ss*}", "uri", text_finish(&uri), "uriBaseId",
                   *path == '/' ? NULL : "%SRCROOT%");
}

static long count_letters(const char *text, size_t bytes) {
  long letters = 0;
  for (size_t i = 0; i < bytes && text[i]; i++)
    letters += (text[i] & 0xc0) != 0x80;
  return letters;
}

// GitHub wants all four bounds, and a location even where there is no source.
static json_t *physical_location(const struct site *site) {
  const struct frame *frame = site_frame(site);
  const char *path = site->path ? site->path : site->file;
  if (!path)
    path = frame && frame->module ? path_name(frame->module) : "unknown";
  long line = site->line > 0 ? site->line : 1;
  long start = site->column > 0 && site->column < INT32_MAX ? site->column : 1, end = start + 1;
  if (site->source) {
    start = count_letters(site->source, strspn(site->source, " \t")) + 1;
    end = count_letters(site->source, SIZE_MAX) + 1;
  }
  return json_pack("{so s{sI sI sI sI so*}}", "artifactLocation", artifact(path), "region",
                   "startLine", (json_int_t)line, "startColumn", (json_int_t)start, "endLine",
                   (json_int_t)line, "endColumn", (json_int_t)end, "snippet",
                   site->source ? message(site->source) : NULL);
}

// The message of the result in hand, and the locations that it links to.
static struct text sentences;
static json_t *related;

static const char *capitalized(const char *text) {
  return *text ? string_format("%c%s", toupper((unsigned char)*text), text + 1) : text;
}

static void add_sentence(const char *text) {
  text_add_item(&sentences, " ", capitalized(text));
  text_add(&sentences, string_ends(text, ".") ? "" : ".");
}

static const char *link_to(const char *label, const struct site *site) {
  json_int_t id = (json_int_t)json_array_size(related) + 1;
  json_array_append_new(related,
                        json_pack("{sI so so}", "id", id, "physicalLocation",
                                  physical_location(site), "message", message(escaped(label))));
  const char *place = site->path && site->line ? string_format("%s:%ld", site->path, site->line)
                                               : wording_site_place(site);
  return string_format("[%s at %s](%lld)", escaped(label), escaped(place), (long long)id);
}

// The viewer shows the source, and the fix has the directive.
static void add_line(const struct line *line) {
  bool is_prose =
      line->kind != LINE_SOURCE && line->kind != LINE_FRAME && line->kind != LINE_DIRECTIVE;
  if (line->label && json_array_size(related) < MOST_RELATED)
    add_sentence(link_to(line->label, &line->site));
  else if (is_prose && !line->label)
    add_sentence(escaped(string_slice(line->text, LONGEST_SENTENCE)));
}

// A line in the checkout can be annotated; a system header cannot.
static struct site primary_site(const struct finding *finding) {
  LIST_EACH (access, finding->accesses) {
    const struct site sites[] = {wording_owner(access),
                                 wording_site(&access->site, access->statement)};
    ARRAY_EACH (site, sites)
      if (site->path && *site->path != '/')
        return *site;
  }
  const struct access *first = finding->accesses.items;
  return first ? wording_site(&first->site, first->statement) : (struct site){0};
}

// The edits of one cure are in one file.
static json_t *fixes(const struct cure *cure) {
  if (!cure->text || !cure->edits.count ||
      LIST_FIND(edit, cure->edits, !edit->path || !edit->before || !edit->after))
    return NULL;
  json_t *replacements = json_array();
  LIST_EACH (edit, cure->edits)
    json_array_append_new(replacements,
                          json_pack("{s{sI si sI sI} so}", "deletedRegion", "startLine",
                                    (json_int_t)edit->line, "startColumn", 1, "endLine",
                                    (json_int_t)edit->line, "endColumn",
                                    (json_int_t)count_letters(edit->before, SIZE_MAX) + 1,
                                    "insertedContent", message(edit->after)));
  return json_pack("[{so s[{so so}]}]", "description", message(escaped(cure->text)),
                   "artifactChanges", "artifactLocation", artifact(cure->edits.items->path),
                   "replacements", replacements);
}

// GitHub takes results with one fingerprint for one alert, so equal ones are numbered.
static const char *unique_fingerprint(struct table *uses, const char *fingerprint) {
  uint64_t key = STRING_KEY(fingerprint);
  size_t number = (size_t)table_get(uses, key) + 1;
  table_set(uses, key, (void *)number);
  return string_format("%s:%zu", fingerprint, number);
}

static json_t *sarif_result(const struct view *view, const struct finding *finding,
                            struct table *uses) {
  related = json_array();
  add_sentence(escaped(wording_headline(finding)));
  describe_finding(&(struct medium){view, .write = add_line}, finding);
  const struct site primary = primary_site(finding);
  const char *level = finding->known ? "note" : finding->warning ? "warning" : "error";
  const char *state = !view->has_baseline ? NULL : finding->known ? "unchanged" : "new";
  json_t *accepted = finding->known ? json_pack("[{ss ss}]", "kind", "external", "justification",
                                                "It is in the baseline.")
                                    : NULL;
  return json_pack(
      "{so ss so s[{so}] so s{so so} sI ss* so* so*}", "ruleId", json_text(finding->kind), "level",
      level, "message", message(text_finish(&sentences)), "locations", "physicalLocation",
      physical_location(&primary), "relatedLocations", related, "partialFingerprints",
      "primaryLocationLineHash", json_text(unique_fingerprint(uses, finding->fingerprint)),
      "archer/v1", json_text(finding->fingerprint), "occurrenceCount",
      (json_int_t)(finding->count > 0 ? finding->count : 1), "baselineState", state, "suppressions",
      accepted, "fixes", fixes(&finding->explanation.cure));
}

static json_t *rule_of(const struct finding *finding) {
  const char *title = string_format("%.500s", *finding->title ? finding->title : finding->kind);
  const struct kind_row rarer = {.title = title,
                                 .rule = string_format("ThreadSanitizer's log shows: %s.", title),
                                 .help = "Run archer with --raw to see the sanitizer's own text."};
  const struct kind_row *kind = finding_kind(finding) ? finding_kind(finding) : &rarer;
  return json_pack("{so so so so s{ss} s{s[ss]}}", "id", json_text(finding->kind),
                   "shortDescription", message(capitalized(kind->title)), "fullDescription",
                   message(kind->rule), "help", message(kind->help), "defaultConfiguration",
                   "level", finding->warning ? "warning" : "error", "properties", "tags",
                   "correctness", "concurrency");
}

static json_t *rules(finding_list findings) {
  json_t *list = json_pack("[o]", rule_of(&(struct finding){.kind = KIND_RACE, .title = ""}));
  SCOPED struct table seen = {0};
  LIST_EACH (finding, findings)
    if (!finding_is_race(*finding) && table_mark(&seen, STRING_KEY((*finding)->kind)))
      json_array_append_new(list, rule_of(*finding));
  return list;
}

static void notify(json_t *notifications, const char *level, const char *text) {
  json_array_append_new(notifications,
                        json_pack("{ss so}", "level", level, "message", message(escaped(text))));
}

static json_t *invocations(const struct view *view, size_t finding_count) {
  json_t *notifications = json_array();
  enum outcome outcome = view->verdict.outcome;
  bool successful = outcome == OUTCOME_FINDINGS || outcome >= OUTCOME_FAILED;
  if (view->verdict.trouble)
    notify(notifications, successful ? "warning" : "error", view->verdict.trouble);
  LIST_EACH (limit, view->limits)
    notify(notifications, "warning", limit->text);
  if (finding_count > MOST_RESULTS)
    notify(notifications, "warning",
           string_format("Only %d of %zu findings are listed; --json has them all.", MOST_RESULTS,
                         finding_count));
  return json_pack("[{sb sI so}]", "executionSuccessful", successful, "exitCode",
                   (json_int_t)view->verdict.status, "toolExecutionNotifications", notifications);
}

static void write_log(FILE *stream, const struct view *view, bool with_known) {
  SCOPED finding_list findings = findings_with_warnings(&view->result->findings);
  fputs("{\"$schema\": \"https://json.schemastore.org/sarif-2.1.0.json\", \"version\": \"2.1.0\",\n"
        " \"runs\": [{\"columnKind\": \"unicodeCodePoints\"",
        stream);
  json_write(stream, ",\n \"tool\": ",
             json_pack("{s{ss ss so}}", "driver", "name", "Archer", "version", ARCHER_VERSION,
                       "rules", rules(findings)));
  json_write(stream, ",\n \"invocations\": ", invocations(view, findings.count));
  fputs(",\n \"results\": [", stream);
  SCOPED struct table uses = {0};
  for (size_t i = 0;
       i < MIN(findings.count, MOST_RESULTS) && (with_known || !findings.items[i]->known); i++)
    json_write_item(stream, i, sarif_result(view, findings.items[i], &uses));
  fputs("]}]}\n", stream);
}

void sarif_write(FILE *stream, const struct view *view) {
  write_log(stream, view, true);
}

void sarif_write_new(FILE *stream, const struct view *view) {
  write_log(stream, view, false);
}
