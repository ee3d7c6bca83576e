// Runs a program for checking.
#pragma once

#include "model/result.h"
#include "source/source.h"
#include "toolchain/compiler.h"

struct launch {
  string_list command;
  const char *folder; // Absolute, and this run's alone: it gets the records and logs.
  long threads;       // 0 to keep the user's setting.
  double timeout;     // In seconds; 0 for none.
  const struct suppressions *suppressions; // May be NULL.
  string_list environment;                 // NAME=VALUE, over the user's own settings.
  int input;                               // The descriptor that becomes standard input.
  LIST(int) discarded;                     // Descriptors that the program gets as /dev/null.
  bool profile, sample;                    // These are the library's options.
  const char *(*before_exec)(void); // Called in the new process; gives why it must end, or NULL.
  struct pollfd (*feed)(void); // Called while the program runs; gives what to wait for. Or NULL.
  void (*on_record)(const char *path); // Called whenever a process has written its record.
};

// Says in `run` how it ended, also if it could not be started. Gives the signal with which the user
// asked for an end, or 0.
int launch_run(const struct launch *launch, struct run *run);

// Blocks the signals that are passed on, and gives the mask that the program is to have.
const sigset_t *supervise_block_signals(void);
// Waits for the run's process and those below it. Gives the same as launch_run.
int supervise_run(const struct launch *launch, struct run *run, int watch);
// Seconds on a clock that never goes back.
double supervise_now(void);

// Gives a descriptor that is readable when watch_update has work to do, or -1.
int watch_start(const struct launch *launch);
void watch_update(void);
// Whether a live process below this one has a record.
bool watch_sees_live_process(void);
// Gives false if a log or record may have been removed.
bool watch_stop(void);

// For the process that is about to become the program. It also puts the files that the settings
// name in the run's folder. Gives NULL, or why the run cannot be checked.
const char *environment_prepare(const struct launch *launch, const char *log_folder);
// The size of an outermost team in a run without --threads.
long environment_team_size(void);

// These take a program's name as a shell does. A script needs no library.
const char *program_needs(const char *name, const char *const *library_prefixes);
const char *program_openmp_runtime(const char *name);
bool program_is_instrumented(const char *name);
bool program_is_launcher(const char *name);

// The last value that the user's TSAN_OPTIONS gives to an option, or NULL.
const char *tsan_options_get(const char *name);
bool tsan_options_is_true(const char *name);
// False, and nothing added, for a value with both kinds of quote, which the syntax cannot express.
bool tsan_options_add(struct text *options, const char *name, const char *value);

// Puts the hook in a run's folder and gives the entry for PYTHONPATH; NULL sets errno.
const char *python_install_hook(const char *run_folder);
// Whether the hook saw this process start as a worker of another Python.
bool python_is_worker(const char *run_folder, const struct process *process);

#define SYMBOLIZER_NAME "llvm-symbolizer"
#define SYMBOLIZER_VARIABLE "ARCHER_SYMBOLIZER"
int symbolizer_run(string_list arguments);

typedef LIST(pid_t) pid_list;
enum proc_field { PROC_PARENT = 4, PROC_START_TIME = 22 };
// A number of /proc/PID/stat, or 0 if the process is gone.
long proc_stat(pid_t pid, enum proc_field field);
pid_list proc_list_all(void);
pid_list proc_list_descendants(void);
// Leaves a child out of the descendants, since it is archer's own and no part of the program.
void proc_spare(pid_t child);

struct job_member {
  const char *run_folder;
  bool running;
};
typedef LIST(struct job_member) job_member_list;
// The rank that a launcher gave this process, or -1 unless it is one of several.
long job_rank(void);
// `outputs` are the files that this rank is to write, or NULL. False if it reports for itself.
bool job_join(string_list outputs, const char *run_folder);
// Call it once the run's result is saved. Gives the runs that this process must report, its own
// among them, or none if another will. The other ranks then wait until job_leave.
job_member_list job_gather(const char *run_folder, const struct run *run);
void job_leave(void);
