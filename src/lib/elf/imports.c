#include "elf/elf.h"

#include "abi/atomics.h"
#include "tsan/tsan.h"

#if defined(__x86_64__)
enum { CALL_SLOT = R_X86_64_JUMP_SLOT, ADDRESS_SLOT = R_X86_64_GLOB_DAT, POINTER = R_X86_64_64 };
#elif defined(__aarch64__)
enum {
  CALL_SLOT = R_AARCH64_JUMP_SLOT,
  ADDRESS_SLOT = R_AARCH64_GLOB_DAT,
  POINTER = R_AARCH64_ABS64
};
#elif defined(__powerpc64__)
enum { CALL_SLOT = R_PPC64_JMP_SLOT, ADDRESS_SLOT = R_PPC64_GLOB_DAT, POINTER = R_PPC64_ADDR64 };
#else
// Nothing is rebound, and the user is told.
enum { CALL_SLOT = -1, ADDRESS_SLOT = -2, POINTER = -3 };
#endif

static uintptr_t dynamic_value(const struct dl_phdr_info *module, int tag) {
  const ElfW(Phdr) *segment = module_segment(module, PT_DYNAMIC);
  if (!segment)
    return 0;
  const ElfW(Dyn) *entry = (const void *)(module->dlpi_addr + segment->p_vaddr);
  while (entry->d_tag != DT_NULL && entry->d_tag != tag)
    entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader makes these addresses absolute, except in a read-only module such as the vDSO. */
static const void *dynamic_address(const struct dl_phdr_info *module, int tag) {
  uintptr_t value = dynamic_value(module, tag);
  return (const void *)(value && value < module->dlpi_addr ? module->dlpi_addr + value : value);
}

static bool write_slot(const struct dl_phdr_info *module, void **slot, void *target) {
  uintptr_t page_size = sysconf(_SC_PAGESIZE), page = (uintptr_t)slot & -page_size;
  const ElfW(Phdr) *relro = module_segment(module, PT_GNU_RELRO);
  uintptr_t start = relro ? module->dlpi_addr + relro->p_vaddr : 0;
  bool read_only =
      relro && page >= (start & -page_size) && page < ((start + relro->p_memsz) & -page_size);
  if (read_only && mprotect((void *)page, page_size, PROT_READ | PROT_WRITE) != 0)
    return false;
  __atomic_store_n(slot, target, __ATOMIC_RELEASE);
  if (read_only)
    mprotect((void *)page, page_size, PROT_READ);
  return true;
}

int imports_rebind(const struct dl_phdr_info *module, bool with_pointers,
                   import_replacement *replacement, void *context) {
  /* Builds differ in which of the two tables holds their calls. */
  static const int tables[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
  const ElfW(Sym) *symbols = dynamic_address(module, DT_SYMTAB);
  const char *names = dynamic_address(module, DT_STRTAB);
  int rebound = 0;
  for (size_t t = 0; symbols && names && t < sizeof tables / sizeof *tables; t++) {
    const ElfW(Rela) *relocations = dynamic_address(module, tables[t][0]);
    size_t count = relocations ? dynamic_value(module, tables[t][1]) / sizeof *relocations : 0;
    for (size_t i = 0; i < count; i++) {
      int type = (int)ELF64_R_TYPE(relocations[i].r_info);
      const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
      if (type != CALL_SLOT && type != ADDRESS_SLOT && !(type == POINTER && with_pointers))
        continue;
      void *target = replacement(names + symbol->st_name, context);
      void **slot = (void **)(module->dlpi_addr + relocations[i].r_offset);
      if (!target || !*slot) /* an unresolved weak import stays so */
        continue;
      /* The program may have stored something else in a variable that began as the function. */
      if (type == POINTER && *slot != dlsym(RTLD_DEFAULT, names + symbol->st_name))
        continue;
      if (*slot != target && !write_slot(module, slot, target))
        return -1;
      rebound++;
    }
  }
  const struct bridge *bridge = bridge_of(module);
  for (struct slot *slot = bridge ? bridge->slots : NULL; slot && *slot->name; slot++) {
    void *target = replacement(slot->name, context);
    if (target)
      __atomic_store_n(&slot->target, (void (*)(void))(uintptr_t)target, __ATOMIC_RELEASE);
  }
  return rebound;
}

bool imports_mention(const struct dl_phdr_info *module, const char *prefix) {
  const char *names = dynamic_address(module, DT_STRTAB);
  size_t size = names ? dynamic_value(module, DT_STRSZ) : 0, length = strlen(prefix);
  for (size_t at = 0; at < size; at += strlen(names + at) + 1)
    if (strncmp(names + at, prefix, length) == 0)
      return true;
  return false;
}

// The names are read outside the loader's lock. TSan takes that lock while it reports a race, and
// its `strlen` may wait for the report to end.
bool imports_mention_at(const void *address, const char *prefix) {
  int saved_errno = tsan_unseen_begin();
  struct dl_phdr_info module = module_info_at(address);
  bool found = imports_mention(&module, prefix);
  tsan_unseen_end(saved_errno);
  return found;
}
