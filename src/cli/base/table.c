#include "base/base.h"

uint64_t digest_bytes(uint64_t digest, const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    digest = (digest ^ ((const unsigned char *)bytes)[i]) * UINT64_C(0x100000001b3);
  return digest;
}

uint64_t digest_string(uint64_t digest, const char *string) {
  return string ? digest_bytes(digest, string, strlen(string) + 1) : digest_bytes(digest, "", 1);
}

uint64_t digest_number(uint64_t digest, uint64_t number) {
  for (int shift = 0; shift < 64; shift += 8)
    digest = digest_bytes(digest, &(unsigned char){(unsigned char)(number >> shift)}, 1);
  return digest;
}

static struct table_entry *find_entry(const struct table *table, uint64_t key) {
  size_t mask = table->capacity - 1;
  size_t index = (key ^ (key >> 32)) & mask;
  while (table->entries[index].value && table->entries[index].key != key)
    index = (index + 1) & mask;
  return &table->entries[index];
}

static void grow(struct table *table) {
  struct table old = *table;
  table->capacity = old.capacity ? 2 * old.capacity : 16;
  table->entries = memory_zeroed(table->capacity * sizeof *table->entries);
  for (size_t i = 0; i < old.capacity; i++)
    if (old.entries[i].value)
      *find_entry(table, old.entries[i].key) = old.entries[i];
  free(old.entries);
}

void *table_get(const struct table *table, uint64_t key) {
  return table->capacity ? find_entry(table, key)->value : NULL;
}

void table_set(struct table *table, uint64_t key, void *value) {
  if (4 * table->count >= 3 * table->capacity)
    grow(table);
  struct table_entry *entry = find_entry(table, key);
  table->count += !entry->value;
  *entry = (struct table_entry){key, value};
}

void *table_at(struct table *table, uint64_t key, size_t size) {
  if (!table_get(table, key))
    table_set(table, key, memory_zeroed(size));
  return table_get(table, key);
}

bool table_mark(struct table *table, uint64_t key) {
  static char present;
  size_t before = table->count;
  table_set(table, key, &present);
  return table->count != before;
}

void table_free(struct table *table, void (*release)(void *)) {
  for (size_t i = 0; release && i < table->capacity; i++)
    if (table->entries[i].value)
      release(table->entries[i].value);
  free(table->entries);
  *table = (struct table){0};
}
