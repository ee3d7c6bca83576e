// What a later run of a deep check shows beside its races: a crash, a failure, or teams that kept
// their size.
#include "deep/deep.h"
#include "judge/judge.h"

enum { MOST_NAMED_REGIONS = 3 };

// Takes the crash's stack.
static void add_crash(struct pipeline *pipeline, struct crash *crash, long threads) {
  const struct kind_row *kind = kind_row(KIND_VARIED_CRASH);
  struct finding report = {
      .kind = kind->id,
      .title = kind->title,
      .help = kind->help,
      .detail = string_format("%s, with a default team size of %ld", crash->description, threads),
      .count = 1,
      .run = (long)pipeline->result.runs.count - 1};
  if (crash->site.stack.count)
    *LIST_ADD(report.accesses) = (struct access){.action = "crashed", .site = crash->site};
  annotate_report(&report);
  SCOPED char *raw = spool_read(crash->raw);
  group_add(&pipeline->groups, &report, raw);
}

void outcome_add_crashes(struct pipeline *pipeline, long threads) {
  run_list runs = pipeline->result.runs;
  struct run *run = &runs.items[runs.count - 1];
  // A process without the sanitizer leaves no log, and a script passes the signal on as a status.
  long signal = run->status - STATUS_SIGNAL_BASE;
  bool is_new = run->status != runs.items->status && !string_is(run->ending, ENDING_DEADLOCK);
  if (!run->crashes.count && verdict_is_fault(signal) && is_new)
    add_crash(pipeline, &(struct crash){.description = string_keep(strsignal((int)signal))},
              threads);
  // The sanitizer's own errors say nothing of the program.
  size_t kept = 0;
  LIST_EACH (crash, run->crashes)
    if (crash->signal)
      add_crash(pipeline, crash, threads);
    else
      run->crashes.items[kept++] = *crash;
  run->crashes.count = kept;
}

void outcome_note_trouble(struct result *result) {
  struct run *run = &result->runs.items[result->runs.count - 1];
  const char *trouble = verdict_trouble_of(run);
  // The verdict is the first run's, and a log that is gone may have held a race.
  LIST_EACH (limit, run->limits)
    if (limit_named(limit->id) == LIMIT_LOST_LOG && !result->runs.items->unchecked)
      result->runs.items->unchecked = limit->text;
  // A deadlock is a finding already.
  if (!trouble || string_is(run->ending, ENDING_DEADLOCK) ||
      string_is(trouble, verdict_trouble_of(result->runs.items)))
    return;
  notes_add(&result->notes,
            string_format("only under a varied setting, in run %zu: %s; repeat it with: %s",
                          result->runs.count, trouble, run->repeat));
  limit_add(&run->limits, LIMIT_VARIED_RUN,
            string_format("in a later run of the deep check, %s", trouble));
}

static bool kept_its_size(const struct regions *regions, const struct region *region,
                          size_t first_count) {
  // The sizes are those of outermost teams, and coverage names the regions that had one thread.
  if (region->team_size < 2 || region->count < 2 || region->level > 1 || !region->instrumented ||
      string_is(region->kind, "teams"))
    return false;
  // A size that only a later run had is listed after the first run's.
  for (const struct region *other = regions->items + first_count;
       other != regions->items + regions->count; other++)
    if (other->team_size > 1 && other->place.module == region->place.module &&
        other->place.offset == region->place.offset)
      return false;
  return true;
}

void outcome_note_fixed_teams(struct result *result, size_t first_count) {
  struct text list = {0};
  long count = 0;
  LIST_EACH (region, result->regions)
    if (kept_its_size(&result->regions, region, first_count) && ++count <= MOST_NAMED_REGIONS)
      text_add_item(&list, ", ", limits_name_place(&region->place, region->team_size, "thread"));
  if (count)
    limit_add(
        &result->runs.items->limits, LIMIT_FIXED_TEAM,
        string_format("the deep check's team sizes had no effect on %s%s: num_threads, "
                      "omp_set_num_threads or the environment sets the team size, so vary it there",
                      text_finish(&list), count > MOST_NAMED_REGIONS ? ", ..." : ""));
}
