#include "elf/elf.h"

#include "tsan/tsan.h"

// Written inside dl_iterate_phdr, whose lock excludes other writers.
static struct module *_Atomic newest;

static void measure(const struct dl_phdr_info *info, uintptr_t *start, uintptr_t *end) {
  *start = UINTPTR_MAX;
  *end = 0;
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
       segment++) {
    uintptr_t from = info->dlpi_addr + segment->p_vaddr;
    if (segment->p_type == PT_LOAD) {
      *start = from < *start ? from : *start;
      *end = from + segment->p_memsz;
    }
  }
}

struct visit {
  unsigned long long loaded;
  module_visitor *visit;
  void *context;
};

static int visit_one(MAYBE_UNUSED(struct dl_phdr_info *info, size_t size, void *context)) {
  const struct visit *visit = context;
  if (visit->loaded && info->dlpi_adds != visit->loaded)
    return 1;
  visit->visit(info, visit->context);
  return 0;
}

bool modules_visit(unsigned long long loaded, module_visitor *visit, void *context) {
  return !dl_iterate_phdr(visit_one, &(struct visit){loaded, visit, context});
}

bool module_holds(const struct dl_phdr_info *info, const void *address) {
  uintptr_t start, end;
  measure(info, &start, &end);
  return start <= (uintptr_t)address && (uintptr_t)address < end;
}

struct holder {
  const void *address;
  struct dl_phdr_info info;
};

static void find_holder(const struct dl_phdr_info *info, void *context) {
  struct holder *holder = context;
  if (module_holds(info, holder->address))
    holder->info = *info;
}

struct dl_phdr_info module_info_at(const void *address) {
  struct holder holder = {.address = address};
  modules_visit(0, find_holder, &holder);
  return holder.info;
}

const ElfW(Phdr) * module_segment(const struct dl_phdr_info *info, unsigned type) {
  for (int i = 0; i < info->dlpi_phnum; i++)
    if (info->dlpi_phdr[i].p_type == type)
      return &info->dlpi_phdr[i];
  return NULL;
}

// mold puts notes that are padded to 4 bytes and to 8 in one segment, so that nothing tells where
// the next one begins. Every word is tried.
const void *module_note(const struct dl_phdr_info *info, unsigned type) {
  static const char owner[8] = "Archer";
  for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum;
       segment++) {
    uintptr_t at = info->dlpi_addr + segment->p_vaddr, end = at + segment->p_memsz;
    for (; segment->p_type == PT_NOTE && at + sizeof(ElfW(Nhdr)) + sizeof owner < end; at += 4) {
      const ElfW(Nhdr) *note = (const void *)at;
      if (note->n_type == type && note->n_namesz == sizeof "Archer" &&
          memcmp(note + 1, owner, sizeof owner) == 0)
        return (const char *)(note + 1) + sizeof owner;
    }
  }
  return NULL;
}

const struct bridge *bridge_of(const struct dl_phdr_info *info) {
  enum { DISTANCE, VERSION };
  const int32_t *note = module_note(info, ABI_NOTE);
  return note && note[VERSION] == ABI_VERSION ? (void *)((uintptr_t)note + note[DISTANCE]) : NULL;
}

static struct module *find_known(const void *address) {
  struct module *module = newest;
  while (module && !module_contains(module, address))
    module = module->older;
  return module;
}

// Adds the module if it holds the address, or if that is NULL.
static void add_module(const struct dl_phdr_info *info, void *address) {
  uintptr_t start, end;
  measure(info, &start, &end);
  bool is_wanted = !address || module_holds(info, address);
  bool is_known = find_known(address ? address : (void *)start);
  if (!is_wanted || is_known)
    return;
  struct module *module = pages_get(sizeof *module);
  const char *name = info->dlpi_name[0] ? info->dlpi_name : "/proc/self/exe";
  if (!realpath(name, module->path))
    snprintf(module->path, sizeof module->path, "%s", name);
  module->start = start;
  module->end = end;
  module->bias = info->dlpi_addr;
  module->older = newest;
  module->index = module->older ? module->older->index + 1 : 0;
  newest = module;
}

void modules_add(const void *address) {
  int saved_errno = tsan_unseen_begin();
  modules_visit(0, add_module, (void *)address);
  tsan_unseen_end(saved_errno);
}

struct module *module_of(const void *address) {
  if (address && !find_known(address))
    modules_add(address);
  return find_known(address);
}

const struct module *module_newest(void) {
  return newest;
}

static int read_load_count(MAYBE_UNUSED(struct dl_phdr_info *info, size_t size, void *count)) {
  *(unsigned long long *)count = info->dlpi_adds;
  return 1;
}

// Every region asks for the count, and TSan's interceptor would double the cost.
unsigned long long modules_loaded(void) {
  unsigned long long count = 0;
  static __typeof__(dl_iterate_phdr) *_Atomic iterate_unseen;
  if (!iterate_unseen)
    iterate_unseen = (__typeof__(dl_iterate_phdr) *)(uintptr_t)imports_from_libc("dl_iterate_phdr");
  iterate_unseen(read_load_count, &count);
  return count;
}
