// When an MPI launcher starts one `archer run` per rank, those of a node make one report. Each
// joins at its start, and the last to end reports for all; so none fails the job before that.
#ifndef ARCHER_CLI_JOB_H
#define ARCHER_CLI_JOB_H

#include "model/run.h"

struct job {
  const char *folder; // Where the ranks meet; NULL if this process reports for itself.
  const char *entry;  // This rank's file there. It names the run's folder, and is locked meanwhile.
  int entry_lock;
  int folder_lock; // Held from job_gather to job_leave.
};

struct job_member {
  const char *run_folder;
  bool running;
};

typedef LIST(struct job_member) job_member_list;

// The rank that a launcher gave this process, or -1 unless it is one of several.
long job_rank(void);
// `outputs` are the files that this rank is to write; any may be NULL.
struct job job_join(string_list outputs, const char *run_folder);
// Call it once the run's result is saved. Gives the runs that this process must report, its own
// among them, or none if another will. After a failure the others may never end, so it waits only
// briefly.
job_member_list job_gather(struct job *job, const char *run_folder, const struct run *run);
void job_leave(const struct job *job);

#endif
