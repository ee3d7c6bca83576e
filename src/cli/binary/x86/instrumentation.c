// Tells code compiled with -fsanitize=thread from code that was only linked with it.
// An instrumented function that calls anything, the OpenMP runtime included, first calls
// __tsan_func_entry. clang's static runtime defines that symbol in every executable linked with the
// flag, so only the calls are evidence. They are decoded on x86-64; elsewhere it takes the
// constructor that the compiler gives each instrumented file.
#include "binary/binary.h"

static const char *const entry[] = {"__tsan_func_entry", "__wrap___tsan_func_entry", NULL};

static bool calls_entry(const struct binary *binary, uint64_t start, uint64_t end) {
  for (struct call call = {.from = start}; machine_next_call(binary, &call, end);)
    if (string_is_any(call.callee, entry))
      return true;
  return false;
}

bool instrumentation_is_anywhere(const struct binary *binary) {
  return binary_imports(binary, entry) ||
         binary_defines(binary, STRING_ARRAY("tsan.module_ctor")) ||
         (binary_defines(binary, entry) && calls_entry(binary, 0, UINT64_MAX));
}

bool instrumentation_is_in_unit(const struct binary *binary, Dwarf_Die *unit) {
  const char *name = path_name(dwarf_diename(unit));
  if (LIST_FIND(file, binary->instrumented_files, string_is(path_name(*file), name)))
    return true;
  Dwarf_Addr base, start, end;
  for (ptrdiff_t at = 0; (at = dwarf_ranges(unit, at, &base, &start, &end)) > 0;)
    if (start && calls_entry(binary, start, end))
      return true;
  return false;
}

bool instrumentation_is_in_function(const struct binary *binary, const struct symbol *function) {
  // The compiler moves parts of a function away from its entry, under a name of their own.
  return string_has(function->name, ".cold") ||
         calls_entry(binary, function->start, function->start + function->size);
}

bool instrumentation_covers(const struct binary *binary, uint64_t address) {
  const struct symbol *function = binary_function_at(binary, address);
  if (function && function->has_plugin)
    return true;
  if (binary->decodable && (!function || instrumentation_is_in_function(binary, function)))
    return binary->instrumented;
  Dwarf_Die unit;
  if (!binary->instrumented || !binary_find_unit(binary, address, &unit))
    return false;
  // Code of the large model calls through registers, which are not decoded. gcc records its flags.
  const char *flags = binary_unit_producer(&unit);
  bool is_large = string_has(flags, " -mcmodel=large") && string_has(flags, " -fsanitize=thread");
  return is_large || (!binary->decodable && instrumentation_is_in_unit(binary, &unit));
}
