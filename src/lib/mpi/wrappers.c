// The program's imports of MPI, in C and Fortran, are bound to wrappers that check the thread level.
#include "check/check.h"
#include "mpi/decode.h"

// MPI's routines take integers and pointers alone, and at most so many, with Fortran's additions.
#define PARAMETERS                                                                                 \
  long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l,  \
      long m, long n, long o, long p
typedef long mpi_function(PARAMETERS);

enum { MOST_IMPORTS = 1024 };

// Written under the loader's lock.
static struct import {
  mpi_function *real;
  struct routine routine;
  bool opens_session;
  atomic_bool has_lingered; // Written by any thread.
} imports[MOST_IMPORTS];
static unsigned import_count;

static _Thread_local struct {
  unsigned import; // These two go from a wrapper to `forward`.
  const void *site;
  bool is_inside; // MPI may call a tool, or back into the program.
} __archer_mpi_caller __attribute__((tls_model("initial-exec")));

static void check_thread_level(struct import *import) {
  struct mpi_call call = {import->routine.name, __archer_mpi_caller.site};
  enum level level = import->routine.is_for_any_thread ? LEVEL_UNKNOWN : library_level();
  if (level == LEVEL_SINGLE || level == LEVEL_FUNNELED)
    thread_level_check_funneled(&call, level, library_is_main_thread());
  else if (level == LEVEL_SERIALIZED)
    thread_level_enter_serialized(&call, &import->has_lingered);
}

__attribute__((noinline)) static long forward(PARAMETERS) {
  struct import *import = &imports[__archer_mpi_caller.import];
  if (__archer_mpi_caller.is_inside)
    return import->real(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
  __archer_mpi_caller.is_inside = true;
  check_thread_level(import);
  long result = import->real(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);
  if (import->opens_session && (int)result == 0)
    library_add_session((const void *)c);
  thread_level_leave();
  __archer_mpi_caller.is_inside = false;
  return result;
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

static void *wrapper_for(MAYBE_UNUSED(const char *symbol, void *unused)) {
  struct routine routine;
  if (!routine_describe(symbol, &routine))
    return NULL;
  bool opens_session = strcmp(routine.name, "MPI_Session_init") == 0;
  if (opens_session)
    library_expect_sessions();
  char profiling_name[sizeof routine.name + sizeof "p_f08ts_large_"];
  const char *name = symbol + ((*symbol | ' ') == 'p');
  snprintf(profiling_name, sizeof profiling_name, "%c%s", *name == 'M' ? 'P' : 'p', name);
  // Other libraries have names that begin with mpi_ too, but no profiling interface.
  bool is_mpis = definition_of(profiling_name) || strstr(symbol, "_f08");
  mpi_function *real = is_mpis ? (mpi_function *)(uintptr_t)definition_of(symbol) : NULL;
  if (!real)
    return NULL;
  struct import *import = imports;
  while (import < imports + import_count &&
         (import->real != real || strcmp(import->routine.name, routine.name) != 0))
    import++;
  if (import == imports + MOST_IMPORTS)
    return NULL;
  if (import == imports + import_count)
    imports[import_count++] =
        (struct import){real, routine, opens_session && !routine.is_fortran, false};
  return (void *)(uintptr_t)wrappers[import - imports];
}

static void wrap_module(MAYBE_UNUSED(const struct dl_phdr_info *module, void *unused)) {
  bool is_library = !module_holds(module, (const void *)getauxval(AT_PHDR));
  bool is_mpis_own = module_holds(module, library_find()) || imports_mention(module, "mca_") ||
                     imports_mention(module, "pmpi_send") || imports_mention(module, "pmpir_send");
  if (!is_library || !is_mpis_own)
    imports_rebind(module, true, wrapper_for, NULL);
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
