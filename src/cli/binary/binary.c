#include "binary/binary.h"

#include <sys/resource.h>

// Binaries stay open, and a test driver may run thousands.
static void keep_descriptors_free(int newest) {
  struct rlimit limit;
  if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && (rlim_t)newest > limit.rlim_cur / 2) {
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
  }
}

// Debug information may be in a file of its own, but no report should wait for a download.
static int find_local_debug_file(Dwfl_Module *module, void **data, const char *name,
                                 Dwarf_Addr base, const char *file, const char *link,
                                 GElf_Word checksum, char **found) {
  const char *servers = getenv("DEBUGINFOD_URLS");
  servers = servers ? string_keep(servers) : NULL;
  unsetenv("DEBUGINFOD_URLS");
  int descriptor =
      dwfl_standard_find_debuginfo(module, data, name, base, file, link, checksum, found);
  if (servers)
    setenv("DEBUGINFOD_URLS", servers, true);
  return descriptor;
}

static int by_address(const void *left, const void *right) {
  return COMPARE(((const struct symbol *)left)->start, ((const struct symbol *)right)->start);
}

// How gcc names the map types of a target construct, and LLVM its body.
static const char *const target_names[] = {".omp_data_kinds.", "__omp_offloading_", NULL};

static void read_functions(struct binary *binary) {
  static const char *const sanitizer_constructors[] = {"tsan.module_ctor", "_sub_I_00099_", NULL};
  const char *file = NULL;
  for (int i = 0, count = dwfl_module_getsymtab(binary->module); i < count; i++) {
    GElf_Sym symbol;
    GElf_Addr start;
    const char *name =
        dwfl_module_getsym_info(binary->module, i, &symbol, &start, NULL, NULL, NULL);
    if (file && string_starts_any(name, sanitizer_constructors))
      *LIST_ADD(binary->instrumented_files) = file;
    binary->has_target_regions |= string_starts_any(name, target_names);
    if (name && GELF_ST_TYPE(symbol.st_info) == STT_FILE)
      file = name;
    else if (name && GELF_ST_TYPE(symbol.st_info) == STT_FUNC && symbol.st_size &&
             symbol.st_shndx != SHN_UNDEF)
      *LIST_ADD(binary->functions) = (struct symbol){name, start, symbol.st_size, false};
  }
  LIST_SORT(binary->functions, by_address);
}

// Relocations show the imports even where libtool has had them dropped from the symbol table.
static void read_imports(struct binary *binary, Elf_Data *relocations, Elf_Scn *symbols) {
  GElf_Shdr header;
  GElf_Rela relocation;
  GElf_Sym symbol;
  for (int i = 0; gelf_getshdr(symbols, &header) && gelf_getrela(relocations, i, &relocation);
       i++) {
    if (!gelf_getsym(elf_getdata(symbols, NULL), (int)GELF_R_SYM(relocation.r_info), &symbol))
      continue;
    const char *name = elf_strptr(binary->elf, header.sh_link, symbol.st_name);
    if (!name || !*name)
      continue;
    table_set(&binary->import_by_slot, NUMBER_KEY(relocation.r_offset), (void *)name);
    if (symbol.st_shndx == SHN_UNDEF)
      *LIST_ADD(binary->imports) = name;
  }
}

static void read_needed(struct binary *binary, Elf_Data *entries, size_t names) {
  GElf_Dyn entry;
  for (int i = 0; gelf_getdyn(entries, i, &entry); i++)
    if (entry.d_tag == DT_NEEDED)
      *LIST_ADD(binary->needed) = path_name(elf_strptr(binary->elf, names, entry.d_un.d_val));
}

static void read_sections(struct binary *binary) {
  GElf_Ehdr file;
  GElf_Shdr header;
  binary->decodable = gelf_getehdr(binary->elf, &file) && file.e_machine == EM_X86_64;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(binary->elf, section));) {
    Elf_Data *data = gelf_getshdr(section, &header) && header.sh_flags & SHF_ALLOC
                         ? elf_getdata(section, NULL)
                         : NULL;
    if (data && header.sh_type == SHT_DYNAMIC)
      read_needed(binary, data, header.sh_link);
    else if (data && header.sh_type == SHT_RELA)
      read_imports(binary, data, elf_getscn(binary->elf, header.sh_link));
    else if (data && data->d_buf && header.sh_flags & SHF_EXECINSTR && binary->decodable)
      *LIST_ADD(binary->code) = (struct code_section){header.sh_addr, data->d_size, data->d_buf};
  }
}

struct binary *binary_open(const char *path) {
  static struct table binaries;
  struct stat status;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
    return NULL;
  long modified = (long)((uint64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec);
  uint64_t key = digest_number(NUMBER_KEY(status.st_dev), status.st_ino);
  key = digest_number(key, modified);
  struct binary *binary = table_get(&binaries, key);
  if (binary)
    return binary;
  int descriptor = open(path, O_RDONLY | O_CLOEXEC);
  if (descriptor < 0)
    return NULL;
  keep_descriptors_free(descriptor);
  static const Dwfl_Callbacks callbacks = {.find_debuginfo = find_local_debug_file,
                                           .section_address = dwfl_offline_section_address};
  // Without an offset, the module's addresses are the file's own, as in run records.
  Dwfl *session = memory_check(dwfl_begin(&callbacks));
  Dwfl_Module *module = dwfl_report_elf(session, path, path, descriptor, 0, true);
  if (!module) {
    dwfl_end(session);
    close(descriptor);
    return NULL;
  }
  dwfl_report_end(session, NULL, NULL);
  binary = memory_zeroed(sizeof *binary);
  *binary = (struct binary){
      .module = module, .elf = dwfl_module_getelf(module, &(Dwarf_Addr){0}), .modified = modified};
  table_set(&binaries, key, binary);
  read_sections(binary);
  read_functions(binary);
  plugin_sites_read(binary);
  binary->instrumented = binary->instrumented || instrumentation_is_anywhere(binary);
  // A body that was inlined has its name in the debug information alone.
  Dwarf *dwarf = binary->instrumented ? binary_dwarf(binary) : NULL;
  const char *name;
  for (size_t at = 0, size; dwarf && (name = dwarf_getstring(dwarf, at, &size)); at += size + 1)
    binary->has_target_regions |= string_starts_any(name, target_names);
  return binary;
}

const char *binary_first_needed(const struct binary *binary, const char *const *prefixes) {
  const char **name = LIST_FIND(needed, binary->needed, string_starts_any(*needed, prefixes));
  return name ? string_keep(*name) : NULL;
}

bool binary_imports(const struct binary *binary, const char *const *prefixes) {
  return LIST_FIND(name, binary->imports, string_starts_any(*name, prefixes));
}

bool binary_defines(const struct binary *binary, const char *const *prefixes) {
  return LIST_FIND(function, binary->functions, string_starts_any(function->name, prefixes));
}

static int compare_with_extent(const void *key, const void *item) {
  const struct symbol *function = item;
  uint64_t address = *(const uint64_t *)key;
  return address < function->start ? -1 : address - function->start >= function->size;
}

struct symbol *binary_function_at(const struct binary *binary, uint64_t address) {
  return binary->functions.count
             ? bsearch(&address, binary->functions.items, binary->functions.count,
                       sizeof(struct symbol), compare_with_extent)
             : NULL;
}
