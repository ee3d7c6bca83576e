#include "collect/collect.h"
#include "abi/launchers.h"
#include "launch/launch.h"

// Without the pid at its end, so that a forked child's log goes with its parent's record.
static uint64_t family_key(const char *log) {
  const char *pid = log ? strrchr(log, '.') : NULL;
  return digest_bytes(DIGEST_START, log, pid ? (size_t)(pid - log) : 0);
}

static void mark_unchecked(struct result *result, const char *cause) {
  if (LIST_LAST(result->runs)->unchecked)
    notes_add(&result->notes, cause);
  else
    LIST_LAST(result->runs)->unchecked = cause;
}

static void add_record(struct pipeline *pipeline, struct record *record, struct table *origins) {
  struct process *process = &record->process;
  const struct binary *program = record_binary(record, process->program);
  bool has_mpich = program && binary_first_needed(program, STRING_ARRAY(MPICH_MODULES));
  struct log_origin *origin = TABLE_AT(origins, family_key(record->log), struct log_origin);
  *origin = (struct log_origin){process->rank, process_was_unguided(process),
                                has_mpich || string_is(record->mpi_threads, "serial"),
                                process->mpi_calls > 0};
  process->worker = python_is_worker(path_folder(record->path), process);
  struct run *run = LIST_LAST(pipeline->result.runs);
  process_symbolize(record, &pipeline->result, &run->limits);
  LIST_EACH (finding, record->findings) {
    stacks_symbolize(record, finding);
    collect_report(pipeline, finding, process->rank, "");
  }
  *LIST_ADD(run->processes) = *process;
  *process = (struct process){0};
}

// `named` comes from the record that names the log, if there is one.
static void add_log(struct pipeline *pipeline, const char *path, const struct log_origin *named,
                    bool launched) {
  bool is_early = launched && string_after(path_name(path), EARLY_LOG_PREFIX ".");
  struct log_origin origin = named ? *named : (struct log_origin){.rank = -1, .unguided = is_early};
  FILE *stream = fopen(path, "re");
  long left_out = stream ? log_read(pipeline, stream, origin) : 0;
  if (!stream || ferror(stream))
    mark_unchecked(&pipeline->result, string_format("cannot read %s: %m", path));
  if (stream)
    fclose(stream);
  // Where there is a record, it gives the cause.
  if (left_out && !named)
    mark_unchecked(&pipeline->result,
                   "the library never started in a process that ran OpenMP code, so its "
                   "reports mean nothing and are left out; it must run on libomp, with "
                   "the environment that archer set");
}

// The sanitizer makes a log only to write in it, and the library renames a record once it is whole.
static bool is_failed_write(const char *path) {
  struct stat status;
  return string_ends(path, RECORD_SUFFIX ".partial") ||
         (run_is_log(path_name(path)) && stat(path, &status) == 0 && !status.st_size);
}

void collect_folder(struct pipeline *pipeline, const char *folder, bool launched) {
  struct run *run = LIST_LAST(pipeline->result.runs);
  SCOPED string_list names = {0};
  struct table origins = {0};
  if (!path_list(folder, &names))
    mark_unchecked(&pipeline->result, string_format("cannot read %s: %m", folder));
  LIST_EACH (name, names) {
    if (is_failed_write(path_join(folder, *name)))
      limit_add(&run->limits, LIMIT_LOST_LOG,
                string_format("a log or run record could not be written in %s, which may be full",
                              folder));
    struct job_rank started;
    // NOLINTNEXTLINE(cert-err34-c): a number that is out of range only names no rank
    if (sscanf(*name, RANK_MARKER, &started.rank, &started.job_size) == 2)
      *LIST_ADD(run->started_ranks) = started;
    if (!string_ends(*name, RECORD_SUFFIX))
      continue;
    struct record record;
    const char *error = record_read(&record, path_join(folder, *name));
    if (error)
      mark_unchecked(&pipeline->result, error);
    else
      add_record(pipeline, &record, &origins);
    record_free(&record);
  }
  LIST_EACH (name, names)
    if (run_is_log(*name) && !string_has(*name, RECORD_SUFFIX))
      add_log(pipeline, path_join(folder, *name), table_get(&origins, family_key(*name)), launched);
  table_free(&origins, free);
}
