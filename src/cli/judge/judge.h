// Decides what a result means: whether its runs were checked, how much of the program they covered,
// what weakened them, and which of its findings a baseline accepts.
#pragma once

#include "json/layout.h"

// In order of precedence.
enum outcome {
  OUTCOME_FINDINGS,
  OUTCOME_NOT_STARTED,
  OUTCOME_TIMEOUT,
  OUTCOME_CRASHED,
  OUTCOME_INTERRUPTED,
  OUTCOME_UNCHECKED,
  OUTCOME_FAILED, // Checked without a finding, but the program's own status is not 0.
  OUTCOME_CLEAN,
};

struct verdict {
  enum outcome outcome;
  long status;
  // The worst thing that happened to any run, findings apart; NULL if all were clean.
  const char *trouble;
  bool is_partial; // Findings apart, some run was not checked to its end.
  long new_races, known;
};

struct verdict verdict_reach(run_list runs, finding_list findings);
// What went wrong in one run, findings apart, or NULL.
const char *verdict_trouble_of(const struct run *run);
// Whether a signal is one by which a program crashes.
bool verdict_is_fault(long signal);
// Makes a verdict "not checked" unless it has a worse outcome, and says what is lacking.
void verdict_add_lack(struct verdict *verdict, const char *heading, const char *lack);
const char *verdict_outcome_name(enum outcome outcome);

// Sets run->unchecked from the run's processes, unless it is set. `unstarted` is the cause to give
// if there is none.
void assess_run(struct run *run, const char *unstarted);
// The same for a run of the program `name` that has just ended.
void assess_launched_run(struct run *run, const char *name, string_list *notes);

// "build it with `archer fortran`", after the language and the MPI of the binary at `path`.
const char *advice_how_to_build(const char *path);

// From best to worst. A site has the best state of its team sizes.
enum region_state {
  REGION_SAMPLED, // Before the next, so that a site with any execution left out says so.
  REGION_CHECKED,
  REGION_PAUSED,
  REGION_UNCHECKED, // It ran in a team, but is not instrumented.
  REGION_ONE_THREAD,
  REGION_UNKNOWN,
  REGION_NEVER_REACHED,
  REGION_STATES,
};

extern const struct state_name {
  const char *id, *phrase; // For JSON, and for people.
} region_states[REGION_STATES];

// One line of the source, with its entries in the result's regions.
struct covered_site {
  const struct region *regions;
  size_t region_count;
  enum region_state state;
};

struct coverage {
  LIST(struct covered_site) sites; // By file and line.
  long in_state[REGION_STATES];
  long covered; // The sites that were checked or sampled,
  long whole;   // and what those are a share of: all sites, and each loop that was never shared.
  long executions, checked_executions, paused_executions; // By teams, in instrumented code.
  long stretches, checked_stretches; // Between two barriers, where those were sampled.
  region_list unshared_loops;        // In which one thread always got all the work.
  const char *unlisted;              // A binary that may have more regions than these, or NULL.
};

// Sorts the regions, and drops the entry without executions of each site that has some.
// The coverage points into them.
struct coverage coverage_measure(struct regions *regions, const struct regions *loops,
                                 run_list runs);
void coverage_free(struct coverage *coverage);
enum region_state coverage_state(const struct region *region);
// Rounded down to a tenth, so that only all is 100.
double coverage_percent(long part, long whole);
// Makes a verdict "not checked" if it has no worse outcome and the coverage is below `percent`.
void coverage_require(const struct coverage *coverage, double percent, struct verdict *verdict);

// "app.c:7 with 2 threads"
const char *limits_name_place(const struct place *place, long count, const char *noun);
// The caller frees the list. A job that lacks a rank makes the verdict "not checked", unless
// `is_one_node` says that the other ranks are reported elsewhere.
limit_list limits_gather(run_list runs, const struct coverage *coverage, bool is_one_node,
                         struct verdict *verdict);

// All zero is empty.
struct baseline {
  baseline_entries entries;
  struct table allowances; // How many lines with each fingerprint it accepts.
};

// One for each finding of the result, sorted.
baseline_entries baseline_entries_of(const struct result *result);
// Takes over the entries of one file.
void baseline_add(struct baseline *baseline, baseline_entries entries);
// The same for what --write-baseline wrote. False after a message.
bool baseline_add_saved(struct baseline *baseline, json_t *document, const char *path);
// Sets `known` on the findings and their accesses.
void baseline_apply(const struct baseline *baseline, struct result *result);
// Notes the entries that were not seen although their regions were checked.
void baseline_note_unseen(const struct baseline *baseline, struct result *result);

// Sets the entry's `region_` members, unless the region is unknown.
void baseline_region_describe(struct baseline_entry *entry, const struct finding *finding,
                              const struct regions *regions);
// False only if the finding is known to lie in another region than the entry's. `identity` gets a
// key that tells regions and their instantiations apart, or 0 if nothing is known.
bool baseline_region_fits(const struct baseline_entry *entry, const struct finding *finding,
                          const struct regions *regions, uint64_t *identity);
bool baseline_region_was_checked(const struct baseline_entry *entry, const struct regions *regions);
// A saved path, without any folders that are not below the source root.
const char *baseline_path(const char *path);
