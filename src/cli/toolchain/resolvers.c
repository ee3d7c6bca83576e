#include "toolchain/build.h"

#include <gelf.h>

bool resolvers_need_guards(const char *module) {
  int file = open(module, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  elf_version(EV_CURRENT);
  Elf *elf = elf_begin(file, ELF_C_READ_MMAP, NULL);
  // A resolver is either exported, or called through a relocation of the module's own.
  bool has_resolver = false, has_sanitizer = false;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    GElf_Shdr header;
    Elf_Data *data = gelf_getshdr(section, &header) ? elf_getdata(section, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; data && header.sh_type == SHT_DYNSYM && gelf_getsym(data, i, &symbol); i++) {
      const char *name = elf_strptr(elf, header.sh_link, symbol.st_name);
      has_sanitizer |= string_is(name, "__tsan_func_entry");
      has_resolver |= GELF_ST_TYPE(symbol.st_info) == STT_GNU_IFUNC && symbol.st_shndx != SHN_UNDEF;
    }
    GElf_Rela entry;
    for (int i = 0; data && header.sh_type == SHT_RELA && gelf_getrela(data, i, &entry); i++)
      has_resolver |= GELF_R_TYPE(entry.r_info) == R_X86_64_IRELATIVE ||
                      GELF_R_TYPE(entry.r_info) == R_AARCH64_IRELATIVE;
  }
  elf_end(elf);
  close(file);
  return has_resolver && has_sanitizer;
}
