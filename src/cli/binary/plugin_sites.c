#include "binary/plugin_sites.h"

#include "base/string.h"

#include <gelf.h>
#include <string.h>

static void read_records(plugin_site_list *sites, const char *at, const char *end) {
  struct site_record record;
  while ((size_t)(end - at) > sizeof record) {
    memcpy(&record, at, sizeof record);
    const char *file = at + sizeof record;
    at = memchr(file, 0, (size_t)(end - file));
    if (!at)
      return;
    at++;
    // A linker may leave the record of code that it has dropped, with an address of zero.
    if (record.start && record.start <= record.end && record.kind <= SITE_TEAMS)
      *LIST_ADD(*sites) = (struct plugin_site){record, *file ? string_keep(file) : NULL};
  }
}

static int compare_ends(const void *one, const void *other) {
  uint64_t first = ((const struct plugin_site *)one)->record.end;
  uint64_t second = ((const struct plugin_site *)other)->record.end;
  return (first > second) - (first < second);
}

plugin_site_list plugin_sites_read(Elf *elf) {
  plugin_site_list sites = {0};
  size_t names;
  GElf_Shdr header;
  if (elf_getshdrstrndx(elf, &names) != 0)
    return sites;
  for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
    if (!gelf_getshdr(section, &header) ||
        !string_is(elf_strptr(elf, names, header.sh_name), SITES_SECTION))
      continue;
    const Elf_Data *data = elf_getdata(section, NULL);
    if (data && data->d_buf)
      read_records(&sites, data->d_buf, (const char *)data->d_buf + data->d_size);
  }
  if (sites.count)
    qsort(sites.items, sites.count, sizeof *sites.items, compare_ends);
  return sites;
}

bool plugin_sites_within(plugin_site_list sites, uint64_t start, uint64_t size) {
  size_t low = 0;
  for (size_t high = sites.count; low < high;) {
    size_t middle = (low + high) / 2;
    if (sites.items[middle].record.end < start)
      low = middle + 1;
    else
      high = middle;
  }
  return low < sites.count && sites.items[low].record.end - start < size;
}
