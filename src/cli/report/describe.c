// What a report says of a finding or a crash, line by line. The formats only set these lines.
#include "report/report.h"

enum { MOST_BRIEF_CALLERS = 8, MOST_CALLERS = 64, MOST_BRIEF_ACCESSES = 22 };

// Says nothing if the text is NULL.
static void say(const struct medium *medium, enum line_kind kind, const char *format,
                const char *text) {
  if (text)
    medium->write(&(struct line){kind, .text = string_format(format, text)});
}

static void quote(const struct medium *medium, const char *file, long line, const char *text) {
  if (text)
    medium->write(&(struct line){LINE_SOURCE, .text = text, .site = {file, .line = line}});
}

static void say_raw(const struct medium *medium, struct spooled raw) {
  SCOPED char *text = spool_read(raw);
  medium->write(&(struct line){LINE_RAW, .text = text});
}

static void say_construct(const struct medium *medium, const char *format,
                          const struct construct *construct) {
  const struct frame place = {.file = construct->file, .line = construct->line};
  if (construct->text)
    say(medium, LINE_CONSTRUCT, format,
        string_join(construct->text, " at ", place.file ? wording_frame_place(&place) : NULL));
}

static const char *name_function(const struct medium *medium, const char *function) {
  return medium->is_brief ? short_name_of(function) : function;
}

// clang wraps an outlined body in a second function, and the library adds the directive's line.
static bool repeats_neighbour(const struct frame *frame, const struct site *site) {
  const struct frame *callee = frame - 1, *caller = frame + 1;
  if (frame->symbol && callee->symbol && string_is(frame->function, callee->function))
    return true;
  return frame != LIST_LAST(site->stack) && frame->line && frame->line == caller->line &&
         string_is(frame->file, caller->file);
}

// The caller of a helper is always named, and at most `most` other callers are.
static void describe_stack(const struct medium *medium, const struct access *access, long most) {
  const struct frame *own = site_frame(&access->site);
  long callers = 0;
  LIST_EACH (frame, access->site.stack) {
    bool is_callee = most && frame < own && (frame + 1 == own || !medium->is_brief);
    bool is_caller = frame > own && !frame->caller && !repeats_neighbour(frame, &access->site);
    callers += is_caller;
    if (!is_callee && !frame->caller && !(is_caller && callers <= most))
      continue;
    struct line line = {.kind = LINE_FRAME};
    line.text = string_format(
        "%s %s", is_callee ? "through" : "called from",
        string_join(name_function(medium, frame->function), " at ", wording_frame_place(frame)));
    if (frame->caller && frame->file) {
      line.label = "called";
      line.site = wording_owner(access);
    }
    medium->write(&line);
    quote(medium, frame->file, frame->line, frame->caller ? access->call_source : NULL);
  }
  if (most && callers > most)
    say(medium, LINE_FRAME, "and %s", string_counted(callers - most, "more caller"));
}

static void describe_access(const struct medium *medium, const struct access *access,
                            bool in_full) {
  const struct site site = wording_site(&access->site, access->statement);
  const char *action = string_format("%s%s", access->atomic ? "atomic " : "",
                                     string_join(access->action, " by ", site.via));
  // The library words what a thread does as the rest of a sentence.
  bool thread_leads = string_after(access->thread, "OpenMP thread") && !access->size;
  if (thread_leads)
    action = string_format("%s: %s%s,", access->thread,
                           string_has(access->thread, "threads") ? "each " : "", action);
  SCOPED struct text text = {0}; // Not pooled, as each finding has lines of its own.
  text_add_format(&text, "%s%s at ", in_full ? "" : "also ", action);
  text_add(&text, wording_site_place(&site));
  if (site.function)
    text_add_item(&text, " in ", name_function(medium, site.function));
  if (access->thread && in_full && !thread_leads)
    text_add_item(&text, ", ", access->thread);
  text_add(&text, access->known && access->fingerprint ? " (in the baseline)" : "");
  medium->write(&(struct line){LINE_ACCESS, text.data, action, site});
  if (access->statement.text)
    quote(medium, access->statement.file, access->statement.line, access->statement.text);
  else
    quote(medium, site.file, site.line, site.source);
  bool is_at_directive =
      site.file && site.construct.file == site.file && site.construct.line == site.line;
  if (in_full && (access->size || !is_at_directive))
    say_construct(medium, "inside %s", &site.construct);
  long most = medium->is_brief ? MOST_BRIEF_CALLERS : MOST_CALLERS;
  describe_stack(medium, access, in_full ? most : 0);
}

// "a global of 8 bytes". `place` is where it was made.
static const char *name_storage(const struct variable *variable, const char *place) {
  const char *size =
      variable->size ? string_format(" of %s", string_counted(variable->size, "byte")) : "";
  const char *thread = variable->thread ? variable->thread : "thread";
  const char *owner = string_after(thread, "thread T") ? thread : string_format("the %s", thread);
  if (string_after(variable->name, LIBC_STATE_PREFIX))
    return "the hidden state of a library";
  if (string_is(variable->storage, "global"))
    return string_format("a global%s", size);
  if (string_is(variable->storage, "stack"))
    return string_format("a variable on the stack of %s", owner);
  if (string_is(variable->storage, "thread-local"))
    return string_format("a thread-local variable of %s", owner);
  if (string_is(variable->storage, "heap"))
    return string_format("a heap block%s, allocated at %s", size, place);
  if (string_is(variable->storage, "descriptor"))
    return string_format("a file descriptor, opened or closed at %s", place);
  return variable->storage ? string_format("an object%s, made at %s", size, place) : NULL;
}

static void describe_memory(const struct medium *medium, const struct finding *finding) {
  const struct site origin =
      wording_site(&finding->variable.allocation, finding->explanation.origin);
  const char *storage = name_storage(&finding->variable, wording_site_place(&origin));
  if (storage)
    medium->write(&(struct line){LINE_TEXT, string_format("the memory is %s", storage),
                                 origin.stack.count ? "The memory was allocated" : NULL, origin});
  quote(medium, origin.file, origin.line, origin.source);
  const struct excerpt *declaration = &finding->explanation.declaration;
  if (declaration->file)
    say(medium, LINE_TEXT, "declared at %s",
        wording_frame_place(&(struct frame){.file = declaration->file, .line = declaration->line}));
  quote(medium, declaration->file, declaration->line, declaration->text);
  say(medium, LINE_TEXT, "%s", finding->explanation.sharing);
}

// Without a cure of its own, a finding gets what helps with any of its kind.
static void describe_cure(const struct medium *medium, const struct finding *finding) {
  const struct cure *cure = &finding->explanation.cure;
  if (!cure->text && finding->help && finding_kind(finding))
    say(medium, LINE_TEXT, "rule: %s", finding_kind(finding)->rule);
  say(medium, LINE_CURE, "cure: %s", cure->text ? cure->text : finding->help);
  say(medium, LINE_DIRECTIVE, "%s", cure->directive);
  say(medium, LINE_REMARK, "because %s", cure->evidence);
  say(medium, LINE_REMARK, "%s", cure->edits.count ? "--fixes writes this edit as a patch" : NULL);
}

static void describe_repeat(const struct medium *medium, long run) {
  run_list runs = medium->view->result->runs;
  if (run < (long)runs.count)
    say(medium, LINE_TEXT, "repeat with: %s", runs.items[run].repeat);
}

static void describe_parts(const struct medium *medium, const struct finding *finding) {
  bool is_race = finding_is_race(finding);
  size_t count = finding->accesses.count;
  size_t shown = medium->is_brief ? MIN(count, MOST_BRIEF_ACCESSES) : count;
  for (size_t i = 0; i < shown; i++)
    describe_access(medium, &finding->accesses.items[i], i < 2 || !is_race);
  if (shown < count)
    say(medium, LINE_TEXT, "and %s, which --json lists",
        string_counted((long)(count - shown), "more line"));
  describe_memory(medium, finding);
  say(medium, LINE_TEXT, "%s", is_race ? finding->detail : NULL);
  describe_cure(medium, finding);
  say(medium, LINE_TEXT, "%s", finding->truncated ? "the log of this report is cut off" : NULL);
}

void describe_finding(const struct medium *medium, const struct finding *finding) {
  say(medium, LINE_TEXT, "%s", finding_is_race(finding) ? NULL : finding->detail);
  bool any_stack = LIST_FIND(side, finding->accesses, side->site.stack.count || side->site.file);
  if (finding->raw.size && (medium->is_raw || !any_stack))
    say_raw(medium, finding->raw);
  else
    describe_parts(medium, finding);
  describe_repeat(medium, finding->run);
}

void describe_crash(const struct medium *medium, const struct crash *crash, long run) {
  if (medium->is_raw || !crash->signal) {
    say_raw(medium, crash->raw);
  } else if (crash->site.stack.count) {
    describe_access(medium, &(struct access){.action = "crashed", .site = crash->site}, true);
    say_construct(medium, "after %s", &crash->after);
  }
  // The library explains an overflow better, but it may come before the library has started.
  if (string_after(crash->description, kind_row(KIND_STACK_OVERFLOW)->id))
    say(medium, LINE_CURE, "cure: %s The sanitizer takes `unlimited` for 32 MiB.",
        kind_row(KIND_STACK_OVERFLOW)->help);
  describe_repeat(medium, run);
}
