#include "facts/facts.h"
#include "binary/binary.h"

// Of all modules: a variable_record for each variable, and a string_list for each place of access.
static struct table facts;

static uint64_t fact_key(const char *module, struct fact_place place, uint64_t detail) {
  uint64_t key = digest_number(digest_number(STRING_KEY(module), place.source), place.line);
  return digest_number(key, detail);
}

static void add_variable(uint64_t key, struct variable_record record) {
  bool is_first = !table_get(&facts, key);
  struct variable_record *known = TABLE_AT(&facts, key, struct variable_record);
  bool agrees = is_first || known->accumulation == record.accumulation;
  known->flags |= record.flags;
  known->accumulation =
      agrees && record.accumulation < ACCUMULATION_COUNT ? record.accumulation : ACCUMULATES_NOT;
}

static void add_access(uint64_t key, const char *name) {
  string_list *names = TABLE_AT(&facts, key, string_list);
  *LIST_ADD(*names) = string_keep(name);
}

static void read_module(const char *module) {
  const struct binary *binary = binary_open(module);
  // Only code with debug information has such facts, and they stay with it if it is split off.
  Elf *elf = binary ? dwarf_getelf(binary_dwarf(binary)) : NULL;
  struct variable_record variable;
  struct record_walk walk = {.elf = elf, .kind = FACT_VARIABLE, .size = sizeof variable};
  for (const char *name; (name = plugin_record_next(&walk, &variable));)
    add_variable(fact_key(module, variable.place, STRING_KEY(name)), variable);
  struct access_record access;
  walk = (struct record_walk){.elf = elf, .kind = FACT_ACCESS, .size = sizeof access};
  for (const char *name; (name = plugin_record_next(&walk, &access));) {
    add_access(fact_key(module, access.place, access.writes), name);
    if (access.column)
      add_access(fact_key(module, access.place, 2 * access.column + access.writes), name);
  }
}

static const void *fact_at(const char *module, const struct source *source, long line,
                           uint64_t detail) {
  if (module && table_mark(&facts, STRING_KEY(module)))
    read_module(module);
  return table_get(&facts,
                   fact_key(module, (struct fact_place){source->digest, (uint32_t)line}, detail));
}

const struct variable_record *facts_variable(const char *module, const struct source *source,
                                             long line, const char *name) {
  return fact_at(module, source, line, STRING_KEY(name));
}

string_list facts_accessed(const char *module, const struct source *source, long line, long column,
                           bool writes) {
  const string_list *names = fact_at(module, source, line, (uint64_t)(2 * column + writes));
  return names ? *names : (string_list){0};
}
