#include "report/report.h"

enum { MOST_TIMERS = 10 };

#define PLAIN ""
#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RED "\033[1;31m"
#define GREEN "\033[1;32m"
#define YELLOW "\033[1;33m"
#define CYAN "\033[36m"

// Where the report in hand goes.
static FILE *terminal;
static bool has_colour;

// Names and source lines are the user's text, and must not reach a terminal as control codes.
__attribute__((format(printf, 2, 3))) static void print(const char *style, const char *format,
                                                        ...) {
  va_list values;
  va_start(values, format);
  char *text = string_scratch(format, values);
  va_end(values);
  for (char *at = text; *at; at++)
    if (((unsigned char)*at < ' ' && *at != '\n' && *at != '\t') || *at == '\x7f')
      *at = '?';
  int length = (int)strlen(text) - string_ends(text, "\n");
  if (has_colour && *style)
    fprintf(terminal, "%s%.*s\033[0m%s", style, length, text, text + length);
  else
    fputs(text, terminal);
}

// Prints nothing if the text is NULL.
static void print_known(const char *style, const char *format, const char *text) {
  if (text)
    print(style, format, text);
}

// Without the first line's indent.
static void print_source(long line, const char *text) {
  for (size_t indent = strspn(text, " \t"); text; line++) {
    size_t own = strspn(text, " \t");
    text += own < indent ? own : indent;
    print(FAINT, "    %5ld | ", line);
    print(PLAIN, "%.*s\n", (int)strcspn(text, "\n"), text);
    text = string_after(strchr(text, '\n'), "\n");
  }
}

static void print_line(const struct line *line) {
  static const struct {
    const char *style, *format;
  } looks[] = {[LINE_TEXT] = {PLAIN, "  %s\n"},       [LINE_ACCESS] = {BOLD, "  %s\n"},
               [LINE_CONSTRUCT] = {CYAN, "    %s\n"}, [LINE_FRAME] = {FAINT, "    %s\n"},
               [LINE_CURE] = {GREEN, "  %s\n"},       [LINE_DIRECTIVE] = {CYAN, "        %s\n"},
               [LINE_REMARK] = {PLAIN, "    %s\n"},   [LINE_RAW] = {PLAIN, "%s"}};
  if (line->kind == LINE_SOURCE)
    print_source(line->site.line, line->text);
  else
    print(looks[line->kind].style, looks[line->kind].format, line->text);
}

static void print_finding(const struct medium *medium, const struct finding *finding, long number) {
  print(finding->warning ? YELLOW : RED, "[%ld] %s", number, wording_headline(finding));
  print(PLAIN, " (%s)\n", wording_tally(finding));
  describe_finding(medium, finding);
  print(PLAIN, "\n");
}

static void print_timer(const struct timer *timer) {
  print(PLAIN, "  %10s %10s %10ld  %s  %s", wording_time(timer->exclusive_ns),
        wording_time(timer->inclusive_ns), timer->count,
        profile_is_waiting(timer) ? "wait" : "work", wording_timer(timer));
  if (timer->imbalance_ns)
    print(YELLOW, " (imbalance %s)", wording_time(timer->imbalance_ns));
  print_known(FAINT, " (%s)", wording_loop(timer));
  print(PLAIN, "\n");
}

static void print_profile(const struct profile *profile) {
  SCOPED timer_list sites = profile_by_site(profile);
  if (!sites.count)
    return;
  print(PLAIN, "archer: profile: %s\n", wording_profile(sites));
  print(FAINT, "  %10s %10s %10s  %4s  %s\n", "exclusive", "inclusive", "count", "", "site");
  for (size_t i = 0; i < sites.count && i < MOST_TIMERS; i++)
    print_timer(&sites.items[i]);
  if (sites.count > MOST_TIMERS)
    print(PLAIN, "  and %s, which --json and --html list\n",
          string_counted((long)sites.count - MOST_TIMERS, "more site"));
}

void terminal_write(FILE *stream, const struct view *view) {
  const char *no_colour = getenv("NO_COLOR");
  terminal = stream;
  has_colour =
      isatty(fileno(stream)) && !(no_colour && *no_colour) && !string_is(getenv("TERM"), "dumb");
  const struct result *result = view->result;
  const struct medium medium = {view, print_line, .is_brief = true, .is_raw = view->raw};
  long number = 0;
  bool lacks_lines = false;
  SCOPED finding_list findings = findings_with_warnings(&result->findings);
  LIST_EACH (finding, findings)
    if (!(*finding)->known) {
      print_finding(&medium, *finding, ++number);
      LIST_EACH (access, (*finding)->accesses)
        lacks_lines = lacks_lines || (access->site.stack.count && !access->site.file);
    }
  LIST_EACH (states, result->findings.thread_states)
    print_finding(&medium, *states, ++number);
  LIST_EACH (run, result->runs)
    LIST_EACH (crash, run->crashes) {
      print(RED, "%s\n", wording_crash(crash));
      describe_crash(&medium, crash, run - result->runs.items);
      print(PLAIN, "\n");
    }
  print_profile(&result->profile);
  LIST_EACH (note, result->notes)
    print(PLAIN, "archer: note: %s\n", *note);
  if (lacks_lines)
    print(PLAIN, "archer: note: to see lines, build with -g, do not strip, and have "
                 "llvm-symbolizer on PATH\n");
  print_known(PLAIN, "archer: coverage: %s\n", wording_coverage(&view->coverage));
  enum outcome outcome = view->verdict.outcome;
  const char *style = outcome == OUTCOME_CLEAN ? GREEN : outcome == OUTCOME_FINDINGS ? RED : YELLOW;
  print(style, "archer: %s\n", wording_summary(view));
  fflush(stream);
}
