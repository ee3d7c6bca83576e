#include "elf/elf.h"

#include "tsan/tsan.h"

struct span {
  uintptr_t start, end; // empty while `end` is 0
};

struct survey {
  struct span tsan_variables, other_variables;
};

static void widen(struct span *span, uintptr_t start, size_t size) {
  span->start = !span->end || start < span->start ? start : span->start;
  span->end = start + size > span->end ? start + size : span->end;
}

static bool survey_symbol(const char *name, const ElfW(Sym) * symbol, void *context) {
  struct survey *survey = context;
  if (ELF64_ST_TYPE(symbol->st_info) != STT_TLS || !symbol->st_size ||
      text_after(name, "__archer_"))
    return false;
  bool reserved = text_after(name, "_ZN6__tsan") || text_after(name, "_ZN11__sanitizer");
  widen(reserved ? &survey->tsan_variables : &survey->other_variables, symbol->st_value,
        symbol->st_size);
  return false;
}

static int has_thread_locals(MAYBE_UNUSED(struct dl_phdr_info *module, size_t size, void *unused)) {
  if (!module_segment(module, PT_TLS) || !imports_mention(module, TSAN_INSTRUMENTATION_SYMBOL))
    return false;
  if (module->dlpi_name[0])
    return !module_holds(module, tsan_runtime_address()) && !module_holds(module, &libc);
  // TSan, and this library too, may be linked into the executable. The linker keeps TSan's
  // variables together, and the first and the last are in its namespaces.
  struct survey survey = {0};
  if (symbols_search(module_of(module->dlpi_phdr), survey_symbol, &survey) == SYMBOL_UNKNOWN)
    return true;
  return survey.other_variables.end &&
         (survey.other_variables.start < survey.tsan_variables.start ||
          survey.other_variables.end > survey.tsan_variables.end);
}

bool thread_locals_in_program(void) {
  return dl_iterate_phdr(has_thread_locals, NULL);
}

enum { MOST_BLOCKS = 256 };
struct blocks {
  bool with_program;
  unsigned count;
  struct span spans[MOST_BLOCKS];
};

static void add_block(const struct dl_phdr_info *module, void *context) {
  struct blocks *blocks = context;
  bool is_wanted = !module_holds(module, tsan_runtime_address()) ||
                   (blocks->with_program && !module->dlpi_name[0]);
  uintptr_t start = (uintptr_t)module->dlpi_tls_data;
  if (start && is_wanted && blocks->count < MOST_BLOCKS)
    blocks->spans[blocks->count++] =
        (struct span){start, start + module_segment(module, PT_TLS)->p_memsz};
}

// TSan takes the loader's lock while it reports a race, so it must not be called under that lock.
void thread_locals_forget(bool with_program) {
  struct blocks blocks;
  blocks.with_program = with_program;
  blocks.count = 0;
  modules_visit(0, add_block, &blocks);
  for (const struct span *span = blocks.spans; span < blocks.spans + blocks.count; span++)
    tsan_forget((void *)span->start, span->end - span->start);
}
