// Everything known about any number of runs. Each stage fills its own part, and writers read all.
#pragma once

#include "abi/limits.h"
#include "model/finding.h"

// What weakened a check. abi/limits.h has the table.

struct limit {
  const char *id; // Of a row of the table.
  const char *text;
};

typedef LIST(struct limit) limit_list;

// Repeats are dropped.
void limit_add(limit_list *list, enum limit_id limit, const char *text);
void limits_add_all(limit_list *list, limit_list more);
// The limit with this id, or that release 1.0.0 worded so; else LIMIT_UNKNOWN.
enum limit_id limit_named(const char *id_or_text);

// One run of a command, and its processes.

// One process that started OpenMP, from its run record.
struct process {
  const char *program, *host;
  long pid;
  long rank;     // -1 outside MPI.
  long job_size; // In ranks; 0 if unknown.
  bool finished;
  bool deadlocked; // The library ended it for that.
  bool worker;     // Of a Python, which ends its workers without their exit handlers.
  const char *stop_cause, *stop_text;
  // Whether the code of its concurrent regions, or else its executable, has sanitizer calls.
  bool instrumented;
  const char *unreadable; // A binary that had to be read to tell that, and could not be.
  const char *unlisted;   // A binary of which not all regions could be found.
  long threads, concurrent, largest_team, tasks, locks;
  long mpi_calls; // That send, receive or are collective, and were checked.
  long stretches; // Between two barriers; counted only when they are sampled.
  long checked_stretches;
  string_list limits;
  unsigned fast_paths_on, fast_paths_off; // A bit for each enum fast_path. Not saved.
};

// A fatal signal or, with signal 0, an error that ended the sanitizer.
struct crash {
  const char *description;
  long signal;
  long pid;
  struct site site;
  struct construct after; // If it is in no construct: the region before it in the source.
  struct spooled raw;
};

#define ENDING_EXIT "exit"
#define ENDING_SIGNAL "signal"
#define ENDING_TIMEOUT "timeout"
#define ENDING_DEADLOCK "deadlock"
#define ENDING_NOT_STARTED "not-started"

struct run {
  const char *command;
  const char *ending; // NULL for logs and records that no `archer run` saw to their end.
  long status;        // As a shell gives it.
  long pid;
  const char *unchecked; // Why this run cannot be called clean; NULL if it can.
  bool idle;             // The only cause of that is that it had nothing to check.
  long rank;             // Of an `archer run` that a launcher started once per rank; else -1.
  long job_size;         // Of that launcher's job; 0 if unknown.
  const char *repeat;    // In a deep check: a command line that runs it again.
  bool varied;           // A later run of a deep check, which counts only for its findings.
  LIST(struct process) processes;
  LIST(struct crash) crashes;
  limit_list limits;           // Beside those of its processes.
  job_rank_list started_ranks; // All that showed up in its folder. Not saved.
};

typedef LIST(struct run) run_list;

// What a run leaves in its folder. Each `archer run --out DIR` has a folder of its own in DIR.
#define RUN_FOLDER_PREFIX "archer-run"
#define RUN_RESULT_NAME "result.json"
#define RECORD_SUFFIX ".record"
// The logs of a process that the library has not started in yet are named this, a dot and the pid.
#define EARLY_LOG_PREFIX "tsan"
// The default layout of a frame, with tabs between the fields, since names and paths hold spaces.
#define FRAME_FORMAT "    #%n %f\t%S\t(%m+%o)"

// These take the name of a file in a run's folder. Evidence is a log or a record.
bool run_is_log(const char *name);
bool run_is_evidence(const char *name);
// The pointer is valid until the next run is added.
struct run *runs_add(run_list *runs);
// Whether a process may have been killed in the middle of checked work.
bool run_cut_short(const struct run *run, const struct process *process);
// Whether a team had two threads, or else there was no team but there were calls of MPI.
bool process_had_work(const struct process *process);
bool process_was_checked(const struct process *process);
bool process_lacks_sanitizer(const struct process *process);
// Whether the sanitizer ran there with no knowledge of OpenMP, so that its races mean nothing.
bool process_was_unguided(const struct process *process);

// Where an OpenMP construct is. All zero is the runtime's own code, or unknown.

struct place {
  const char *file;
  const char *path; // `file`, relative to the source root if it is below it.
  long line, column;
  const char *function;
  const char *module;
  long offset;
};

// From the first `<` of its function's name, if that is a template's instantiation; else empty.
const char *place_instantiation(const struct place *place);
// Equal for all copies of one construct. Each instantiation has a construct of its own.
uint64_t place_digest(uint64_t digest, const struct place *place);
// The order of reports; 0 for copies of one construct.
int place_compare(const struct place *one, const struct place *other);

// The program's constructs, and how often each was checked.

// One construct at one team size, summed over processes and runs. Both size and count are 0 for one
// that was only seen in a binary.
struct region {
  const char *kind;
  struct place place;
  long team_size, count;
  long checked;    // For a loop: the executions in which two threads got work.
  long paused;     // Executions that went unchecked because the program asked for that.
  long level;      // The deepest at which it ran; 1 is outermost, and 0 unknown.
  long iterations; // The most in one execution of a loop.
  long requested;  // The most threads that a region asked for; 0 if unknown. Not saved.
  bool instrumented;
  bool external;  // In a library that is not instrumented at all.
  bool merged;    // One call for several constructs, so that it has no line.
  bool uncertain; // It may have run, although no execution is on record.
};

typedef LIST(struct region) region_list;

// All zero is the empty set.
struct regions {
  struct region *items;
  size_t count;
  struct table number_by_key;
};

// Adds to the entry for the same construct and team size, if there is one.
void regions_add(struct regions *regions, const struct region *region);
void regions_free(struct regions *regions);

// The timers of any number of processes, merged by path.

typedef LIST(struct timer) timer_list;

// Times are summed over threads.
struct timer {
  const char *kind;
  struct place place;
  long team_size, count;
  long inclusive_ns, exclusive_ns, imbalance_ns;
  const char *schedule; // "mixed" if the executions differ.
  long iterations, chunk;
  uint64_t site; // Set by profile_add.
  timer_list children;
  size_t parent; // In a record, whose timers are one list: its number from 1, or 0 for none.
};

struct profile {
  timer_list timers; // The outermost ones.
};

// Copies a timer and its children into a list, or adds them to those of the same kind, place and
// team size.
void profile_add(timer_list *timers, const struct timer *timer);
void profile_free(timer_list *timers);
// The costliest first.
void profile_sort(timer_list siblings);
// One timer for each of the user's sites, by falling exclusive time. The caller frees the list.
timer_list profile_by_site(const struct profile *profile);
bool profile_is_waiting(const struct timer *timer);
// The exclusive time of all that is waiting, or of all that is work.
long profile_total(timer_list timers, bool waiting);

// A run record, as docs/internals/run-records.md describes it.
struct record {
  const char *path, *log, *mpi_threads;
  long start;
  struct process process;
  limit_list limits; // The process has their texts too.
  string_list modules;
  // Their places have only a module and an offset, or neither where the runtime gave no address.
  region_list regions, loops;
  timer_list timers;
  LIST(struct finding) findings; // Likewise their frames. Their threads are lists of numbers.
};

// All zero is the empty result.
struct result {
  run_list runs;
  struct regions regions;
  struct regions
      loops; // The worksharing loops that checked teams met or, with a count of 0, serial code.
  struct profile profile;
  string_list notes;
  struct findings findings; // Owned by the groups that they were listed from.
};

// Something that the user should know and that hides no bug. Repeats are dropped.
void notes_add(string_list *notes, const char *note);
void result_free(struct result *result);

// A finding as a baseline keeps it: without line numbers, stacks and absolute paths.

struct baseline_entry {
  const char *path, *function, *kind, *variable; // For the reader; these are not matched.
  string_list fingerprints;                      // One for each of its lines.
  // One for each way into those lines that are in helpers: the line's fingerprint, a colon, and a
  // digest of the calls. Release 1.0.0 wrote none.
  string_list calls;
  // Where its outermost parallel region is and, if that function has several, which of how many.
  const char *region_path, *region_function;
  long region_number, region_count;
};

typedef LIST(struct baseline_entry) baseline_entries;
