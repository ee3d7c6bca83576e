// archer run --deep: the same program under several settings, merged into one result.
#pragma once

#include "options.h"
#include "pipeline.h"

// Runs `first` as it is, and then variations of it.
void deep_run(struct launch first, struct pipeline *pipeline);

struct plan {
  bool worthwhile; // Some process can be checked, and has a schedule to vary.
  bool tasking;    // There were tasks, or workers that several teams may have shared.
  bool leagues;
  long levels; // Of nested regions, if some ran on one thread.
  bool light;  // Short enough to bear far more threads than cores.
  long usual_threads;
  bool threads_fixed;
};

// The result holds just the first run, which took `seconds`. `fixed_threads` may be 0.
struct plan plan_make(const struct result *result, double seconds, long fixed_threads);
// Adds the settings of a later run, whose `number` counts from 0. Gives the size of its teams.
long plan_vary(const struct plan *plan, long number, struct launch *launch);

// These two are for the newest run. The second moves its crashes among the findings.
void outcome_note_trouble(struct result *result);
void outcome_add_crashes(struct pipeline *pipeline, long threads);
// For a check that asked for several team sizes. Its first run left `first_count` regions.
void outcome_note_fixed_teams(struct result *result, size_t first_count);

struct inherited_file {
  int descriptor;
  off_t start, end; // Around the first run; -1 unless it is an input that can be read again.
  const char *updated_path; // Of a regular file that is open for both reading and writing.
};

struct input {
  LIST(struct inherited_file) inherited;
  const char *terminal; // If that is standard input. The program reads it, and the keeper copies.
  const char *copy;     // Of what a pipe or terminal gave; NULL if there is no need for one.
  int file;             // The copy, which the first run fills and later ones read.
};

const struct input *input_prepare(const char *folder);
// These two enclose the first run. The second gives false if the copy is incomplete.
void input_record(struct launch *launch);
bool input_stop_recording(void);
// Readies the descriptors for another run. The caller frees the launch's list of them.
void input_replay(struct launch *launch);
// Leaves each descriptor where the first run did.
void input_finish(void);

// Call it before any thread starts. Unless it is called, the other functions do nothing.
void keeper_start(const char *run_folder, const struct input *input);
// For the process that is about to become the program. Gives why it must not, or NULL.
const char *keeper_enter(void);
// These give NULL, or why there must be no further run. A later run that met that was stopped.
const char *keeper_obstacle(void);
// Puts back the files that the first run found.
const char *keeper_rewind(void);
// Puts back the files that the first run left. False after a message.
bool keeper_finish(void);
