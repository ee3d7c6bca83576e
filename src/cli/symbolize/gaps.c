#include "symbolize/symbolize.h"

enum { MOST_NAMED = 5 };

enum gap {
  GAP_UNINSTRUMENTED,
  GAP_WIDE_VECTOR,
  GAP_LONG_DOUBLE,
  GAP_FORTIFIED,
  GAP_BUILTIN,
  GAP_STRUCT_VALUE,
  GAPS
};

static const struct {
  enum limit_id limit;
  const char *before, *after; // The names.
} wordings[GAPS] = {
    {LIMIT_UNINSTRUMENTED_CALL, "regions call code that is not instrumented, so not checked: ", ""},
    {LIMIT_HIDDEN_ACCESS, "vectors of more than 16 bytes are not checked in ",
     " (`archer doctor` says how to get the plugin that checks them)"},
    {LIMIT_HIDDEN_ACCESS, "`long double` is not checked in ",
     " (`archer doctor` says how to get the plugin that checks it)"},
    {LIMIT_HIDDEN_ACCESS, "calls of ", " are not checked (build without _FORTIFY_SOURCE)"},
    {LIMIT_HIDDEN_ACCESS, "gcc does not check the intrinsics, assembly or small copies of ", ""},
    {LIMIT_HIDDEN_ACCESS, "gcc does not check the structs that are passed by value to or from ",
     ""},
};

struct search {
  struct binary *binary;
  struct table seen; // Functions and units.
  LIST(const struct symbol *) pending;
  string_list names[GAPS];
};

static bool is_new(struct search *search, const void *object) {
  return table_mark(&search->seen, NUMBER_KEY((uintptr_t)object));
}

// Runtimes may be linked statically. Their names are reserved ones, or libc's.
static bool is_of_runtime(const struct search *search, const char *name) {
  static const char *const runtimes[] = {"_ZSt",           "_ZNSt", "_ZNKSt", "_ZN9__gnu_cxx",
                                         "_ZNK9__gnu_cxx", "_ZNSo", "_ZNSi",  "_ZN7Fortran",
                                         "_ZNK7Fortran",   "_Zn",   "_Zd",    "omp_",
                                         "kmp_",           "GOMP_", "atexit", "pthread_",
                                         "Annotate",       NULL};
  bool is_mangled =
      string_starts_any(name, STRING_ARRAY("_Z", "_QM", "_QP")) || string_has(name, "_MOD_");
  return string_starts_any(name, runtimes) || (*name == '_' && !is_mangled) ||
         LIST_FIND(function, search->binary->functions,
                   string_is(string_after(function->name, "__interceptor_"), name));
}

static bool is_long_double(Dwarf_Die *die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type = *die;
  for (int depth = 0;
       depth < 16 && dwarf_formref_die(dwarf_attr(&type, DW_AT_type, &attribute), &type);)
    depth++;
  return string_is(dwarf_diename(&type), "long double");
}

// What the standard headers declare does not count.
static bool has_long_double_data(Dwarf_Die *scope) {
  Dwarf_Die die;
  for (int status = dwarf_child(scope, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
    int tag = dwarf_tag(&die);
    const char *name = dwarf_diename(&die);
    if (dwarf_hasattr(&die, DW_AT_declaration) || tag == DW_TAG_subroutine_type ||
        string_is(name, "std") || string_after(name, "__"))
      continue;
    bool is_data = tag == DW_TAG_variable || tag == DW_TAG_member || tag == DW_TAG_formal_parameter;
    if (is_data ? is_long_double(&die) : has_long_double_data(&die))
      return true;
  }
  return false;
}

// Code that uses such registers clears their upper halves before it calls the sanitizer.
static bool uses_wide_vectors(const struct binary *binary, const struct symbol *function) {
  static const char vzeroupper[] = "\xc5\xf8\x77";
  const unsigned char *bytes = machine_bytes(binary, function->start, function->size);
  return bytes && memmem(bytes, function->size, vzeroupper, strlen(vzeroupper));
}

static void find_skipped_accesses(struct search *search, const struct symbol *function,
                                  Dwarf_Die *unit) {
  if (string_after(binary_unit_producer(unit), "GNU ")) {
    gcc_gaps_add(&search->names[GAP_BUILTIN], search->binary, function, unit);
    if (gcc_gaps_passes_struct(function, unit) && !is_of_runtime(search, function->name))
      *LIST_ADD(search->names[GAP_STRUCT_VALUE]) = function_name_of(function->name);
    return;
  }
  const char *file = path_name(dwarf_diename(unit));
  if (uses_wide_vectors(search->binary, function)) {
    const char *name = binary_place(search->binary, function->start).function;
    *LIST_ADD(search->names[GAP_WIDE_VECTOR]) =
        name ? name : file; // clang 14's regions have no name.
  }
  if (is_new(search, unit->addr) && has_long_double_data(unit))
    *LIST_ADD(search->names[GAP_LONG_DOUBLE]) = file;
}

static void follow_calls(struct search *search, const struct symbol *function) {
  static const char *const harmless[] = {"__printf_chk", "__fprintf_chk", "__vprintf_chk",
                                         "__vfprintf_chk", NULL};
  for (struct call call = {.from = function->start};
       machine_next_call(search->binary, &call, function->start + function->size);) {
    if (string_after(call.callee, "__") && string_ends(call.callee, "_chk") &&
        !string_is_any(call.callee, harmless))
      *LIST_ADD(search->names[GAP_FORTIFIED]) = call.callee;
    const struct symbol *callee =
        binary_function_at(search->binary, machine_target(search->binary, call.start, "\xe8"));
    if (callee && is_new(search, callee))
      *LIST_ADD(search->pending) = callee;
  }
}

static void examine(struct search *search, const struct symbol *function) {
  Dwarf_Die unit;
  bool has_unit = binary_find_unit(search->binary, function->start, &unit);
  bool is_checked =
      function->has_plugin || instrumentation_is_in_function(search->binary, function);
  if (is_checked)
    follow_calls(search, function);
  // A function of an instrumented unit may have no access that the compiler would check.
  is_checked = is_checked || (has_unit && instrumentation_is_in_unit(search->binary, &unit));
  if (is_checked && has_unit && !function->has_plugin)
    find_skipped_accesses(search, function, &unit);
  if (!is_checked && !is_of_runtime(search, function->name))
    *LIST_ADD(search->names[GAP_UNINSTRUMENTED]) = function_name_of(function->name);
}

// Without debug information, a function that needs no check looks like one that lacks them.
static void find_gaps(struct binary *binary, limit_list *limits) {
  struct search search = {.binary = binary};
  Dwarf_Die unit;
  LIST_EACH (function, binary->functions)
    if (string_has_any(function->name, STRING_ARRAY(".omp_", "._omp_fn.")) && binary->decodable &&
        instrumentation_is_in_function(binary, function) &&
        binary_find_unit(binary, function->start, &unit) && is_new(&search, function))
      *LIST_ADD(search.pending) = function;
  for (size_t i = 0; i < search.pending.count; i++)
    examine(&search, search.pending.items[i]);
  for (enum gap gap = 0; gap < GAPS; gap++) {
    const char *names = names_finish(&search.names[gap], MOST_NAMED);
    if (names)
      limit_add(limits, wordings[gap].limit,
                string_format("%s%s%s", wordings[gap].before, names, wordings[gap].after));
  }
  LIST_FREE(search.pending);
  table_free(&search.seen, NULL);
}

void gaps_add_limits(struct binary *binary, limit_list *limits) {
  static struct table known;
  uint64_t key = NUMBER_KEY((uintptr_t)binary);
  if (!table_get(&known, key))
    find_gaps(binary, TABLE_AT(&known, key, limit_list));
  limits_add_all(limits, *TABLE_AT(&known, key, limit_list));
}
