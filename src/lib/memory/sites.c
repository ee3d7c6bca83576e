#include "memory/parts.h"

enum { INDEX_SIZE = 2 * SITES_MOST };

static site_number nearest(const struct sites *sites, const void *code) {
  unsigned number = sites->count - 1;
  while (number && sites->list[number].code != code)
    number--;
  return (site_number)number;
}

site_number sites_add(struct sites *sites, uint64_t hash, const struct access *access,
                      bool is_atomic, struct shadow_stack stack) {
  size_t at = hash >> 49;
  for (; sites->index[at]; at = (at + 1) % INDEX_SIZE)
    if ((sites->index[at] ^ hash) >> 16 == 0)
      return (site_number)sites->index[at];
  if (sites->count == SITES_MOST)
    return nearest(sites, access->site);
  struct site *site = &sites->list[sites->count];
  site->code = access->site;
  site->is_atomic = is_atomic;
  site->frame_count = 0;
  const uintptr_t *inner = stack.top - (SITE_FRAMES - SITE_OUTER_FRAMES);
  for (const uintptr_t *frame = stack.start + sites->region_depth; frame < stack.top; frame++) {
    if (site->frame_count == SITE_OUTER_FRAMES && frame < inner)
      frame = inner;
    site->frames[site->frame_count++] = *frame;
  }
  sites->index[at] = (hash & ~UINT64_C(0xffff)) | sites->count;
  return (site_number)sites->count++;
}

void sites_make_room(struct sites *sites) {
  if (sites->count < SITES_MOST / 2)
    return;
  sites->count = 0;
  for (size_t at = 0; at < INDEX_SIZE; at++)
    sites->index[at] = 0;
}
