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

// Phrases that more than one output format uses. Results are pooled strings.

// A file as the user would type it: relative to the current folder if it is below that.
const char *wording_file(const char *file);
// "a.c:12", or "a.out+0x1f00" without debug information.
const char *wording_frame_place(const struct frame *frame);
const char *wording_site_place(const struct site *site);
// The site, moved to the statement or the origin that was found for it, if any.
struct site wording_site(const struct site *site, struct excerpt better);
// The line that called the helper in which the access lies; without a file if there is none.
struct site wording_caller(const struct access *access);
// Whether a frame, other than the first of a stack that ends at `end`, would tell nothing new.
bool wording_repeats_neighbour(const struct frame *frame, const struct frame *end);
// "write", "atomic read", "write in memcpy".
const char *wording_action(const struct access *access);
// "data race on `sum`".
const char *wording_headline(const struct finding *finding);
// What helps with any finding of its kind; NULL where it has a cure of its own.
const char *wording_help(const struct finding *finding);
// "a global of 8 bytes"; NULL if nothing is known.
const char *wording_storage(const struct finding *finding);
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
// The command line that repeats a run of a deep check, or NULL.
const char *wording_repeat(const struct result *result, long run);
// "never reached".
const char *wording_state(enum region_state state);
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

void html_write_findings(const struct view *view);
void html_write_coverage(const struct view *view);
void html_write_profile(const struct profile *profile);
