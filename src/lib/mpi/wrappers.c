// The program's imports of MPI are bound to wrappers. Fortran's bindings end in calls of C, whose
// arguments are easier to understand, so those imports are bound too: the outer wrapper knows the
// program's line, and the inner one what the call does.
#include "check/check.h"
#include "mpi/decode.h"

static int option_mpi_buffers = 1; // MPI may be called before the options are read.
OPTION(mpi_buffers, 1, "check what MPI does to buffers, requests and communicators");

enum { MOST_IMPORTS = 1024 };

// Written under the loader's lock.
static struct import {
  mpi_function *real;
  const void *in_mpi; // Past any tool that wraps the routine.
  struct routine routine;
  atomic_bool has_lingered, went_unchecked; // Written by any thread.
} imports[MOST_IMPORTS];
static unsigned import_count;
static atomic_ulong checked_calls; // Written by any thread.

static _Thread_local struct {
  unsigned import; // These two go from a wrapper to `forward`.
  const void *site;
  const struct call *outer; // The call from Fortran whose call of C is still to come.
} __archer_mpi_caller __attribute__((tls_model("initial-exec")));

static void on_modules_changed(unsigned long long loaded);
__attribute__((weak, visibility("default"))) int __kmpc_global_thread_num(void *location);

// The runtime starts the library at its first call. That is put off for as long as it can be, since
// a program may set the runtime's variables after MPI_Init.
static void start_openmp(const struct call *call) {
  static atomic_bool has_started;
  enum action action = call->routine->action;
  bool is_due = action == ACTION_FINALIZE || action == ACTION_UNTIL_FLUSH || argument(call, "q");
  if (is_due && __kmpc_global_thread_num && !status.finalized &&
      !atomic_exchange(&has_started, true))
    __kmpc_global_thread_num(NULL);
}

static void call_from_program(struct import *import, struct call *call) {
  const struct routine *routine = &import->routine;
  bool transfers = routine->action >= ACTION_TRANSFER;
  start_openmp(call);
  hide(HIDE_ALL);
  enum level level = library_level();
  call->has_threads = level >= LEVEL_SERIALIZED;
  if (!routine->is_for_any_thread)
    thread_level_enter(&call->place, level, call->has_threads || library_is_main_thread(),
                       &import->has_lingered);
  // A library that was loaded since the last region may be the one to wait for this call's request.
  // A member of a team must not wait for the loader, which its primary thread may be inside of.
  const struct member *member = __archer_this_thread ? thread_member(__archer_this_thread) : NULL;
  if (transfers && (!member || member->team->kind == TEAM_ROOT))
    on_modules_changed(modules_loaded());
  hide(OUTSIDE_MPI);

  bool is_checked = mpi.abi.is_known && option_mpi_buffers && !status.stopped;
  __archer_mpi_caller.outer = is_checked && routine->is_fortran ? call : NULL;
  if (is_checked && !routine->is_fortran)
    call_and_check(call);
  else
    call_hidden(call, is_checked ? HIDE_ALL : HIDE_NOTHING);
  thread_level_leave();
  bool is_decoded = is_checked && !__archer_mpi_caller.outer;
  checked_calls += transfers && is_decoded;
  bool is_missed = routine->action == ACTION_UNKNOWN || (transfers && !is_decoded);
  if (is_missed && option_mpi_buffers && !atomic_exchange(&import->went_unchecked, true))
    record_save();
}

__attribute__((noinline)) static long forward(PARAMETERS) {
  struct import *import = &imports[__archer_mpi_caller.import];
  long values[MOST_PARAMETERS] = {a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p};
  struct mpi_call place = {import->routine.name, __archer_mpi_caller.site, import->in_mpi};
  struct call call = {place, &import->routine, import->real, .values = values};
  enum hiding before = hide(OUTSIDE_MPI);
  const struct call *outer = __archer_mpi_caller.outer;
  if (before == OUTSIDE_MPI) {
    call_from_program(import, &call);
  } else if (outer && !call.routine->is_fortran && strcmp(outer->place.name, place.name) == 0) {
    __archer_mpi_caller.outer = NULL;
    call.place.site = outer->place.site;
    call.in_fortran = outer->values;
    call.has_threads = outer->has_threads;
    call_and_check(&call);
  } else { // MPI may call itself, a tool, or back into the program.
    call_hidden(&call, before);
  }
  hide(before);
  return call.result;
}

// A wrapper's number is in octal.
// clang-format off
#define EIGHT(each, n) each(n##0) each(n##1) each(n##2) each(n##3) each(n##4) each(n##5) each(n##6) each(n##7)
#define SIXTY_FOUR(each, n) EIGHT(each, n##0) EIGHT(each, n##1) EIGHT(each, n##2) EIGHT(each, n##3) \
  EIGHT(each, n##4) EIGHT(each, n##5) EIGHT(each, n##6) EIGHT(each, n##7)
#define HALF(each, n) SIXTY_FOUR(each, n##0) SIXTY_FOUR(each, n##1) SIXTY_FOUR(each, n##2) SIXTY_FOUR(each, n##3) \
  SIXTY_FOUR(each, n##4) SIXTY_FOUR(each, n##5) SIXTY_FOUR(each, n##6) SIXTY_FOUR(each, n##7)
#define EACH_WRAPPER(each) HALF(each, 00) HALF(each, 01)
// clang-format on
#define DEFINE(number)                                                                             \
  static long wrapper_##number(PARAMETERS) {                                                       \
    __archer_mpi_caller.import = (number);                                                         \
    __archer_mpi_caller.site = __builtin_return_address(0);                                        \
    return forward(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);                                \
  }
#define LIST(number) wrapper_##number,

EACH_WRAPPER(DEFINE)
static mpi_function *const wrappers[MOST_IMPORTS] = {EACH_WRAPPER(LIST)};

// `binding` says whether the module is one of MPI's bindings for Fortran.
static void *wrapper_for(const char *symbol, void *binding) {
  bool is_in_binding = *(bool *)binding;
  struct routine routine;
  if (!routine_describe(symbol, &routine))
    return NULL;
  bool is_decoded = !routine.is_fortran && (*routine.parameters || routine.action > ACTION_PLAIN);
  if (is_in_binding && !is_decoded)
    return NULL;
  mpi.has_sessions |= !is_in_binding && strcmp(routine.name, "MPI_Session_init") == 0;
  char profiling_name[sizeof routine.name + sizeof "p_f08ts_large_"];
  const char *name = symbol + ((*symbol | ' ') == 'p');
  snprintf(profiling_name, sizeof profiling_name, "%c%s", *name == 'M' ? 'P' : 'p', name);
  const char *in_mpi = definition_of(profiling_name);
  // Other libraries have names that begin with mpi_ too, but no profiling interface.
  bool is_mpis = in_mpi || strstr(symbol, "_f08");
  mpi_function *real = is_mpis ? (mpi_function *)(uintptr_t)definition_of(symbol) : NULL;
  if (!real)
    return NULL;
  struct import *import = imports;
  while (import < imports + import_count &&
         (import->real != real || strcmp(import->routine.name, routine.name) != 0))
    import++;
  if (import == imports + MOST_IMPORTS) { // A wait might go unseen.
    mpi.abi.is_known = false;
    status_limit(LIMIT_IMPORTS);
    return NULL;
  }
  if (import == imports + import_count)
    imports[import_count++] =
        (struct import){.real = real, .in_mpi = in_mpi ? in_mpi + 1 : NULL, .routine = routine};
  return (void *)(uintptr_t)wrappers[import - imports];
}

static void wrap_module(MAYBE_UNUSED(const struct dl_phdr_info *module, void *unused)) {
  bool is_library = !module_holds(module, (const void *)getauxval(AT_PHDR));
  bool is_in_binding =
      is_library && (imports_mention(module, "pmpi_send") || imports_mention(module, "pmpir_send"));
  bool is_mpis_own = module_holds(module, (const void *)(uintptr_t)mpi.Initialized) ||
                     imports_mention(module, "mca_");
  if (!is_library || is_in_binding || !is_mpis_own)
    imports_rebind(module, true, wrapper_for, &is_in_binding);
}

ON(modules_changed, unsigned long long loaded) {
  static _Atomic unsigned long long wrapped;
  if (loaded == wrapped)
    return;
  if (!library_find() || modules_visit(loaded, wrap_module, NULL))
    wrapped = loaded;
  dlerror();
}

// A library that is preloaded or linked sees MPI from the start, even if OpenMP never starts.
__attribute__((constructor)) static void wrap_early(void) {
  bool has_mpi = dlsym(RTLD_DEFAULT, "PMPI_Initialized");
  dlerror();
  if (!has_mpi || tsan_presence() != TSAN_USABLE)
    return;
  int saved_errno = tsan_unseen_begin();
  on_modules_changed(modules_loaded());
  tsan_unseen_end(saved_errno);
}

static void write_record(FILE *file) {
  if (checked_calls && option_mpi_buffers)
    fprintf(file, "count mpi-calls %lu\n", (unsigned long)checked_calls);
  for (const struct import *import = imports; import < imports + import_count; import++)
    if (import->went_unchecked)
      fprintf(file, "limit-id %s\nlimit what %s does to buffers and requests is not checked\n",
              limit_row(LIMIT_MPI_ROUTINE)->id, import->routine.name);
}

RECORD_WRITER(write_record);
