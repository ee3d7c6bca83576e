// archer run
#include "abi/launchers.h"
#include "deep/deep.h"
#include "publish.h"

// The sanitizer takes one file, and dies of a blank CRLF line, so the user's joins ours.
static bool adopt_own_suppressions(const char *name) {
  const char *path = tsan_options_get("suppressions");
  if (!path || !*path)
    return true;
  // It also looks beside the executable.
  const char *program = path_find_program(name);
  if (!path_resolve(path) && *path != '/' && program &&
      path_is_file(path_join(path_folder(program), path)))
    path = path_join(path_folder(program), path);
  return suppressions_read(&publication.suppressions, path);
}

// Nodes each have their own scratch folder, but mostly share the current one.
static bool may_span_nodes(const char *name) {
  return job_rank() < 0 &&
         (string_is(path_name(name), "srun") || launcher_number("SLURM_JOB_NUM_NODES") > 1 ||
          getenv("PBS_NODEFILE") || getenv("LSB_DJOB_HOSTFILE"));
}

static const char *make_run_folder(const char *name) {
  const char *scratch =
      may_span_nodes(name) && access(".", W_OK) == 0 ? "." : path_scratch_folder();
  const char *folder =
      path_make_unique_folder(options.out ? options.out : scratch, RUN_FOLDER_PREFIX);
  // Kept results are for whoever may read the user's other files.
  if (folder && options.out)
    chmod(folder, path_without_umask(ACCESSPERMS));
  return folder;
}

static int publish(const char *saved_result) {
  // The program's own output is over, so ours can be written in blocks.
  static char buffer[BUFSIZ];
  setvbuf(stderr, buffer, _IOFBF, sizeof buffer);
  return publish_finish(stderr, saved_result);
}

// A rank that leaves the report to another exits 0, since any other status would end the job.
static int publish_with_other_ranks(const char *folder) {
  bool good = !path_is_folder(folder) || publish_save(path_join(folder, RUN_RESULT_NAME));
  const struct run *run = publication.pipeline.result.runs.items;
  // The launcher is about to kill the ranks that still run, so they cannot clean up.
  bool ends_job = !string_is(run->ending, ENDING_EXIT);
  SCOPED job_member_list members = job_gather(folder, run);
  pipeline_clear(&publication.pipeline);
  LIST_EACH (member, members) {
    good = pipeline_read(&publication.pipeline, member->run_folder) && good;
    if (!options.out && (ends_job || !member->running))
      path_remove_tree(member->run_folder);
  }
  publication.is_one_node = (long)members.count >= launcher_rank().ranks_on_node;
  int status = members.count ? publish(NULL) : 0;
  job_leave();
  return good || status ? status : STATUS_USAGE;
}

static void check_usage(void) {
  if (!options.operands.count)
    message_exit_usage("name a program to run: archer run [options] -- PROGRAM [ARGS...]");
  if ((options.runs || options.budget) && !options.deep)
    message_exit_usage("%s bounds a deep check; add --deep", options.runs ? "--runs" : "--budget");
  if (options.no_restore && !options.deep)
    message_exit_usage("--no-restore is for the later runs of a deep check; add --deep");
  if (options.deep && job_rank() >= 0 &&
      program_needs(options.operands.items[0], STRING_ARRAY("libmpi")))
    message_exit_usage("a rank cannot start MPI twice; write `archer run --deep -- mpirun ...`");
}

int run_main(void) {
  check_usage();
  // Output files may be meant for the folder of --out. If it cannot be made, that is said later.
  if (options.out)
    path_make_folders(options.out);
  publish_prepare();
  if (!adopt_own_suppressions(options.operands.items[0]))
    return STATUS_USAGE;
  struct launch launch = {.command = options.operands,
                          .folder = make_run_folder(options.operands.items[0]),
                          .threads = options.threads,
                          .timeout = options.timeout,
                          .profile = options.profile,
                          .sample = options.sample,
                          .suppressions = &publication.suppressions};
  if (!launch.folder)
    return STATUS_USAGE;
  bool is_in_job =
      !options.deep &&
      job_join(WORDS(options.out, options.json, options.sarif, options.html), launch.folder);
  publication.is_one_node = true;
  if (options.deep)
    deep_run(launch, &publication.pipeline);
  else
    pipeline_run(&publication.pipeline, launch);
  if (is_in_job)
    return publish_with_other_ranks(launch.folder);
  if (options.out)
    return publish(path_join(launch.folder, RUN_RESULT_NAME));
  path_remove_tree(launch.folder);
  return publish(NULL);
}
