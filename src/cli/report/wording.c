#include "report/report.h"

enum { MOST_NAMED_REGIONS = 8, MOST_NAMED_SITES = 3 };

// As the user would type it: relative to the current folder if it is below that.
static const char *file_name(const char *file) {
  static const char *current;
  if (!current)
    current = realpath(".", NULL);
  file = source_locate(file);
  const char *resolved = string_has(file, "/../") ? path_resolve(file) : NULL;
  file = resolved ? resolved : file;
  const char *below = current ? path_below(current, file) : NULL;
  file = below ? below : file;
  return string_after(file, "./") ? file + 2 : file;
}

const char *wording_frame_place(const struct frame *frame) {
  if (frame->file && frame->line)
    return string_format("%s:%ld", file_name(frame->file), frame->line);
  if (frame->file)
    return string_format("%s (line unknown)", file_name(frame->file));
  if (frame->module)
    return string_format("%s+0x%lx", path_name(frame->module), (unsigned long)frame->offset);
  return "an unknown place";
}

const char *wording_site_place(const struct site *site) {
  const struct frame *frame = site->file ? NULL : site_frame(site);
  return wording_frame_place(frame ? frame
                                   : &(struct frame){.file = site->file, .line = site->line});
}

struct site wording_site(const struct site *site, struct excerpt better) {
  struct site shown = *site;
  if (!better.file || !better.text)
    return shown;
  if (!string_is(better.file, site->file))
    shown.path = source_open(shown.file = better.file)->path;
  // The line stays where it is one of the statement's.
  const char *text = better.text;
  long line = better.line;
  for (; line < site->line && strchr(text, '\n'); line++)
    text = strchr(text, '\n') + 1;
  if (line != site->line || shown.file != site->file) {
    shown.line = better.line;
    shown.column = 0;
    shown.source = string_slice(better.text, strcspn(better.text, "\n"));
  }
  return shown;
}

struct site wording_owner(const struct access *access) {
  const struct frame *caller = site_caller(&access->site);
  if (!caller || !caller->file)
    return wording_site(&access->site, access->statement);
  return (struct site){caller->file, source_open(caller->file)->path, caller->line, caller->column,
                       .source = access->call_source};
}

const char *wording_headline(const struct finding *finding) {
  const char *name = finding->explanation.name ? finding->explanation.name : finding->variable.name;
  bool is_guess = finding->explanation.guess || !name;
  LIST_EACH (access, finding->accesses)
    name = name ? name : access->expression;
  const char *title = string_format("%s%s", finding->warning ? "warning: " : "", finding->title);
  return name ? string_format("%s on `%s`%s", title, name, is_guess ? " (a guess)" : "") : title;
}

const char *wording_tally(const struct finding *finding) {
  const char *tally =
      string_join(string_counted(finding->count, "report"), ", ", ranks_name(finding->ranks));
  return finding->library
             ? string_format("%s; set aside for %s without --strict", tally, finding->library)
             : tally;
}

const char *wording_crash(const struct crash *crash) {
  return string_format("%s: %s", crash->signal ? "crash" : "sanitizer error", crash->description);
}

const char *wording_place(const struct place *place) {
  return wording_frame_place(&(struct frame){
      .file = place->file, .line = place->line, .module = place->module, .offset = place->offset});
}

const char *wording_construct(const char *kind, long team_size, const struct place *place) {
  const char *where = place->module || place->file ? wording_place(place) : "unknown";
  if (place->line && place->column)
    where = string_format("%s:%ld", where, place->column);
  return string_format("%s$omp$%s%s@%s", place->function ? place->function : "",
                       kind ? kind : "parallel", team_size ? string_format(":%ld", team_size) : "",
                       where);
}

const char *wording_timer(const struct timer *timer) {
  return wording_construct(timer->kind, timer->team_size, &timer->place);
}

const char *wording_loop(const struct timer *timer) {
  struct text text = {0};
  if (timer->schedule)
    text_add(&text, timer->schedule);
  if (timer->iterations)
    text_add_item(&text, ", ", string_counted(timer->iterations, "iteration"));
  if (timer->chunk)
    text_add_item(&text, ", ", string_format("chunk %ld", timer->chunk));
  return text.data ? text_finish(&text) : NULL;
}

const char *wording_time(long nanoseconds) {
  double time = (double)nanoseconds;
  if (time >= 1e9)
    return string_format("%.2f s", time / 1e9);
  return time >= 1e6 ? string_format("%.1f ms", time / 1e6) : string_format("%.0f us", time / 1e3);
}

const char *wording_profile(timer_list sites) {
  return string_format("%s of work and %s of waiting; times are summed over threads, so they "
                       "exceed the wall clock",
                       wording_time(profile_total(sites, false)),
                       wording_time(profile_total(sites, true)));
}

// Among a template's arguments, the first is mostly the kernel or the element's type.
static const char *first_template_argument(const struct place *place) {
  const char *first = string_after(place_instantiation(place), "<");
  int length = 0;
  for (long depth = 0; first && first[length] && (depth || !strchr(",>", first[length])); length++)
    depth += (strchr("<(", first[length]) != NULL) - (strchr(">)", first[length]) != NULL);
  return length ? short_name_of(string_slice(first, length)) : NULL;
}

static void add_sites_in_state(struct text *line, const struct coverage *coverage,
                               enum region_state state) {
  string_list names = {0};
  LIST_EACH (site, coverage->sites)
    if (site->state == state)
      *LIST_ADD(names) = string_join(wording_place(&site->regions->place), " for ",
                                     first_template_argument(&site->regions->place));
  if (names.count)
    text_add_format(line, "; %ld %s (%s)", coverage->in_state[state], region_states[state].phrase,
                    names_finish(&names, MOST_NAMED_SITES));
}

static const char *checked_share(long checked, long executions, const char *noun) {
  if (checked >= executions)
    return string_counted(executions, noun);
  double percent = coverage_percent(checked, executions);
  return string_format("%ld of %s, %s%g%%", checked, string_counted(executions, noun),
                       percent > 0 ? "" : "under ", percent > 0 ? percent : 0.1);
}

// Adds the format, unless the text for it is NULL.
static void add_known(struct text *line, const char *format, const char *text) {
  if (text)
    text_add_format(line, format, text);
}

// "2 tasks"; NULL for none.
static const char *any(long count, const char *noun) {
  return count ? string_counted(count, noun) : NULL;
}

static void add_stretches(struct text *line, const struct coverage *coverage) {
  if (coverage->checked_stretches < coverage->stretches)
    text_add_format(line, "; sampled between barriers: %s",
                    checked_share(coverage->checked_stretches, coverage->stretches, "stretch"));
}

const char *wording_coverage(const struct coverage *coverage) {
  long covered = coverage->covered, all = (long)coverage->sites.count;
  if (!all)
    return NULL;
  struct text line = {0};
  text_add_format(&line, "%ld of %s checked", covered, string_counted(all, "parallel region"));
  if (!coverage->unlisted)
    text_add_format(&line, " (%g%%)", coverage_percent(covered, coverage->whole));
  long checked = coverage->checked_executions;
  bool only_paused = checked + coverage->paused_executions == coverage->executions;
  if (coverage->in_state[REGION_SAMPLED])
    text_add_format(&line, ", %ld of them %s (in all %s)", coverage->in_state[REGION_SAMPLED],
                    only_paused ? "paused at times" : "sampled",
                    checked_share(checked, coverage->executions, "execution"));
  add_stretches(&line, coverage);
  for (enum region_state state = REGION_PAUSED; state < REGION_STATES; state++)
    add_sites_in_state(&line, coverage, state);
  add_known(&line, "; the share also counts %s that one thread ran",
            any((long)coverage->unshared_loops.count, "loop"));
  if (coverage->unlisted)
    text_add_format(&line,
                    "; regions of %s that were never reached cannot be listed, which "
                    "takes an x86-64 binary with the lines of -g",
                    path_name(coverage->unlisted));
  return text_finish(&line);
}

static void add_regions(struct text *line, const struct coverage *coverage, long concurrent) {
  long sites = coverage->covered + coverage->in_state[REGION_PAUSED];
  // A process that was cut short has counts, but perhaps no list of regions.
  if (sites)
    text_add_format(line, "%s (%s)", string_counted(sites, "parallel region"),
                    checked_share(coverage->checked_executions, coverage->executions, "execution"));
  else
    text_add_format(line, "at least %s", string_counted(concurrent, "parallel region"));
}

static void add_extent(struct text *line, const struct result *result,
                       const struct coverage *coverage) {
  struct process total = {0};
  long checked = 0, all = 0;
  LIST_EACH (run, result->runs)
    LIST_EACH (process, run->processes) {
      all++;
      if (!process_was_checked(process))
        continue;
      checked++;
      total.concurrent += process->concurrent;
      total.tasks += process->tasks;
      total.mpi_calls += process->mpi_calls;
      total.largest_team = MAX(total.largest_team, process->largest_team);
    }
  text_add(line, "checked ");
  add_known(line, total.concurrent ? "%s and " : "%s", any(total.mpi_calls, "MPI call"));
  if (total.concurrent || !total.mpi_calls)
    add_regions(line, coverage, total.concurrent);
  add_known(line, " and %s", any(total.tasks, "task"));
  add_known(line, " with up to %s", any(total.largest_team, "thread"));
  text_add_format(line, " in %s",
                  checked == all ? string_counted(all, "process")
                                 : string_format("%ld of %ld processes", checked, all));
  string_list places = {0};
  LIST_EACH (region, result->regions)
    if (!region->instrumented && region->place.module && region->count)
      *LIST_ADD(places) =
          string_join(wording_place(&region->place), " in ", region->place.function);
  add_known(line, "; not instrumented, so not checked: the region at %s",
            names_finish(&places, MOST_NAMED_REGIONS));
  add_stretches(line, coverage);
}

// "2 new problems (deadlock, misuse of a lock)", for the new findings of one role that are races or
// are not; NULL for none.
static const char *count_new(const struct view *view, finding_list findings, enum kind_role role,
                             bool are_races, const char *noun) {
  string_list titles = {0};
  LIST_EACH (finding, findings)
    if (!(*finding)->known && finding_role(*finding) == role &&
        finding_is_race(*finding) == are_races)
      *LIST_ADD(titles) = (*finding)->help ? (*finding)->title : NULL;
  const char *count =
      any((long)titles.count, string_join(view->has_baseline ? "new" : NULL, " ", noun));
  const char *named = names_finish(&titles, SIZE_MAX);
  return named ? string_format("%s (%s)", count, named) : count;
}

static const char *describe_findings(const struct view *view) {
  finding_list findings = view->result->findings.reported;
  const char *races = count_new(view, findings, ROLE_FAILS_RUN, true, "data race");
  const char *others =
      count_new(view, findings, ROLE_FAILS_RUN, false, races ? "other problem" : "problem");
  const char *warnings = count_new(view, findings, ROLE_WARNS, false, "warning");
  return string_join(string_join(races, " and ", others), " and ", warnings);
}

static void add_left_out(struct text *line, const struct view *view) {
  const struct findings *findings = &view->result->findings;
  long known = view->verdict.known, set_aside = findings_count_reports(findings->set_aside);
  LIST_EACH (warning, findings->warnings)
    known += (*warning)->known;
  add_known(line, "; the baseline accepts %s", any(known, "known finding"));
  add_known(line, "; %s suppressed", any(findings->suppressed, "report"));
  string_list libraries = {0};
  LIST_EACH (finding, findings->set_aside)
    *LIST_ADD(libraries) = (*finding)->library;
  add_known(line, "; %s", any(set_aside, "report"));
  add_known(line, " from inside %s set aside (see --strict)", names_finish(&libraries, SIZE_MAX));
}

const char *wording_summary(const struct view *view) {
  const struct verdict *verdict = &view->verdict;
  struct text line = {0};
  if (verdict->outcome == OUTCOME_FINDINGS) {
    text_add_format(&line, "found %s", describe_findings(view));
  } else if (verdict->outcome >= OUTCOME_FAILED) {
    text_add(&line, verdict->known ? "no new race found: " : "no race found: ");
    add_extent(&line, view->result, &view->coverage);
  }
  if (verdict->trouble)
    text_add_item(&line, "; ", verdict->trouble);
  add_known(&line, "; %s",
            count_new(view, view->result->findings.warnings, ROLE_WARNS, false, "warning"));
  add_left_out(&line, view);
  LIST_EACH (limit, view->limits) {
    const char *brief = limit_row(limit_named(limit->id))->brief;
    if (!string_has(line.data, limit->text) && !(brief && string_has(line.data, brief)))
      text_add_item(&line, "; ", brief ? brief : limit->text);
  }
  return text_finish(&line);
}
