#include "binary/binary.h"

static bool enter_next_section(struct record_walk *walk) {
  size_t names;
  GElf_Shdr header;
  if (!walk->elf || elf_getshdrstrndx(walk->elf, &names) != 0)
    return false;
  while ((walk->section = elf_nextscn(walk->elf, walk->section))) {
    bool has_facts = gelf_getshdr(walk->section, &header) &&
                     string_is(elf_strptr(walk->elf, names, header.sh_name), FACTS_SECTION);
    const Elf_Data *data = has_facts ? elf_getdata(walk->section, NULL) : NULL;
    if (data && data->d_buf) {
      walk->at = data->d_buf;
      walk->end = walk->at + data->d_size;
      return true;
    }
  }
  return false;
}

const char *plugin_record_next(struct record_walk *walk, void *record) {
  for (;;) {
    struct fact_header header = {0};
    size_t left = (size_t)(walk->end - walk->at);
    if (left >= sizeof header)
      memcpy(&header, walk->at, sizeof header);
    if (header.size < sizeof header || header.size > left) {
      if (enter_next_section(walk))
        continue;
      return NULL;
    }
    const char *body = walk->at + sizeof header;
    walk->at += header.size;
    bool is_whole = header.size > sizeof header + walk->size && !walk->at[-1];
    if (header.version == FACTS_VERSION && header.kind == walk->kind && is_whole) {
      memcpy(record, body, walk->size);
      return body + walk->size;
    }
  }
}

void plugin_sites_read(struct binary *binary) {
  struct site_record site;
  struct record_walk walk = {.elf = binary->elf, .kind = FACT_SITE, .size = sizeof site};
  for (const char *file; (file = plugin_record_next(&walk, &site));) {
    // A linker may leave the record of code that it has dropped, with an address of zero.
    if (!site.start || site.start > site.end || site.kind > SITE_TEAMS)
      continue;
    binary->instrumented = true;
    struct symbol *function = binary_function_at(binary, site.end);
    if (function)
      function->has_plugin = true;
    if (site.kind == SITE_FUNCTION || site.start == site.end)
      continue;
    struct fork *fork = LIST_ADD(binary->forks);
    *fork = (struct fork){site.start, site.end, site.kind == SITE_TEAMS ? "teams" : "parallel",
                          .instrumented = true};
    *LIST_ADD(fork->places) =
        (struct place){*file ? string_keep(file) : NULL, .line = site.line, .column = site.column};
  }
}
