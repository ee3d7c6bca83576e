#include "memory/parts.h"

enum { PLANE_BYTES = PAGE_WORDS * 8, BITS_BYTES = PLANE_BYTES + CACHE_LINE };
static const size_t MOST_PAGES = 1 << 24, MOST_BLOCK_BYTES = (size_t)3 << 30;

// Blocks lie on cache lines, so the compiler makes the widest instructions that it may use of these.
typedef uint64_t line __attribute__((vector_size(CACHE_LINE), may_alias));
enum { LINE_WORDS = CACHE_LINE / 8 };

static _Alignas(CACHE_LINE) uint64_t whole_page[PAGE_WORDS + LINE_WORDS] = {
    [0 ... PAGE_WORDS - 1] = UINT64_MAX};

bool page_set_create(struct page_set *set, bool has_view) {
  set->view = has_view ? pages_reserve(PAGE_SET_SLOTS * sizeof *set->view) : NULL;
  set->slots = pages_reserve(PAGE_SET_SLOTS * sizeof *set->slots);
  set->pages = pages_reserve(MOST_PAGES * sizeof *set->pages);
  set->blocks = pages_reserve(MOST_BLOCK_BYTES);
  return (set->view || !has_view) && set->slots && set->pages && set->blocks;
}

bool page_set_is_nearly_full(const struct page_set *set) {
  return set->page_count > MOST_PAGES / 2 || set->block_bytes > MOST_BLOCK_BYTES / 2;
}

// Whether a page and all its planes still fit.
static bool has_room(const struct page_set *set) {
  return set->page_count < MOST_PAGES &&
         set->block_bytes < MOST_BLOCK_BYTES - (size_t)(PLANES + 2) * BITS_BYTES;
}

static inline void *new_block(struct page_set *set, size_t size) {
  line *block = (line *)(set->blocks + set->block_bytes);
  set->block_bytes += size;
  for (size_t i = 0; i < size / sizeof *block; i++)
    block[i] = (line){0};
  return block;
}

static inline void show(const struct page_set *set, const struct page *page) {
  if (set->view)
    *page_set_view(set, page->touch, page->last_byte) =
        (struct page_bits){page->last_byte, (uintptr_t)page->bits - page_start(page) / 8};
}

static inline struct page *new_page(struct page_set *set, enum touch touch, uintptr_t address,
                                    site_number site, bool is_whole) {
  uint32_t *slot = &set->slots[slot_of_page(address)][touch];
  struct page *page = &set->pages[set->page_count];
  *page = (struct page){.last_byte = address | (VIEW_PAGE_BYTES - 1),
                        .bits = is_whole ? whole_page : new_block(set, BITS_BYTES),
                        .next_in_slot = *slot,
                        .first_site = site,
                        .touch = touch};
  // A process that is ending compares the sets of threads that still run.
  atomic_signal_fence(memory_order_release);
  *slot = (uint32_t)++set->page_count;
  return page;
}

static inline uint64_t *plane_of(struct page_set *set, struct page *page, unsigned bit) {
  if (!(page->flipped >> bit & 1)) {
    if (!page->planes)
      page->planes = new_block(set, PLANES * sizeof *page->planes);
    page->planes[bit] = new_block(set, PLANE_BYTES);
    atomic_signal_fence(memory_order_release);
    page->flipped |= 1 << bit;
  }
  return page->planes[bit];
}

// The bytes of pieces as they fall into successive words of bits.
struct pattern {
  unsigned __int128 bits; // from the start of a piece on
  unsigned stride, step;  // a word later, the pattern has moved by `step`
};

static struct pattern pattern_of(const struct access *pieces) {
  unsigned stride = (unsigned)pieces->stride;
  unsigned __int128 bits = ((unsigned __int128)1 << pieces->size) - 1;
  for (unsigned length = stride; length < 128; length *= 2)
    bits |= bits << length;
  return (struct pattern){bits, stride, 64 % stride};
}

// Adds the bytes from `from` to `last` of a page. With a pattern, `phase` is that of their first word.
static inline __attribute__((always_inline)) bool add_words(struct page_set *set, struct page *page,
                                                            size_t from, size_t last,
                                                            const struct pattern *pattern,
                                                            unsigned phase, site_number site) {
  uint64_t fresh[PAGE_WORDS], any = 0, *bits = page->bits, edge = UINT64_MAX << from % 64;
  size_t first_word = from / 64, last_word = last / 64;
  for (size_t word = first_word; word <= last_word; word++, edge = UINT64_MAX) {
    if (pattern) {
      edge &= (uint64_t)(pattern->bits >> phase % 64);
      phase += pattern->step;
      phase -= phase >= pattern->stride ? pattern->stride : 0;
    }
    if (word == last_word)
      edge &= UINT64_MAX >> (63 - last % 64);
    any |= fresh[word] = edge & ~bits[word];
    bits[word] |= edge;
  }
  for (unsigned flips = any ? site ^ page->first_site : 0; flips; flips &= flips - 1) {
    uint64_t *plane = plane_of(set, page, (unsigned)__builtin_ctz(flips));
    for (size_t word = first_word; word <= last_word; word++)
      plane[word] |= fresh[word];
  }
  return any;
}

static inline __attribute__((always_inline)) bool add_span(struct page_set *set, enum touch touch,
                                                           uintptr_t start, uintptr_t last,
                                                           const struct pattern *pattern,
                                                           site_number site) {
  bool is_new = false;
  for (uintptr_t at = start; at <= last; at = (at | (VIEW_PAGE_BYTES - 1)) + 1) {
    size_t from = at % VIEW_PAGE_BYTES, to = last - (at - from);
    to = to < VIEW_PAGE_BYTES ? to : VIEW_PAGE_BYTES - 1;
    if (!has_room(set))
      return true;
    struct page *page = page_set_find(set, touch, at);
    if (!page) {
      page = new_page(set, touch, at, site, !pattern && to - from == VIEW_PAGE_BYTES - 1);
      is_new = true;
    }
    show(set, page);
    if (page->bits == whole_page)
      continue;
    // The word may begin up to 63 bytes before the first piece.
    size_t distance = at - at % 64 - start + (pattern ? (size_t)64 * pattern->stride : 0);
    is_new |=
        add_words(set, page, from, to, pattern, pattern ? distance % pattern->stride : 0, site);
  }
  return is_new;
}

static __attribute__((noinline)) bool add_spaced(struct page_set *set, enum touch touch,
                                                 const struct access *pieces, site_number site) {
  enum { FEWEST_FOR_PATTERN = 4 };
  uintptr_t at = (uintptr_t)pieces->address, last_piece = at + (pieces->count - 1) * pieces->stride;
  if (pieces->stride <= 64 && pieces->count >= FEWEST_FOR_PATTERN) {
    struct pattern pattern = pattern_of(pieces);
    return add_span(set, touch, at, last_piece + pieces->size - 1, &pattern, site);
  }
  bool is_new = false;
  for (; at <= last_piece; at += pieces->stride)
    is_new |= add_span(set, touch, at, at + pieces->size - 1, NULL, site);
  return is_new;
}

bool page_set_add(struct page_set *set, enum touch touch, const struct access *pieces,
                  site_number site) {
  if (pieces->count > 1)
    return add_spaced(set, touch, pieces, site);
  uintptr_t start = (uintptr_t)pieces->address;
  return add_span(set, touch, start, start + pieces->size - 1, NULL, site);
}

static void remove_from_page(struct page_set *set, struct page *page, uintptr_t start,
                             uintptr_t last) {
  if (last < page_start(page) || start > page->last_byte || !has_room(set))
    return;
  if (page->bits == whole_page) {
    page->bits = new_block(set, BITS_BYTES);
    for (size_t word = 0; word < PAGE_WORDS; word++)
      page->bits[word] = UINT64_MAX;
    show(set, page);
  }
  size_t from = start > page_start(page) ? start % VIEW_PAGE_BYTES : 0;
  size_t to = last < page->last_byte ? last % VIEW_PAGE_BYTES : VIEW_PAGE_BYTES - 1;
  uint64_t bytes = UINT64_MAX << from % 64;
  for (size_t word = from / 64; word <= to / 64; word++, bytes = UINT64_MAX) {
    if (word == to / 64)
      bytes &= UINT64_MAX >> (63 - to % 64);
    page->bits[word] &= ~bytes;
    for (unsigned flips = page->flipped; flips; flips &= flips - 1)
      page->planes[__builtin_ctz(flips)][word] &= ~bytes;
  }
}

void page_set_remove(struct page_set *set, enum touch touch, uintptr_t address, size_t size) {
  uintptr_t last = address + size - 1;
  set->generation++;
  if (size / VIEW_PAGE_BYTES > set->page_count) {
    for (struct page *page = set->pages; page < set->pages + set->page_count; page++)
      if (page->touch == touch)
        remove_from_page(set, page, address, last);
    return;
  }
  for (uintptr_t at = address; at <= last; at = (at | (VIEW_PAGE_BYTES - 1)) + 1) {
    struct page *page = page_set_find(set, touch, at);
    if (page)
      remove_from_page(set, page, address, last);
  }
}

void page_set_clear(struct page_set *set) {
  for (const struct page *page = set->pages; page < set->pages + set->page_count; page++) {
    set->slots[slot_of_page(page->last_byte)][page->touch] = 0;
    if (set->view)
      page_set_view(set, page->touch, page->last_byte)->last_byte = 0;
  }
  set->page_count = set->block_bytes = 0;
  set->generation++;
}

void page_set_shrink(struct page_set *set) {
  if (set->view)
    pages_release(set->view, PAGE_SET_SLOTS * sizeof *set->view);
  pages_release((void *)set->slots, PAGE_SET_SLOTS * sizeof *set->slots);
  pages_release(set->pages, MOST_PAGES * sizeof *set->pages);
  pages_release(set->blocks, MOST_BLOCK_BYTES);
}

site_number page_site_of(const struct page *page, size_t word, uint64_t *bytes) {
  uint64_t lowest = *bytes & -*bytes;
  unsigned site = page->first_site;
  for (unsigned flips = page->flipped; flips; flips &= flips - 1) {
    uint64_t plane = page->planes[__builtin_ctz(flips)][word];
    site ^= plane & lowest ? flips & -flips : 0;
    *bytes &= plane & lowest ? plane : ~plane;
  }
  return (site_number)site;
}
