// The environment of a checked run: the user's own, with what checking needs.
#include "launch/launch.h"

#include <sched.h>

// The user's TSAN_OPTIONS may change these.
static const char default_options[] =
    // The wait at exit is for threads still at work, and OpenMP's are not.
    "atexit_sleep_ms=0 "
    // With exitcode=0, a test driver would otherwise see a crash as a success.
    "abort_on_error=1 handle_abort=1 handle_sigill=1 "
    // Older runtimes search all earlier racy addresses at each new one.
    "suppress_equal_addresses=0 "
    "die_after_fork=0 allow_addr2line=1";

// The verdict depends on these.
static const char fixed_options[] = "exitcode=0 report_bugs=1 verbosity=0 color=never "
                                    "log_exe_name=0 symbolize_vs_style=0 "
                                    "stack_trace_format='" FRAME_FORMAT "'";

static void append(const char *name, const char *separator, const char *entry) {
  setenv(name, string_join(getenv(name), separator, entry), true);
}

static void prepend(const char *name, const char *entry) {
  setenv(name, string_join(entry, ":", getenv(name)), true);
}

static long default_team_size(void) {
  cpu_set_t cores;
  bool known = sched_getaffinity(0, sizeof cores, &cores) == 0;
  return known && CPU_COUNT(&cores) > 2 ? CPU_COUNT(&cores) : 2;
}

long environment_team_size(void) {
  const char *chosen = getenv("OMP_NUM_THREADS");
  long threads = chosen ? strtol(chosen, NULL, 10) : 0;
  return threads > 0 ? threads : default_team_size();
}

static void choose_threads(long threads, const char *name) {
  const char *chosen = getenv("OMP_NUM_THREADS");
  if (!threads && chosen && chosen[strspn(chosen, " \t")])
    return;
  // Each of a launcher's ranks gets a part of the cores, often one.
  enum { LARGEST_TEAM_OF_RANK = 4 };
  long usual = default_team_size();
  if (usual > LARGEST_TEAM_OF_RANK && program_is_launcher(name))
    usual = LARGEST_TEAM_OF_RANK;
  // Set even on a large machine: a launcher below us may bind each process to one core.
  setenv("OMP_NUM_THREADS", string_format("%ld", threads ? threads : usual), true);
}

// libomp gives a league one team, whose races with other teams then cannot show. It would also keep
// all teams together to one thread per core.
static void choose_teams(void) {
  if (getenv("OMP_NUM_TEAMS"))
    return;
  setenv("OMP_NUM_TEAMS", "2", false);
  long cores = default_team_size();
  setenv("KMP_TEAMS_THREAD_LIMIT", string_format("%ld", 2 * cores), false);
  if (cores < 4)
    setenv("OMP_TEAMS_THREAD_LIMIT", string_format("%ld", cores), false);
}

// Any process below a driver may be linked to libgomp. A program with its own libomp keeps it.
static void preload_libomp(const char *name) {
  const char *runtime = program_openmp_runtime(name);
  if ((runtime && !string_after(runtime, "libgomp")) || string_has(getenv("LD_PRELOAD"), "libomp"))
    return;
  const char *libomp = locate_libomp();
  // LD_PRELOAD has no way to quote its separators.
  if (libomp)
    append("LD_PRELOAD", ":", strpbrk(libomp, " :") ? path_name(libomp) : libomp);
}

static void choose_symbolizer(const char *folder, struct text *options) {
  const char *symbolizer = locate_symbolizer();
  const char *link = path_join(folder, SYMBOLIZER_NAME);
  if (!symbolizer || getenv("TSAN_SYMBOLIZER_PATH"))
    return;
  setenv(SYMBOLIZER_VARIABLE, symbolizer, true);
  tsan_options_add(options, "external_symbolizer_path",
                   symlink(locate_self(), link) == 0 ? link : symbolizer);
}

static const char *set_sanitizer_options(const struct launch *launch, const char *log_folder) {
  struct text options = {0};
  text_add(&options, default_options);
  choose_symbolizer(launch->folder, &options);
  text_add_item(&options, " ", string_join(getenv("TSAN_OPTIONS"), " ", fixed_options));
  bool good = tsan_options_add(&options, "log_path", path_join(log_folder, EARLY_LOG_PREFIX));
  // The sanitizer dies of a missing file, and another node may not see our folder.
  if (good && launch->suppressions &&
      (launch->suppressions->rules.count || tsan_options_get("suppressions"))) {
    const char *path = path_join(launch->folder, "suppressions");
    good = suppressions_write(launch->suppressions, path) &&
           tsan_options_add(&options, "suppressions", path);
  }
  setenv("TSAN_OPTIONS", text_finish(&options), true);
  return good ? NULL
              : string_format("the sanitizer cannot use the folder %s, which must be writable and "
                              "not have both kinds of quote in its path",
                              launch->folder);
}

static const char *load_library(const char *folder) {
  const char *library = locate_library();
  if (!library)
    return string_format("libarcher.so is neither beside %s nor in %s from there; reinstall archer",
                         locate_self(), ARCHER_BIN_TO_LIB);
  // OMP_TOOL_LIBRARIES is split at colons, and LD_PRELOAD at spaces too.
  const char *link = path_join(folder, "libarcher.so");
  if (strpbrk(library, " :") && symlink(library, link) == 0)
    library = link;
  prepend("OMP_TOOL_LIBRARIES", library);
  // Before OpenMP starts, the library mends some of the sanitizer's ways and checks MPI's calls. And
  // below a launcher or script, a rank must show that it ran even if it never uses OpenMP.
  if (!strpbrk(library, " :"))
    append("LD_PRELOAD", ":", library);
  setenv("ARCHER_RECORD_DIR", folder, true);
  return NULL;
}

const char *environment_prepare(const struct launch *launch, const char *log_folder) {
  const char *name = launch->command.items[0];
  LIST_EACH (setting, launch->environment)
    putenv((char *)*setting);
  // The library takes the last setting of a name, so the user's others stay.
  if (launch->profile)
    append("ARCHER_OPTIONS", " ", "profile=1");
  if (launch->sample)
    append("ARCHER_OPTIONS", " ", "sample=1");
  // UCX, under most MPIs, and Open MPI patch mmap and its kin in a way that crashes the sanitizer.
  setenv("UCX_MEM_EVENTS", "no", false);
  setenv("OMPI_MCA_memory", "^patcher", false);
  // UCX would also catch the fatal signals, so that a crash left no stack in the log.
  setenv("UCX_ERROR_SIGNALS", "", false);
  // PMIx otherwise maps its data at the launcher's address, which the sanitizer has taken.
  setenv("PMIX_MCA_gds", "hash", false);
  choose_threads(launch->threads, name);
  choose_teams();
  preload_libomp(name);
  // A Python below an instrumented program is only its helper. PYTHONPATH cannot hold a colon.
  if (!program_is_instrumented(name) && !strchr(launch->folder, ':')) {
    const char *hook = python_install_hook(launch->folder);
    if (!hook)
      return string_format("cannot write in %s: %m", launch->folder);
    prepend("PYTHONPATH", hook);
  }
  const char *error = load_library(launch->folder);
  return error ? error : set_sanitizer_options(launch, log_folder);
}
