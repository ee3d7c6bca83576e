// What the binaries and the sources tell about the addresses and stacks of a run.
#pragma once

#include "binary/binary.h"
#include "source/source.h"

struct stack_line {
  enum { CODE_OF_USER, CODE_OF_SANITIZER, CODE_OF_OPENMP, CODE_OF_PLUMBING } owner;
  struct frame frame; // Under a readable name.
};

struct stack_line frame_classify(struct frame frame);
// Appends the frame, unless it belongs to a runtime.
void frame_add_to_site(struct site *site, const struct stack_line *line);

void annotate_crash(struct crash *crash);
void annotate_report(struct finding *report);
// `source` is the text of the site's line, or NULL for a run that does not have it.
const char *annotate_fingerprint(const struct finding *report, const struct site *site,
                                 const char *source);

// Sets `helper` and `caller` on the frames.
void helpers_mark(struct site *site);

// If the frame's file is missing, looks for it below the source root, and near the current folder
// and the frame's module. From then on source_open finds it, and the files that moved with it.
void moved_source_find(const struct frame *frame);
// Names the files of the findings that were not found.
void moved_source_note_missing(struct result *result);

// Turns the addresses in the library's own findings into frames like the sanitizer's.
void stacks_symbolize(const struct record *record, struct finding *finding);

// The file at `path` that the process ran, or NULL if that is gone. It stays open, so that it can be
// read after a test driver has removed it.
struct binary *record_binary(const struct record *record, const char *path);
// Completes the record's process, and adds its regions, loops and timers to the result. `limits`
// gets its limits, and what its regions do unseen.
void process_symbolize(struct record *record, struct result *result, limit_list *limits);

// Completes a place that has a module and an offset.
void sites_locate(struct place *place, struct binary *binary, const char *kind);
// The same for a region that ran. If its call serves several, those are added as uncertain.
void sites_locate_executed(struct regions *regions, struct binary *binary, struct region *region);

struct listing {
  const char *module;
  bool uncertain;    // The process did not say all that it ran.
  bool hidden_sites; // The runtime hid the site of a construct, as it does for some leagues.
};

// Adds each region of a binary with no executions. False if there may be others.
bool sites_list_regions(struct regions *regions, struct binary *binary, struct listing listing);

// Finds the accesses that the sanitizer cannot see, in the code that a binary's regions call.
void gaps_add_limits(struct binary *binary, limit_list *limits);

// Describes each line with an access that gcc leaves unchecked.
void gcc_gaps_add(string_list *gaps, struct binary *binary, const struct symbol *function,
                  Dwarf_Die *unit);
// gcc checks no struct that a call takes or returns by value.
bool gcc_gaps_passes_struct(const struct symbol *function, Dwarf_Die *unit);
