#include "elf/elf.h"

#include "tsan/tsan.h"

#include <sys/stat.h>

static bool fits(size_t offset, size_t size, size_t file_size) {
  return offset <= file_size && size <= file_size - offset;
}

static enum symbol_search search_image(const char *image, size_t size, symbol_test *matches,
                                       void *context) {
  const ElfW(Ehdr) *header = (const void *)image;
  if (size < sizeof *header || !fits(header->e_shoff, header->e_shnum * sizeof(ElfW(Shdr)), size))
    return SYMBOL_UNKNOWN;
  const ElfW(Shdr) *sections = (const void *)(image + header->e_shoff);
  for (const ElfW(Shdr) *table = sections; table < sections + header->e_shnum; table++) {
    if (table->sh_type != SHT_SYMTAB || table->sh_link >= header->e_shnum)
      continue;
    const ElfW(Shdr) *names = &sections[table->sh_link];
    if (!fits(table->sh_offset, table->sh_size, size) ||
        !fits(names->sh_offset, names->sh_size, size))
      break;
    const ElfW(Sym) *symbols = (const void *)(image + table->sh_offset);
    for (size_t i = 0; i < table->sh_size / sizeof *symbols; i++)
      if (symbols[i].st_name < names->sh_size && symbols[i].st_shndx != SHN_UNDEF &&
          matches(image + names->sh_offset + symbols[i].st_name, &symbols[i], context))
        return SYMBOL_PRESENT;
    return SYMBOL_ABSENT;
  }
  return SYMBOL_UNKNOWN;
}

enum symbol_search symbols_search(const struct module *module, symbol_test *matches,
                                  void *context) {
  enum symbol_search result = SYMBOL_UNKNOWN;
  int saved_errno = tsan_unseen_begin();
  int file = module ? open(module->path, O_RDONLY | O_CLOEXEC) : -1;
  struct stat status;
  if (file >= 0 && fstat(file, &status) == 0) {
    char *image = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (image != MAP_FAILED) {
      result = search_image(image, status.st_size, matches, context);
      munmap(image, status.st_size);
    }
  }
  if (file >= 0)
    close(file);
  tsan_unseen_end(saved_errno);
  return result;
}

struct wanted {
  const char *name;
  uintptr_t offset;
};

static bool note_offset(const char *name, const ElfW(Sym) * symbol, void *context) {
  struct wanted *wanted = context;
  const char *rest = text_after(name, wanted->name);
  wanted->offset = symbol->st_value;
  return rest && !*rest;
}

void *symbols_address(const struct module *module, const char *name) {
  struct wanted wanted = {name, 0};
  bool found = symbols_search(module, note_offset, &wanted) == SYMBOL_PRESENT;
  return found ? (void *)(module->bias + wanted.offset) : NULL;
}

// clang++ links TSan's operator new into an executable.
static bool has_cxx(const void *address) {
  return imports_mention_at(address, "libstdc++") || imports_mention_at(address, "libc++") ||
         imports_mention_at(address, "_Znwm");
}

enum combiners symbols_combiners(const void *address) {
  struct module *module = module_of(address);
  if (module && !module->combiners) {
    // clang guards each combiner that is not one machine operation with a critical of this name.
    struct wanted wanted = {".gomp_critical_user_.atomic_reduction.var", 0};
    enum symbol_search lock = symbols_search(module, note_offset, &wanted);
    module->combiner_lock = lock == SYMBOL_PRESENT ? module->bias + wanted.offset : 0;
    if (lock == SYMBOL_ABSENT)
      module->combiners = COMBINERS_BUILT_IN;
    else
      module->combiners = lock == SYMBOL_PRESENT && !has_cxx(address)
                              ? COMBINERS_WITHOUT_DESTRUCTORS
                              : COMBINERS_ANY;
  }
  return module ? module->combiners : COMBINERS_ANY;
}

bool symbols_is_combiner_lock(const void *variable) {
  return symbols_combiners(variable) == COMBINERS_WITHOUT_DESTRUCTORS &&
         module_of(variable)->combiner_lock == (uintptr_t)variable;
}
