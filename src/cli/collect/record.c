#include "abi/fast_paths.h"
#include "collect/collect.h"

enum { RECORD_FORMAT = 1, LARGEST_RECORD = 1 << 30 };
// Any deeper, and the JSON result could not be read again.
enum { DEEPEST_TIMER = 1000 };

struct reader {
  struct record *record;
  struct table modules; // By the index as written.
  struct table timers;  // Their numbers in the list, by the number as written.
  const char *rest;     // Of the line in hand.
  const char *limit_id; // Of the next `limit` line. Older records have none.
  bool damaged;
  bool ended;
};

static const char *take_word(struct reader *reader) {
  size_t length = strcspn(reader->rest, " ");
  const char *word = string_slice(reader->rest, length);
  reader->rest += length + (reader->rest[length] == ' ');
  return word;
}

static const char *take_word_or_dash(struct reader *reader) {
  const char *word = take_word(reader);
  return string_is(word, "-") ? NULL : word;
}

static long take_number(struct reader *reader, int base) {
  const char *word = take_word(reader);
  char *end;
  long number = strtol(word, &end, base);
  reader->damaged = reader->damaged || !*word || *end || number < 0;
  return number;
}

// Takes a decimal number for each of these pointers.
#define TAKE_NUMBERS(reader, ...) take_numbers(reader, (long *[]){__VA_ARGS__, NULL})
static void take_numbers(struct reader *reader, long **numbers) {
  for (; *numbers; numbers++)
    **numbers = take_number(reader, 10);
}

static void take_address(struct reader *reader, const char **module, long *offset) {
  *module = table_get(&reader->modules, STRING_KEY(take_word(reader)));
  *offset = take_number(reader, 16);
}

static const char *take_text(struct reader *reader) {
  struct text text = {0};
  for (const char *at = reader->rest; *at; at++) {
    bool escaped = *at == '\\' && at[1];
    at += escaped;
    text_add_bytes(&text, escaped && *at == 'n' ? "\n" : at, 1);
  }
  return text_finish(&text);
}

static void read_limit(struct reader *reader) {
  const char *text = take_text(reader);
  *LIST_ADD(reader->record->process.limits) = text;
  limit_add(&reader->record->limits, limit_named(reader->limit_id ? reader->limit_id : text), text);
  reader->limit_id = NULL;
}

static void read_fast_path(struct reader *reader) {
  struct process *process = &reader->record->process;
  const char *id = take_word(reader);
  bool is_on = string_is(take_word(reader), "on");
  for (enum fast_path path = 0; path < FAST_PATH_COUNT; path++)
    if (string_is(id, fast_path_row(path)->id))
      *(is_on ? &process->fast_paths_on : &process->fast_paths_off) |= 1U << path;
}

static void read_region(struct reader *reader) {
  struct region *region = LIST_ADD(reader->record->regions);
  take_address(reader, &region->place.module, &region->place.offset);
  region->kind = take_word(reader);
  TAKE_NUMBERS(reader, &region->team_size, &region->count, &region->checked);
  // Older records end here.
  region->paused = *reader->rest ? take_number(reader, 10) : 0;
  region->level = *reader->rest ? take_number(reader, 10) : 0;
  region->requested = *reader->rest ? take_number(reader, 10) : 0;
}

static void read_loop(struct reader *reader) {
  struct region *loop = LIST_ADD(reader->record->loops);
  take_address(reader, &loop->place.module, &loop->place.offset);
  loop->kind = string_keep("loop");
  TAKE_NUMBERS(reader, &loop->count, &loop->checked, &loop->iterations);
}

static void read_finding(struct reader *reader) {
  struct finding *finding = LIST_ADD(reader->record->findings);
  finding->kind = take_word(reader);
  const struct kind_row *kind = finding_kind(finding);
  finding->title = kind ? kind->title : finding->kind;
  finding->help = kind && *kind->help ? kind->help : NULL;
  reader->record->process.deadlocked |= string_is(finding->kind, kind_row(KIND_DEADLOCK)->id);
}

static void read_part_of_finding(struct reader *reader, const char *key, struct finding *finding) {
  if (string_is(key, "detail")) {
    finding->detail = take_text(reader);
  } else if (string_is(key, "cure")) {
    finding->help = take_text(reader);
  } else if (string_is(key, "variable")) {
    finding->variable.name = take_text(reader);
  } else if (string_is(key, "warning")) {
    finding->warning = true;
  } else if (string_is(key, "stack")) {
    struct access *access = LIST_ADD(finding->accesses);
    access->thread = take_word_or_dash(reader);
    access->action = take_text(reader);
  } else if (string_is(key, "frame") && finding->accesses.count) {
    struct frame *frame = LIST_ADD(LIST_LAST(finding->accesses)->site.stack);
    take_address(reader, &frame->module, &frame->offset);
  }
}

static void read_timer(struct reader *reader) {
  timer_list *timers = &reader->record->timers;
  uint64_t number = NUMBER_KEY(take_number(reader, 10));
  long parent = take_number(reader, 10);
  struct timer *timer = LIST_ADD(*timers);
  timer->parent = (size_t)table_get(&reader->timers, NUMBER_KEY(parent));
  table_set(&reader->timers, number, (void *)timers->count);
  long depth = 0;
  for (size_t above = timer->parent; above; above = timers->items[above - 1].parent)
    depth++;
  reader->damaged = reader->damaged || (parent && !timer->parent) || depth > DEEPEST_TIMER;
  timer->kind = take_word(reader);
  take_address(reader, &timer->place.module, &timer->place.offset);
  TAKE_NUMBERS(reader, &timer->team_size, &timer->count, &timer->inclusive_ns, &timer->exclusive_ns,
               &timer->imbalance_ns);
  timer->schedule = take_word_or_dash(reader);
  TAKE_NUMBERS(reader, &timer->iterations, &timer->chunk);
}

static void read_line(struct reader *reader) {
  struct record *record = reader->record;
  struct process *process = &record->process;
  const struct {
    const char *key;
    long *number;
    const char **text;
    void (*read)(struct reader *);
  } lines[] = {{"host", .text = &process->host},
               {"pid", .number = &process->pid},
               {"start", .number = &record->start},
               {"rank", .number = &process->rank},
               {"size", .number = &process->job_size},
               {"mpi-threads", .text = &record->mpi_threads},
               {"program", .text = &process->program},
               {"log", .text = &record->log},
               {"limit-id", .text = &reader->limit_id},
               {"count threads", .number = &process->threads},
               {"count concurrent", .number = &process->concurrent},
               {"count largest-team", .number = &process->largest_team},
               {"count tasks", .number = &process->tasks},
               {"count locks", .number = &process->locks},
               {"count mpi-calls", .number = &process->mpi_calls},
               {"count stretches", .number = &process->stretches},
               {"count checked-stretches", .number = &process->checked_stretches},
               {"limit", .read = read_limit},
               {"fast-path", .read = read_fast_path},
               {"region", .read = read_region},
               {"timer", .read = read_timer},
               {"loop", .read = read_loop},
               {"finding", .read = read_finding}};
  const char *key = take_word(reader);
  key = string_is(key, "count") ? string_format("count %s", take_word(reader)) : key;
  reader->ended = string_is(key, "end");
  if (string_is(key, "state"))
    process->finished = string_is(take_word(reader), "finished");
  if (string_is(key, "stopped")) {
    process->stop_cause = take_word(reader);
    process->stop_text = *reader->rest ? take_text(reader) : NULL;
  }
  ARRAY_EACH (line, lines) {
    if (!string_is(key, line->key))
      continue;
    if (line->number)
      *line->number = take_number(reader, 10);
    else if (line->text)
      *line->text = take_text(reader);
    else
      line->read(reader);
  }
  if (record->findings.count)
    read_part_of_finding(reader, key, LIST_LAST(record->findings));
}

// These are read first, since a line may name a module that is listed later.
static void read_modules(struct reader *reader, const char *contents) {
  for (const char *at = contents; (at = string_after(strstr(at, "\nmodule "), "\nmodule "));) {
    reader->rest = string_slice(at, strcspn(at, "\n"));
    uint64_t index = STRING_KEY(take_word(reader));
    table_set(&reader->modules, index,
              (void *)(*LIST_ADD(reader->record->modules) = take_text(reader)));
  }
}

static const char *read_lines(struct reader *reader, char *contents) {
  const char *path = reader->record->path;
  read_modules(reader, contents);
  reader->rest = string_after(strsep(&contents, "\n"), "archer-record ");
  long format = reader->rest ? take_number(reader, 10) : 0;
  if (format > RECORD_FORMAT)
    return string_format("the run record %s has format %ld, which needs a newer archer", path,
                         format);
  if (format != RECORD_FORMAT)
    return string_format("%s is not a run record", path);
  for (long number = 2; !reader->ended && (reader->rest = strsep(&contents, "\n")); number++) {
    read_line(reader);
    if (reader->damaged)
      return string_format("the run record %s is damaged at line %ld", path, number);
  }
  return reader->ended ? NULL : string_format("the run record %s is damaged: it is cut off", path);
}

const char *record_read(struct record *record, const char *path) {
  *record = (struct record){.path = path, .process.rank = -1};
  struct reader reader = {.record = record};
  SCOPED struct text contents = {0};
  const char *error = path_read(path, LARGEST_RECORD, &contents)
                          ? read_lines(&reader, contents.data)
                          : string_format("cannot read %s: %m", path);
  table_free(&reader.timers, NULL);
  table_free(&reader.modules, NULL);
  return error;
}

void record_free(struct record *record) {
  LIST_FREE(record->process.limits);
  LIST_FREE(record->limits);
  LIST_FREE(record->modules);
  LIST_FREE(record->regions);
  LIST_FREE(record->loops);
  profile_free(&record->timers);
  LIST_EACH (finding, record->findings)
    finding_clear(finding);
  LIST_FREE(record->findings);
}
