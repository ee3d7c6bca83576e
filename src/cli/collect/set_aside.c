// The sanitizer sees only the libc calls of a library that is not instrumented, and not the atomics
// and spin locks that order them. Its own suppressions would hide the races on the caller's buffers
// too, so the reports are sorted here instead.
#include "collect/collect.h"

// docs/reference/libraries.md has the same table.
static const struct library {
  const char *name;
  const char *const *modules; // How their file names start.
  // Under MPI_THREAD_MULTIPLE, a thread inside it fills and reads other threads' buffers.
  bool serves_other_threads;
} libraries[] = {
    {"OpenBLAS", STRING_ARRAY("libopenblas", "libscipy_openblas", "libblas.so", "liblapack.so"),
     false},
    {"libgfortran", STRING_ARRAY("libgfortran"), false},
    {"MPICH", STRING_ARRAY(MPICH_MODULES), false},
    {"Open MPI", STRING_ARRAY("libmpi.so", "libmpi_", "libopen-", "libmca_", "mca_"), true},
    {"MPI transport",
     STRING_ARRAY("libucp.", "libucs.", "libuct", "libucm.", "libfabric.", "libpmix.", "libevent",
                  "libhwloc."),
     true},
    {"Python", STRING_ARRAY("python3", "libpython3"), false},
};

static const struct library *library_in(const char *module) {
  ARRAY_EACH (library, libraries)
    if (string_starts_any(path_name(module), library->modules))
      return library;
  return NULL;
}

// The library that made the libc call on top of this stack. Code that accesses memory directly is
// instrumented, whatever its name.
static const struct library *library_acting(const struct site *site) {
  // In clang's executables, a less common interceptor looks like a function without lines.
  size_t caller = site->via ? 0 : 1;
  if (site->stack.count <= caller ||
      (caller &&
       (site->stack.items[0].file || string_has(path_name(site->stack.items[0].module), ".so"))))
    return NULL;
  return library_in(site->stack.items[caller].module);
}

static bool is_programs_memory(const struct finding *report) {
  const struct variable *variable = &report->variable;
  if (string_is(variable->storage, "global"))
    return !library_in(variable->module);
  if (variable->allocation.stack.count)
    return !library_acting(&variable->allocation);
  // A library keeps the mutex that a caller waits on in that caller's stack.
  return !LIST_FIND(access, report->accesses, string_after(access->site.via, "pthread_")) &&
         string_is_any(variable->storage, STRING_ARRAY("stack", "thread-local"));
}

// Whether it is a race with a stack, and each of its stacks has such a frame on top.
static bool races_within(const struct finding *report, bool (*is_within)(const struct frame *)) {
  return finding_is_race(report) && LIST_FIND(access, report->accesses, access->site.stack.items) &&
         !LIST_FIND(access, report->accesses,
                    access->site.stack.items && !is_within(access->site.stack.items));
}

// Each locale's ctype facet fills a cache on first use, with no lock and always the same values.
static bool is_ctype_cache(const struct frame *frame) {
  return string_after(frame->function, "std::ctype<char>::");
}

// Its selectors are what reads and writes the caller's elements.
static bool is_parallel_mode(const struct frame *frame) {
  return frame->system && string_has(frame->file, "/parallel/") &&
         !string_has(frame->file, "_selectors.h");
}

// libstdc++'s parallel mode shares counters and team sizes of its own through plain variables.
static bool is_within_parallel_mode(const struct finding *report) {
  const struct frame *allocator = report->variable.allocation.stack.items;
  return races_within(report, is_parallel_mode) && (string_is(report->variable.storage, "stack") ||
                                                    (allocator && is_parallel_mode(allocator)));
}

static bool is_inside(const struct access *access, const char *outlined) {
  return LIST_FIND(frame, access->site.stack, string_after(frame->symbol, outlined));
}

// With `initializer(omp_priv = omp_orig)`, clang lets one thread combine into the original while
// another still copies it. gcc puts a barrier there, and the program cannot.
static bool is_on_reductions_original(const struct finding *report) {
  bool is_copied = false, is_combined = false;
  LIST_EACH (access, report->accesses) {
    bool reads = string_is(access->action, "read");
    is_copied = is_copied || (reads && is_inside(access, ".omp_initializer."));
    is_combined = is_combined || (!reads && is_inside(access, ".omp_combiner."));
  }
  return is_copied && is_combined;
}

const char *set_aside_library_of(const struct finding *report, bool mpi_is_serial) {
  if (races_within(report, is_ctype_cache) || is_within_parallel_mode(report))
    return "libstdc++";
  if (is_on_reductions_original(report))
    return "clang's reductions";
  const struct library *library = NULL;
  bool only_libraries = true;
  LIST_EACH (access, report->accesses) {
    const struct library *acting = library_acting(&access->site);
    // With no caller in the program, it is a thread that the library started and waits for unseen.
    if (acting && (library_in(access->site.outermost_module) == acting ||
                   (acting->serves_other_threads && !mpi_is_serial)))
      return acting->name;
    only_libraries = only_libraries && (acting || !access->site.stack.count);
    library = library ? library : acting;
  }
  return library && only_libraries && !is_programs_memory(report) ? library->name : NULL;
}
