// The output formats, and what each is given.
#pragma once

#include "judge/judge.h"
#include "source/source.h"

struct view {
  const struct result *result;
  struct verdict verdict;
  bool has_baseline;
  bool raw;
  struct coverage coverage;
  limit_list limits;
};

// The report that people read.
void terminal_write(FILE *stream, const struct view *view);

// The JSON result: what --json writes, and `archer report` and --baseline read.
void json_write_result(FILE *stream, const struct view *view);

// The short form of a baseline, made for committing and reviewing: one entry on each line.
void json_write_baseline(FILE *stream, const struct view *view);

// One web page with the findings, the coverage and the profile. It loads nothing.
void html_write(FILE *stream, const struct view *view);

void sarif_write(FILE *stream, const struct view *view);
// Without the findings in the baseline: GitHub ignores `suppressions`, and would open them.
void sarif_write_new(FILE *stream, const struct view *view);

// The exact edits of the cures, as one patch for `git apply` or `patch -p1`.

void patch_write(FILE *stream, const struct view *view);

// The command that applies the patch of these findings, from the current folder.
const char *patch_command(finding_list findings, const char *patch);

// The body of a finding or a crash is worded once, for all formats that people read.

enum line_kind {
  LINE_TEXT,
  LINE_ACCESS, // The source, construct and frames that follow belong to it.
  LINE_SOURCE, // Any number of lines, from that of the site on.
  LINE_CONSTRUCT,
  LINE_FRAME,
  LINE_CURE, // The directive and remarks that follow belong to it.
  LINE_DIRECTIVE,
  LINE_REMARK,
  LINE_RAW, // The sanitizer's text, with its line ends.
};

struct line {
  enum line_kind kind;
  const char *text;
  const char *label; // If it is set, a format may show a link to the site in place of the text.
  struct site site;
};

struct medium {
  const struct view *view;
  void (*write)(const struct line *line);
  bool is_brief; // Long names, stacks and lists are shortened.
  bool is_raw;
};

void describe_finding(const struct medium *medium, const struct finding *finding);
void describe_crash(const struct medium *medium, const struct crash *crash, long run);

// Phrases that more than one output format uses. Results are pooled strings.

// "a.c:12", or "a.out+0x1f00" without debug information.
const char *wording_frame_place(const struct frame *frame);
const char *wording_site_place(const struct site *site);
// The site, moved to the statement or the origin that was found for it, if any.
struct site wording_site(const struct site *site, struct excerpt better);
// The line that the access belongs to: the one that called its helper, or else its own.
struct site wording_owner(const struct access *access);
// "data race on `sum`".
const char *wording_headline(const struct finding *finding);
// "2 reports, rank 1".
const char *wording_tally(const struct finding *finding);
const char *wording_crash(const struct crash *crash);
const char *wording_place(const struct place *place);
// "solve$omp$parallel:8@a.c:12:1".
const char *wording_timer(const struct timer *timer);
const char *wording_construct(const char *kind, long team_size, const struct place *place);
// "dynamic, 64 iterations, chunk 2"; NULL if nothing is known.
const char *wording_loop(const struct timer *timer);
// "1.25 s", "310 us".
const char *wording_time(long nanoseconds);
// "1.25 s of work and 310 ms of waiting", with what that means.
const char *wording_profile(timer_list sites);
// The coverage in one line; NULL if no region is known.
const char *wording_coverage(const struct coverage *coverage);
// The last line of a report.
const char *wording_summary(const struct view *view);

// A long name loses its template arguments and then its parameters: `Graph<...>::visit(...)`.
const char *short_name_of(const char *function);

// What the parts of the web page share.

// Writes the markup, with each % replaced by the next string, escaped. A $ takes prose, in which
// what stands between backticks is set as code. NULL counts as empty. No other way leads from the
// user's text into the page.
#define HTML(...) html_fill((const char *[]){__VA_ARGS__})
void html_fill(const char *const *markup_and_strings);
const char *html_number(long number);
// `filtered` is a CSS selector for the items that its filter hides, or NULL for no filter.
void html_begin_section(const char *name, const char *filtered);

void html_write_findings(const struct view *view);
void html_write_coverage(const struct view *view);
void html_write_profile(const struct profile *profile);
