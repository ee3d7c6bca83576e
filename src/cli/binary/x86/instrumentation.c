// An instrumented function that calls anything, the OpenMP runtime included, first calls
// __tsan_func_entry. clang's static runtime defines that symbol in every executable linked with the
// flag, so only the calls are evidence. They are decoded on x86-64; elsewhere symbols must do.
#include "binary/x86/instrumentation.h"

#include "base/string.h"

static const char *const entry[] = {"__tsan_func_entry", NULL};

static bool calls_entry(struct machine *machine, uint64_t start, uint64_t end) {
  // Bytes that only look like a call may overlap a real one, so none is skipped whole.
  for (struct call call = {.end = start}; machine_next_call(machine, &call, end);
       call.end = call.start + 1)
    if (string_is_any(call.callee, entry))
      return true;
  return false;
}

bool instrumentation_is_anywhere(struct machine *machine) {
  return machine_imports(machine, entry) ||
         machine_defines(machine, (const char *[]){"tsan.module_ctor", NULL}) ||
         (machine->decodable && machine_defines(machine, entry) &&
          calls_entry(machine, 0, UINT64_MAX));
}

bool instrumentation_covers(struct machine *machine, const struct symbol *function, bool anywhere) {
  // The compiler moves parts of a function away from its entry, under a name of their own.
  if (!anywhere || !function || !machine->decodable || string_has(function->name, ".cold"))
    return anywhere;
  return calls_entry(machine, function->start, function->start + function->size);
}
