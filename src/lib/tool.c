// The library's life: start, initialize, finalize and unload.
#include "finding.h"
#include "ompt/runtime.h"

#include <sys/resource.h>

static void on_exhaustion(void) {
  status_stop(STOP_OUT_OF_MEMORY);
}

static int initialize(MAYBE_UNUSED(ompt_function_lookup_t lookup, int device, ompt_data_t *data)) {
  if (status.stopped)
    return 0;
  int saved_errno = tsan_unseen_begin();
  pages_on_exhaustion = on_exhaustion;
  libc_start();
  hooks_find_runtime((const void *)(uintptr_t)lookup);
  features_start();
  if (!threads_start()) {
    status_stop(STOP_OUT_OF_MEMORY);
  } else if (!runtime_attach(lookup)) {
    status_stop(STOP_MISSING_CALLBACK);
  } else {
    hooks_start();
    runtime_hook_new_modules();
  }
  tsan_unseen_end(saved_errno);
  return !status.stopped;
}

static void check_for_leaks(void) {
  long leaked = status.stopped ? -1 : threads_leaked_records();
  if (leaked > 0) {
    log_line("ERROR: report_data_leak: %ld records were never given back", leaked);
    fflush(NULL);
    _exit(FINDING_STATUS);
  }
  if (options.verbose)
    log_line("report_data_leak: %s",
             leaked ? "not checked, as tasks are still running" : "no leak");
}

// Comes at exit or at a hard pause, and not at all after exit inside a region.
static void finalize(MAYBE_UNUSED(ompt_data_t *data)) {
  status.finalized = true;
  if (options.report_data_leak)
    check_for_leaks();
}

__attribute__((destructor)) static void unload(void) {
  thread_prepare_exit();
  bool has_run = threads_newest() != NULL;
  if (has_run)
    EMIT(process_exit, );
  record_finish();
  struct rusage usage;
  if (has_run && options.print_max_rss && getrusage(RUSAGE_SELF, &usage) == 0)
    log_plain("MAX RSS[KBytes] during execution: %ld", usage.ru_maxrss);
}

// Scripts match these lines, so they are worded as in LLVM's Archer.
static void announce(enum tsan_presence tsan) {
  if (!options.enable)
    log_plain("Archer disabled, stopping operation");
  else if (tsan == TSAN_USABLE)
    log_plain("Archer detected OpenMP application with TSan, supplying OpenMP synchronization "
              "semantics");
  else
    log_plain("Archer detected OpenMP application without TSan; stopping operation");
}

static void start(enum tsan_presence tsan) {
  options_parse(getenv("ARCHER_OPTIONS"));
  if (options.help)
    options_print_help();
  if (options.verbose)
    announce(tsan);
  if (tsan != TSAN_USABLE)
    status_stop(tsan == TSAN_ABSENT ? STOP_NO_TSAN : STOP_NO_ANNOTATIONS);
  else if (!options.enable)
    status_stop(STOP_DISABLED);
  record_start();
}

__attribute__((visibility("default"))) ompt_start_tool_result_t *
ompt_start_tool(MAYBE_UNUSED(unsigned omp_version, const char *runtime_version)) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  static bool started; // the runtime asks again by each route that leads here
  enum tsan_presence tsan = tsan_presence();
  if (!started) {
    int saved_errno = tsan_unseen_begin();
    start(tsan);
    tsan_unseen_end(saved_errno);
  }
  started = true;
  // NULL lets the runtime look for another tool. With enable=0 it would find LLVM's Archer.
  return tsan == TSAN_USABLE ? &tool : NULL;
}
