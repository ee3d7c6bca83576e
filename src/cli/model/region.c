#include "model/result.h"

void regions_add(struct regions *regions, const struct region *region) {
  uint64_t key = digest_number(STRING_KEY(region->kind), region->team_size);
  key = place_digest(digest_number(key, region->instrumented), &region->place);
  size_t number = (size_t)table_get(&regions->number_by_key, key);
  if (!number) {
    *LIST_ADD(*regions) = *region;
    table_set(&regions->number_by_key, key, (void *)regions->count);
    return;
  }
  struct region *total = &regions->items[number - 1];
  total->count += region->count;
  total->checked += region->checked;
  total->paused += region->paused;
  total->level = MAX(total->level, region->level);
  total->requested = MAX(total->requested, region->requested);
  total->iterations = MAX(total->iterations, region->iterations);
  total->uncertain |= region->uncertain;
}

void regions_free(struct regions *regions) {
  LIST_FREE(*regions);
  table_free(&regions->number_by_key, NULL);
}
