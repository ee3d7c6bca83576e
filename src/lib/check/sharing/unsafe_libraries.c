// Libraries that document themselves as unsafe for threads. They are not instrumented, so each call
// from checked code writes a word that stands for the library's state, and two calls that nothing
// orders race on that. The archer command knows the word by its name.
#include "check/check.h"
#include "memory/access.h"

#include <fnmatch.h>

#ifdef __x86_64__

OPTION(unsafe_libraries, 1, "report unordered calls into FFTW's planner, netCDF, HDF5 and CFITSIO");

#define FFTW_PLANNER "_@(plan_*|destroy_plan|cleanup|*_wisdom)*"

static const struct library {
  const char *functions; // Patterns, as in the shell.
  const char *file;  // Part of the path of the module that defines them; MKL has FFTW's names too.
  const char *guard; // A program that imports this has the library take a lock.
  const char *query; // This tells whether the library was built to be thread-safe.
} libraries[] = {
    // FFTW's manual, "Thread safety". Each precision has its own planner.
    {"?(d)fftw" FFTW_PLANNER, "libfftw3", "fftw_make_planner_thread_safe", NULL},
    {"@(fftwf|sfftw)" FFTW_PLANNER, "libfftw3", "fftwf_make_planner_thread_safe", NULL},
    {"fftwl" FFTW_PLANNER, "libfftw3", "fftwl_make_planner_thread_safe", NULL},
    // netCDF's FAQ, "Are the netCDF libraries thread-safe?".
    {"@(nc|nf|*MOD_nf90|_QMnetcdfPnf90)_!(strerror*|inq_libvers*)", "libnetcdf", NULL, NULL},
    // HDF5's reference manual, H5is_library_threadsafe.
    {"@(H5[A-Z]|__h5?_MOD_h5|_QMh5?Ph5)*", "libhdf5", NULL, "H5is_library_threadsafe"},
    // CFITSIO's reference guide, "Using CFITSIO in Multi-threaded Environments".
    {"ff@(open|dopn|topn|iopn|init|clos|delt)*", "libcfitsio", NULL, "fits_is_reentrant"},
};

enum { LIBRARIES = sizeof libraries / sizeof *libraries, MOST_IMPORTS = 1024, STUB_BYTES = 16 };

__attribute__((visibility("default"))) uint64_t archer_state_of_library[LIBRARIES];

// Written by any thread.
static _Atomic enum { UNASKED, UNSAFE, SAFE } safety[LIBRARIES];

// Written under the loader's lock.
static struct import {
  const char *real;
  size_t library;
} imports[MOST_IMPORTS];
static size_t import_count;

// The one query answers through a pointer, with a result of 0, and the other by its result.
static bool is_built_thread_safe(const struct library *library) {
  int (*query)(uint64_t *answer) = NULL;
  uint64_t answer = 0;
  if (library->query)
    SET_FUNCTION(query, definition_of(library->query));
  return library->query && (!query || query(&answer) || answer);
}

// Returns the function that the program has called.
__attribute__((used)) static const void *enter_library(unsigned number, const void *site) {
  const struct import *import = &imports[number];
  const struct member *member = __archer_this_thread ? thread_member(__archer_this_thread) : NULL;
  // A query would start the library, which serial code may yet want to configure.
  if (!checks_follow_events() || !member || member->team->kind == TEAM_ROOT)
    return import->real;
  if (safety[import->library] == UNASKED) {
    int saved_errno = tsan_unseen_begin();
    safety[import->library] = is_built_thread_safe(&libraries[import->library]) ? SAFE : UNSAFE;
    tsan_unseen_end(saved_errno);
  }
  if (safety[import->library] == UNSAFE) {
    tsan_push_frame(site);
    access_check(&archer_state_of_library[import->library], sizeof(uint64_t), true,
                 import->real + 1);
    tsan_pop_frame(site);
  }
  return import->real;
}

// A stub for each import. The functions take any arguments, so all their registers are kept.
extern const char library_stubs[] __attribute__((visibility("hidden")));
__asm__(".pushsection .text\n.balign 16\nlibrary_stubs:\n"
        ".rept 1024\n  endbr64\n  lea (%rip), %r11\n  jmp 1f\n  .balign 16\n.endr\n1:\n"
        ".irp r,rax,rdi,rsi,rdx,rcx,r8,r9\n  push %\\r\n.endr\n"
        "  sub $128, %rsp\n"
        ".irp n,0,1,2,3,4,5,6,7\n  movups %xmm\\n, 16*\\n(%rsp)\n.endr\n"
        "  lea library_stubs(%rip), %rax\n  sub %rax, %r11\n  shr $4, %r11\n"
        "  mov %r11, %rdi\n  mov 184(%rsp), %rsi\n  call enter_library\n  mov %rax, %r11\n"
        ".irp n,0,1,2,3,4,5,6,7\n  movups 16*\\n(%rsp), %xmm\\n\n.endr\n"
        "  add $128, %rsp\n"
        ".irp r,r9,r8,rcx,rdx,rsi,rdi,rax\n  pop %\\r\n.endr\n"
        "  jmp *%r11\n.popsection");

static void *stub_for(const char *name, MAYBE_UNUSED(void *unused)) {
  size_t library = 0, number = 0;
  while (library < LIBRARIES && fnmatch(libraries[library].functions, name, FNM_EXTMATCH) != 0)
    library++;
  const char *real = library < LIBRARIES ? definition_of(name) : NULL;
  const struct module *module = real ? module_of(real) : NULL;
  if (!module || !strstr(module->path, libraries[library].file))
    return NULL;
  while (number < import_count && imports[number].real != real)
    number++;
  if (number == MOST_IMPORTS)
    return NULL;
  imports[number] = (struct import){real, library};
  import_count += number == import_count;
  return (void *)(library_stubs + number * STUB_BYTES);
}

static void *note_guard(const char *name, MAYBE_UNUSED(void *unused)) {
  for (size_t i = 0; i < LIBRARIES; i++)
    if (libraries[i].guard && text_after(name, libraries[i].guard))
      safety[i] = SAFE;
  return NULL;
}

// Code that is not instrumented may order its calls in ways that TSan cannot see.
static void rebind(const struct dl_phdr_info *module, MAYBE_UNUSED(void *unused)) {
  bool links_one = false;
  for (size_t i = 0; i < LIBRARIES; i++)
    links_one |= imports_mention(module, libraries[i].file);
  if (links_one)
    imports_rebind(module, false, note_guard, NULL);
  if (links_one && imports_mention(module, TSAN_INSTRUMENTATION_SYMBOL))
    imports_rebind(module, false, stub_for, NULL);
}

ON(modules_changed, unsigned long long loaded) {
  modules_visit(loaded, rebind, NULL);
  dlerror();
}

FEATURE_IF(check_start(&option_unsafe_libraries));

#endif
