#include "tsan/private/runtimes.h"

TSAN_IMPORT void __tsan_java_init(uintptr_t heap, uintptr_t size);

SECTION_DECLARE(const struct internal, archer_internals);

static const struct known_runtime known_runtimes[] = {
    {CHECK_IN_ATTACH, .has_slots = true},           // LLVM 14 to 23, and gcc 13 to 16
    {CHECK_IN_RESTORE_STACK, .embeds_stack = true}, // gcc 12, whose RestoreStack differs
    {"(jctx)) != ((0))", .needs_java_heap = true}}; // up to gcc 11

struct sanitizer sanitizer;

static bool note_symbol(const char *name, const ElfW(Sym) * symbol, void *module) {
  bool is_tsans = text_after(name, "_ZN6__tsan") || text_after(name, "_ZN11__sanitizer") ||
                  text_after(name, "_ZN14__interception") || text_after(name, "__tsan_trace_");
  if (!is_tsans)
    return false;
  unsigned char *start = (unsigned char *)((struct module *)module)->bias + symbol->st_value;
  if (ELF64_ST_TYPE(symbol->st_info) == STT_FUNC) {
    if (!sanitizer.code_start || start < sanitizer.code_start)
      sanitizer.code_start = start;
    if (start + symbol->st_size > sanitizer.code_end)
      sanitizer.code_end = start + symbol->st_size;
  }
  SECTION_EACH (const struct internal, internal, archer_internals) {
    const char *rest = text_after(name, internal->name);
    if (sanitizer.known && rest && !*rest)
      memcpy(internal->pointer, (void *)&start, sizeof start);
  }
  return false;
}

void runtimes_identify(void) {
  for (size_t i = 0; !sanitizer.known && i < sizeof known_runtimes / sizeof *known_runtimes; i++)
    if (code_has_check(known_runtimes[i].check))
      sanitizer.known = &known_runtimes[i];
  struct module *module = module_of(tsan_runtime_address());
  symbols_search(module, note_symbol, module);
  code_choose_extent();
  // Later runtimes must not be told of a heap, as they would search all of it for each report.
  if (__tsan_java_init && sanitizer.known && sanitizer.known->needs_java_heap)
    __tsan_java_init(sizeof(void *), INTPTR_MAX & -sizeof(void *));
  if (sanitizer.code_start || !sanitizer.known || !sanitizer.known->has_slots)
    return;
  SECTION_EACH (const struct internal, internal, archer_internals) {
    void *function = internal->check ? code_function_with_check(internal->check) : NULL;
    memcpy(internal->pointer, (void *)&function, sizeof function);
  }
}
