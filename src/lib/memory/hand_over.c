#include "memory/parts.h"

// Bytes of one site that adjoin, and are not yet handed over.
struct span {
  struct access access;
  site_number site;
  const struct site *entered; // whose frames are on the stack
};

// Gives the thread's stack these frames, above those of its region.
static void set_frames(const struct footprint *own, const uintptr_t *frames, size_t count) {
  while (shadow_stack_depth(own->state) > own->sites->region_depth)
    tsan_pop_frame(own);
  for (size_t i = 0; i < count; i++)
    tsan_push_frame((const void *)frames[i]);
}

static void hand_span_over(struct footprint *own, struct span *span) {
  const struct access *access = &span->access;
  const struct site *site = &own->sites->list[span->site];
  if (!access->size)
    return;
  if (site != span->entered)
    set_frames(own, site->frames, site->frame_count);
  span->entered = site;
  tsan_check_span(access->address, access->size, access->writes, site->code);
  uintptr_t start = (uintptr_t)access->address;
  if (own->is_noting && is_worth_noting(own, access->writes, start, start + access->size - 1))
    page_set_add(&own->noted, access->writes, access, span->site);
}

static void hand_page_over(struct footprint *own, struct span *span, const struct page *page) {
  for (size_t word = 0; word < PAGE_WORDS; word++)
    for (uint64_t left = page->bits[word]; left;) {
      uint64_t bytes = left;
      site_number site = page_site_of(page, word, &bytes);
      for (left &= ~bytes; bytes;) {
        unsigned first, size = take_span(&bytes, &first);
        const char *address = (const char *)page_start(page) + 64 * word + first;
        if (address != span->access.address + span->access.size || site != span->site) {
          hand_span_over(own, span);
          span->access.address = address;
          span->access.size = 0;
          span->site = site;
        }
        span->access.size += size;
      }
    }
}

// Writes go first, so that TSan skips the reads of the same bytes, as the plugin does.
void hand_over(struct footprint *own) {
  size_t base = own->sites->region_depth, depth = shadow_stack_depth(own->state);
  uintptr_t *frames = shadow_stack_of(own->state).start + base, overwritten[SITE_FRAMES + 2];
  size_t count = depth > base ? depth - base : 0;
  for (size_t i = 0; i < count && i < SITE_FRAMES + 2; i++)
    overwritten[i] = frames[i];
  shadow_value ignored = suspend_ignoring(own->state);
  for (int writes = 1; writes >= 0; writes--) {
    struct span span = {.access = {.count = 1, .writes = writes}};
    for (size_t i = 0; i < own->touched.page_count; i++)
      if ((own->touched.pages[i].touch == TOUCH_WRITE) == writes)
        hand_page_over(own, &span, &own->touched.pages[i]);
    hand_span_over(own, &span);
  }
  resume_ignoring(own->state, ignored);
  for (size_t i = 0; i < count && i < SITE_FRAMES + 2; i++)
    frames[i] = overwritten[i];
  set_frames(own, frames, count);
}
