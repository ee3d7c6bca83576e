#include "base/base.h"

enum { FIRST_GROWN_SIZE = PAGE_BYTES / sizeof(void *), GROWTH = 4 };

static size_t bucket_count(const struct table *table) {
  return table->grown ? table->grown_size : TABLE_INLINE_BUCKETS;
}

static struct table_entry **buckets(struct table *table) {
  return table->grown ? table->grown : table->inline_buckets;
}

static struct table_entry **bucket(struct table *table, uintptr_t key, uintptr_t subkey) {
  return &buckets(table)[table_hash(key, subkey) & (bucket_count(table) - 1)];
}

static struct table_entry **locate(struct table *table, uintptr_t key, uintptr_t subkey) {
  struct table_entry **link = bucket(table, key, subkey);
  while (*link && ((*link)->key != key || (*link)->subkey != subkey))
    link = &(*link)->next;
  return link;
}

static void link_in(struct table *table, struct table_entry *entry) {
  struct table_entry **head = bucket(table, entry->key, entry->subkey);
  entry->next = *head;
  *head = entry;
  table->count++;
}

static void grow(struct table *table) {
  size_t size = table->grown ? table->grown_size * GROWTH : FIRST_GROWN_SIZE;
  struct table_entry **grown = pages_get(size * sizeof(void *));
  struct table_entry *entry = table_take_all(table);
  table_shrink(table);
  table->grown = grown;
  table->grown_size = size;
  for (struct table_entry *next; entry; entry = next) {
    next = entry->next;
    link_in(table, entry);
  }
}

void *table_find(struct table *table, uintptr_t key, uintptr_t subkey) {
  return *locate(table, key, subkey);
}

void table_insert(struct table *table, struct table_entry *entry, uintptr_t key, uintptr_t subkey) {
  if (table->count == 2 * bucket_count(table))
    grow(table);
  entry->key = key;
  entry->subkey = subkey;
  link_in(table, entry);
}

void *table_remove(struct table *table, uintptr_t key, uintptr_t subkey) {
  struct table_entry **link = locate(table, key, subkey), *entry = *link;
  if (entry) {
    *link = entry->next;
    table->count--;
  }
  return entry;
}

struct table_entry *table_take_all(struct table *table) {
  // A table that was once large must not make every later sweep slow.
  int sparse = table->grown_size > FIRST_GROWN_SIZE && table->count < table->grown_size / 8;
  struct table_entry *all = NULL;
  for (struct table_entry **head = buckets(table); table->count; head++) {
    for (struct table_entry *entry; (entry = *head); table->count--) {
      *head = entry->next;
      entry->next = all;
      all = entry;
    }
  }
  if (sparse)
    table_shrink(table);
  return all;
}

void table_shrink(struct table *table) {
  if (table->grown)
    pages_put(table->grown, table->grown_size * sizeof(void *));
  table->grown = NULL;
  table->grown_size = 0;
}
