// One bug, and the places in the program that take part in it. Unknown strings are NULL and
// unknown numbers 0. json/layout.c lists the fields that are saved.
#pragma once

#include "abi/kinds.h"
#include "base/base.h"

#include <sys/param.h>

// "a, b and 3 more", without repeats and NULLs; NULL if nothing is left. Frees the list.
const char *names_finish(string_list *names, size_t most);

// Sets of MPI ranks.

typedef LIST(long) rank_list;

struct job_rank {
  long job_size, rank;
};

typedef LIST(struct job_rank) job_rank_list;

// Also drops the repeats.
void ranks_sort(rank_list *ranks);
// "rank 3", "ranks 0, 1, 4-999" for a sorted list; NULL for an empty one.
const char *ranks_name(rank_list ranks);
// "rank 1 of 3 ranks" for the first job size of which a rank is not in the list, or NULL.
const char *ranks_name_missing(job_rank_list present);

// What the sources and the debug information tell about a race: its variable, and what to change.

// Whole lines of a source file, from `line` on.
struct excerpt {
  const char *file;
  long line;
  const char *text;
};

// Replaces one line, without its end, by one or more.
struct edit {
  const char *file;
  const char *path; // As in a site.
  long line;
  const char *before, *after;
};

struct cure {
  const char *kind, *text, *evidence;
  const char *directive;   // As it would read.
  LIST(struct edit) edits; // Only where the change is exact.
};

struct explanation {
  const char *name;
  bool guess;          // Another name fits the accesses as well.
  const char *sharing; // Why threads share it, where its use does not show that.
  struct excerpt declaration;
  struct excerpt origin; // Of a heap block, where that is not the allocation's own line.
  struct cure cure;
  size_t accesses; // How many the finding had when it was explained. Not saved.
};

#define KIND_RACE (kind_row(KIND_DATA_RACE)->id)
#define KIND_UNPARSED "unparsed"
// Of the globals that the library writes in place of the state of libc's functions.
#define LIBC_STATE_PREFIX "archer_state_of_"

struct frame {
  const char *function; // Readable.
  const char *symbol;   // The compiler's name, for an outlined function only.
  const char *file;
  long line, column;
  const char *module;
  long offset;
  bool system; // In a system header or language runtime, which the user does not edit.
  // A race in a small helper, such as an accessor, belongs to the line that called the helper.
  // There may be several helpers on the way, and the caller may be gone from the stack.
  bool helper, caller;
};

// Innermost first, without the frames of the runtimes.
typedef LIST(struct frame) frame_list;

struct construct {
  const char *text; // The directive, or a description where there is no source.
  const char *file;
  long line;
};

// A stack, and the line in it that the user should look at.
struct site {
  const char *file;
  const char *path; // `file`, relative to the source root if it is below it.
  long line, column;
  const char *function;
  const char *source;
  const char *via; // The library function that acted for this line, such as memcpy.
  // Whoever makes a stack that lacks its outer frames sets the file and line of this beforehand.
  struct construct construct;
  frame_list stack;
  const char *outermost_module; // Of the whole stack, runtimes included. Not saved.
};

struct access {
  const char *action; // "read", "write", or what the sanitizer says of this stack.
  bool atomic;
  long size;
  long address; // Not saved.
  const char *thread;
  const char *expression; // What a write assigns to, as the source spells it.
  const char *fingerprint;
  const char *call_fingerprint; // Of the way from its caller to its line, if that is in a helper.
  const char *call_source;      // The caller's line.
  bool known;                   // The baseline accepts it.
  struct site site;
  struct excerpt statement; // Where that is more than the site's line, or on another.
};

struct variable {
  const char *storage; // "global", "heap", "stack", "thread-local", "descriptor" or "other".
  const char *name;
  const char *module; // Of a global. Not saved.
  long size;
  long address; // Of a global or heap block. Not saved.
  const char *thread;
  struct site allocation;
};

struct finding {
  const char *kind, *title;
  const char *detail; // What happened, where the stacks do not say it all.
  const char *help;   // What to change, for a finding of the library.
  const char *fingerprint;
  const char *library; // Set if its cause is taken to be this library's hidden synchronization.
  long count;
  long run; // The first run that showed it, as an index into the result's runs.
  bool known;
  bool truncated;
  bool warning; // Saved, so that a release that lacks its kind knows it too.
  struct variable variable;
  // For a race, the first two are one reported pair; the rest are the bug's other lines.
  LIST(struct access) accesses;
  struct explanation explanation;
  rank_list ranks;
  struct spooled raw;
  struct finding *merged_into; // Set once a later report shows that two findings are one bug.
};

typedef LIST(struct finding *) finding_list;

// One for each bug, in display order.
struct findings {
  finding_list reported;
  finding_list warnings;      // Under --strict they are among the reported ones instead.
  finding_list set_aside;     // Those that are put down to a library.
  finding_list thread_states; // Of programs that were stopped; no faults in themselves.
  long suppressed;            // In reports.
};

// The number of reports behind these findings.
long findings_count_reports(finding_list findings);
// The reported ones, and then the warnings; those in the baseline come last. The caller frees the list.
finding_list findings_with_warnings(const struct findings *findings);
// Frees what the finding holds, and zeroes it.
void finding_clear(struct finding *finding);
static inline bool finding_is(const struct finding *finding, enum kind kind) {
  return string_is(finding->kind, kind_row(kind)->id);
}

bool finding_is_race(const struct finding *finding);
// Its row in the table of kinds; NULL for a rarer kind of the sanitizer's.
const struct kind_row *finding_kind(const struct finding *finding);
enum kind_role finding_role(const struct finding *finding);
// The frame that a site is named after, or NULL for an empty stack.
const struct frame *site_frame(const struct site *site);
// Tells one line of the program, or one address where there are no lines, from another.
uint64_t site_key(const struct site *site);
// The frame that called the site's helpers; NULL if it is in no helper, or that frame is gone.
const struct frame *site_caller(const struct site *site);
// Whether the stack ends in a helper or a library, before the line that the access belongs to.
bool site_lacks_caller(const struct site *site);
// Whether the stack shows the line that the access belongs to.
bool site_is_complete(const struct site *site);
// The first side that does, or NULL.
const struct access *finding_complete_side(const struct finding *finding);
// Like site_key, but it also tells apart the callers of a helper.
uint64_t site_call_key(const struct site *site);
