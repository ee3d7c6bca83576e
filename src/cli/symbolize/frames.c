// Tells whose code a frame is, and gives it a readable name.
#include "symbolize/symbolize.h"

static bool is_openmp_runtime(const struct frame *frame) {
  return string_starts_any(path_name(frame->module),
                           STRING_ARRAY("libomp.", "libomp-", "libomp5.", "libiomp5", "libgomp.",
                                        "libgomp-", "libomptarget.")) ||
         string_starts_any(frame->function,
                           STRING_ARRAY("__kmp", "GOMP_", "__wrap_GOMP_", "__archer_"));
}

static bool is_sanitizer(const struct frame *frame) {
  static const char *const prefixes[] = {"__tsan",         "__wrap___tsan",   "__sanitizer",
                                         "__interceptor_", "___interceptor_", NULL};
  // clang links its interceptors into the executable, where only the name gives them away.
  static const char *const intercepted[] = {
      "abort",    "aligned_alloc", "bcmp",     "calloc",         "close",  "fprintf", "fread",
      "free",     "fwrite",        "malloc",   "memcmp",         "memcpy", "memmove", "memset",
      "open",     "printf",        "qsort",    "posix_memalign", "raise",  "read",    "realloc",
      "snprintf", "sprintf",       "strcat",   "strcmp",         "strcpy", "strdup",  "strlen",
      "strncpy",  "vsnprintf",     "vsprintf", "write",          NULL};
  return string_starts_any(path_name(frame->module), STRING_ARRAY("libtsan.", "libclang_rt.")) ||
         string_has_any(frame->file, STRING_ARRAY("/libsanitizer/", "compiler-rt/lib/")) ||
         string_starts_any(frame->function, prefixes) ||
         (!frame->file &&
          (string_is_any(frame->function, intercepted) ||
           string_starts_any(frame->function,
                             STRING_ARRAY("operator new", "operator delete", "pthread_"))));
}

static bool is_standard_library(const struct frame *frame) {
  return string_has_any(frame->file, STRING_ARRAY("/usr/include/", "/include/c++/", "/lib/clang/",
                                                  "/lib/gcc/")) ||
         string_starts_any(path_name(frame->module), STRING_ARRAY("libm.so", "libstdc++.so",
                                                                  "libc++.so", "libgfortran.so")) ||
         // flang's runtime is linked statically.
         string_starts_any(frame->function, STRING_ARRAY("_FortranA", "Fortran::"));
}

static bool is_plumbing(const struct frame *frame) {
  static const char *const modules[] = {"libarcher.", "libc.so", "libpthread.so", "ld-linux", NULL};
  // Fortran compilers write a `main` that calls the main program.
  return string_starts_any(path_name(frame->module), modules) ||
         string_is(frame->function, "_start") ||
         (string_is(frame->function, "main") && fortran_is_source(frame->file));
}

static const char *name_of_intercepted(const char *function) {
  static const char *const prefixes[] = {"__tsan_", "__interceptor_", "___interceptor_"};
  ARRAY_EACH (prefix, prefixes)
    if (string_after(function, *prefix))
      return string_keep(function + strlen(*prefix));
  return string_after(function, "__") ? NULL : function;
}

// clang: f.omp_outlined_debug__.1, f(int) (.omp_outlined), .omp_task_entry., and for `target`
// __omp_offloading_DEVICE_FILE_f_l12. gcc: f._omp_fn.0, f(int) [clone ._omp_fn.0]. flang: f..omp_par
static void rename_function(struct frame *frame) {
  static const char *const marks[] = {" (.omp", " [clone .omp", " [clone ._omp_", "._omp_",
                                      "..omp_", ".omp_",        ".omp.",          ".red_"};
  const char *name = frame->function, *mark = NULL;
  if (string_after(name, "__omp_offloading_")) {
    frame->symbol = name;
    frame->function = string_keep("[OpenMP target region]");
    return;
  }
  for (size_t i = 0; name && strchr(name, '.') && !mark && i < COUNT_OF(marks); i++)
    mark = strstr(name, marks[i]);
  if (!mark) {
    frame->function = fortran_procedure_name(name, frame->file);
    return;
  }
  bool reduces = string_has_any(mark, STRING_ARRAY("reduction", "combiner", ".red_"));
  const char *role = string_has(mark, "task") ? "task" : reduces ? "reduction" : "region";
  frame->symbol = name;
  const char *parent =
      fortran_procedure_name(string_slice(name, (size_t)(mark - name)), frame->file);
  frame->function = string_format("%s%s[OpenMP %s]", parent, *parent ? " " : "", role);
}

// gcc's sanitizer leaves `../src/a.c` relative to the folder that it was compiled in.
static void find_file(struct frame *frame) {
  bool is_relative = frame->file && *frame->file != '/' && frame->module;
  const struct binary *binary = is_relative ? binary_open(frame->module) : NULL;
  Dwarf_Die unit;
  if (binary && binary_find_unit(binary, frame->offset, &unit) &&
      path_is_file(binary_source_path(&unit, frame->file)))
    frame->file = binary_source_path(&unit, frame->file);
  moved_source_find(frame);
}

struct stack_line frame_classify(struct frame frame) {
  if (is_sanitizer(&frame)) {
    frame.function = name_of_intercepted(frame.function);
    return (struct stack_line){CODE_OF_SANITIZER, frame};
  }
  if (is_openmp_runtime(&frame))
    return (struct stack_line){CODE_OF_OPENMP, frame};
  rename_function(&frame);
  frame.system = is_standard_library(&frame);
  if (is_plumbing(&frame))
    return (struct stack_line){CODE_OF_PLUMBING, frame};
  find_file(&frame);
  return (struct stack_line){CODE_OF_USER, frame};
}

void frame_add_to_site(struct site *site, const struct stack_line *line) {
  if (line->owner == CODE_OF_SANITIZER && !site->stack.count)
    site->via = line->frame.function;
  // A frame that says nothing at all must not be taken for the caller of the one before it.
  bool is_blank = !line->frame.function && !line->frame.file && !line->frame.module;
  if (line->owner != CODE_OF_USER || is_blank)
    return;
  // A task's body has no name of its own; only its entry point says that it is one.
  struct frame *callee = site->stack.count ? &site->stack.items[site->stack.count - 1] : NULL;
  if (callee && callee->symbol && string_has(line->frame.symbol, "task_entry"))
    callee->function = line->frame.function;
  *LIST_ADD(site->stack) = line->frame;
}
