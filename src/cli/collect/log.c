// A log is a sequence of reports between rules of '=', perhaps a fatal error, and stray lines. Any
// of them may be cut off. What is not understood becomes a finding of its own.
#include "collect/collect.h"

enum { LONGEST_LINE = 1 << 16, LONGEST_TEXT = 1 << 20, DEEPEST_STACK = 256, MOST_STACKS = 64 };
enum { RECENT_FRAMES = 4096 };

static const char rule[] = "==================";

struct parser {
  struct pipeline *pipeline;
  struct log_origin origin;
  enum { BETWEEN_REPORTS, IN_REPORT, IN_CRASH } state;
  struct text raw; // The text of the report, crash or stray lines in hand.
  struct finding report;
  struct crash *crash;
  struct site *site; // Where the next frames belong; NULL to pass over them.
  bool in_openmp;
  long left_out;
  struct table frames; // Most of a log is the same few frames again, so these are remembered.
};

static void keep_raw(struct parser *parser, const char *line) {
  if (parser->raw.length >= LONGEST_TEXT)
    return;
  size_t start = parser->raw.length;
  text_add(&parser->raw, line);
  text_add(&parser->raw, "\n");
  for (char *tab = parser->raw.data + start; (tab = strchr(tab, '\t'));)
    *tab = ' ';
  if (parser->raw.length >= LONGEST_TEXT)
    text_add(&parser->raw, "[more text follows in the log]\n");
}

void collect_report(struct pipeline *pipeline, struct finding *report, long rank, const char *raw) {
  report->count = 1;
  report->run = (long)pipeline->result.runs.count - 1;
  if (rank >= 0)
    *LIST_ADD(report->ranks) = rank;
  annotate_report(report);
  group_add(&pipeline->groups, report, raw);
}

// Ends whatever is in hand.
static void flush(struct parser *parser) {
  struct finding *report = &parser->report;
  if (parser->state == IN_CRASH) {
    parser->crash->raw = spool_write(parser->raw.data, parser->raw.length);
    annotate_crash(parser->crash);
  } else if (parser->origin.unguided && parser->in_openmp) {
    parser->left_out++;
  } else if (parser->raw.length) {
    if (parser->state == BETWEEN_REPORTS)
      *report = (struct finding){.kind = KIND_UNPARSED, .title = "text that could not be parsed"};
    mpi_describe_report(report);
    report->library = set_aside_library_of(report, parser->origin.mpi_is_serial);
    if (!parser->origin.checks_mpi || !string_has(report->library, "MPI"))
      collect_report(parser->pipeline, report, parser->origin.rank, parser->raw.data);
  }
  finding_clear(report);
  parser->state = BETWEEN_REPORTS;
  parser->raw.length = 0;
  parser->site = NULL;
  parser->in_openmp = false;
}

// Skips the "==PID==" that starts some messages.
static const char *skip_pid(const char *line, long *pid) {
  const char *digits = string_after(line, "==");
  if (!digits || !isdigit((unsigned char)*digits))
    return line;
  char *end;
  *pid = strtol(digits, &end, 10);
  return string_after(end, "==") ? end + 2 : line;
}

static void describe_crash(struct crash *crash, const char *message, long pid) {
  // The first message says most, unless it only announces a signal.
  if (crash->description && !string_is(crash->description, "DEADLYSIGNAL"))
    return;
  crash->pid = pid;
  const char *detail = strstr(message, "ThreadSanitizer");
  detail = detail ? detail + strlen("ThreadSanitizer") : message;
  detail += strspn(detail, ": ");
  const char *registers = strstr(detail, " (pc ");
  crash->description = string_slice(detail, registers ? (size_t)(registers - detail) : 400);
  static const char *const names[] = {[SIGSEGV] = "SEGV", [SIGBUS] = "BUS",   [SIGFPE] = "FPE",
                                      [SIGILL] = "ILL",   [SIGABRT] = "ABRT", [SIGTRAP] = "TRAP"};
  crash->signal = string_after(detail, "stack-overflow") ? SIGSEGV : 0;
  ARRAY_EACH (name, names)
    if (*name && string_after(detail, *name))
      crash->signal = name - names;
}

static bool is_fatal(const char *message) {
  if (string_after(message, "ThreadSanitizer:"))
    return string_has_any(message,
                          STRING_ARRAY("DEADLYSIGNAL", "CHECK failed", "failed to ",
                                       "ignores enabled", "is not supported", "called_from_lib",
                                       "can't find longjmp", "unexpected memory mapping"));
  return string_starts_any(message, STRING_ARRAY("ERROR: ", "FATAL: ")) &&
         strstr(message, "Sanitizer");
}

// Lines that say nothing of the program.
static bool is_chatter(const char *message) {
  static const char *const parts[] = {"ThreadSanitizer: reported ", "ThreadSanitizer: Matched ",
                                      "error: '[stack]'", "error: '[heap]'", NULL};
  size_t digits = strspn(message, "0123456789");
  const char *type = message + digits + 1;
  bool is_match_count =
      digits && message[digits] == ' ' && type[strspn(type, "abcdefghijklmnopqrstuvwxyz_")] == ':';
  return !message[strspn(message, " \t")] || is_match_count || string_has_any(message, parts);
}

// Warnings about the sanitizer's own set-up, after which it goes on.
static bool is_remark(const char *line, const char *message) {
  static const char *const starts[] = {"WARNING: ThreadSanitizer: memory layout", "Re-execing",
                                       "N.B. reducing ASLR", "WARNING: Program is run with", NULL};
  return string_starts_any(message, starts) || (message != line && !is_fatal(message));
}

static void read_frame(struct parser *parser, const char *text) {
  uint64_t key = STRING_KEY(text);
  if (parser->frames.count > RECENT_FRAMES)
    table_free(&parser->frames, free);
  if (!table_get(&parser->frames, key))
    *TABLE_AT(&parser->frames, key, struct stack_line) = frame_classify(frame_parse(text));
  const struct stack_line *line = table_get(&parser->frames, key);
  parser->in_openmp = parser->in_openmp || line->owner == CODE_OF_OPENMP;
  if (!parser->site)
    return;
  parser->site->outermost_module = line->frame.module;
  if (parser->site->stack.count < DEEPEST_STACK)
    frame_add_to_site(parser->site, line);
}

static void read_body_line(struct parser *parser, const char *line) {
  keep_raw(parser, line);
  if (frame_text(line)) {
    read_frame(parser, frame_text(line));
  } else if (parser->state == IN_CRASH) {
    if (parser->crash->site.stack.count)
      parser->site = NULL;
  } else if (string_has(line, "[failed to restore the stack]")) {
    parser->report.detail =
        "The earlier access lies too far back for its stack to be known. "
        "TSAN_OPTIONS=history_size=1000 keeps more history, or 7 for gcc up to 12.";
  } else if (string_after(line, "SUMMARY: ")) {
    parser->report.truncated = false;
  } else if (string_after(line, "  ") && isalpha((unsigned char)line[2])) {
    bool has_room = parser->report.accesses.count < MOST_STACKS;
    parser->site = has_room ? heading_read(&parser->report, line + 2) : NULL;
  }
}

static void read_line(struct parser *parser, const char *line) {
  long pid = 0;
  const char *message = skip_pid(line, &pid);
  const char *title = strstr(line, "WARNING: ThreadSanitizer: ");
  if (string_is(line, rule)) {
    // With print_summary=0 a whole report ends in a blank line.
    if (parser->state == IN_REPORT && string_ends(parser->raw.data, "\n\n"))
      parser->report.truncated = false;
    flush(parser);
  } else if (title && !is_remark(line, message)) {
    flush(parser);
    parser->state = IN_REPORT;
    parser->report.truncated = true;
    heading_read_title(&parser->report, title + strlen("WARNING: ThreadSanitizer: "));
    // Some kinds begin with a stack that has no heading.
    if (!finding_is_race(&parser->report))
      parser->site = &heading_add_access(&parser->report, "happens")->site;
    keep_raw(parser, title);
  } else if (is_fatal(message)) {
    if (parser->state != IN_CRASH) {
      flush(parser);
      parser->state = IN_CRASH;
      parser->crash = LIST_ADD(LIST_LAST(parser->pipeline->result.runs)->crashes);
      parser->site = &parser->crash->site;
    }
    describe_crash(parser->crash, message, pid);
    keep_raw(parser, line);
  } else if (parser->state != BETWEEN_REPORTS) {
    read_body_line(parser, line);
    if (string_is(message, "ABORTING"))
      flush(parser);
  } else if (is_remark(line, message)) {
    notes_add(&parser->pipeline->result.notes,
              string_format("the sanitizer says: %.300s", message));
  } else if (!is_chatter(message)) {
    keep_raw(parser, line);
  }
}

// Drops the line end and colour codes, and makes zero bytes visible.
static void clean_line(char *line, size_t length) {
  char *kept = line;
  for (const char *at = line, *end = line + length; at < end; at++) {
    size_t code = string_after(at, "\033[") ? 2 + strspn(at + 2, "0123456789;") : 0;
    if (code && at[code] == 'm')
      at += code;
    else if (*at != '\r')
      *kept++ = (char)(*at ? *at : '?');
  }
  *kept = '\0';
}

long log_read(struct pipeline *pipeline, FILE *stream, struct log_origin origin) {
  struct parser parser = {.pipeline = pipeline, .origin = origin};
  SCOPED char *line = NULL;
  size_t capacity = 0;
  for (ssize_t size; (size = getline(&line, &capacity, stream)) > 0;) {
    size_t length = MIN((size_t)size - (line[size - 1] == '\n'), LONGEST_LINE);
    line[length] = '\0';
    if (strlen(line) != length || strchr(line, '\r') || strchr(line, '\033'))
      clean_line(line, length);
    read_line(&parser, string_skip_bom(line));
  }
  if (!feof(stream) && !ferror(stream))
    message_fatal("out of memory for one line of a log");
  flush(&parser);
  text_free(&parser.raw);
  table_free(&parser.frames, free);
  return parser.left_out;
}
