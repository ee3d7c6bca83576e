// Pages that were changed go into one table, in which each page of each member is then looked up. So
// members are compared in pairs only on a page that both have touched.
#include "memory/parts.h"

enum { MOST_CHANGES = 1 << 26, REPORTS_REMEMBERED = 1 << 12 };

struct side {
  const struct page *page;
  const struct footprint *owner;
  bool is_held; // TSan has not judged it
};

// A member's change of a page, which heads the list of the earlier ones of the same slot.
struct change {
  struct side side;
  uint32_t earlier;
};

static uint32_t *slots; // 1 + the index of the latest change, or 0
static struct change *changes;
static size_t change_count;

static uint32_t *latest_change(const struct page *page) {
  return &slots[slot_of_page(page->last_byte)];
}

static const struct change *change_at(size_t link) {
  return link ? &changes[link - 1] : NULL;
}

#define EACH_CHANGE(each, link)                                                                    \
  for (const struct change *(each) = change_at(link); each; (each) = change_at((each)->earlier))

static uint64_t renewed_in_bulk(const struct footprint *owner, uintptr_t address) {
  uintptr_t bulk = bulk_address_of(address);
  const struct page *page = page_set_find(&owner->noted, TOUCH_ERASE, bulk);
  return page && page->bits[bulk % VIEW_PAGE_BYTES / 64] >> bulk % 64 & 1 ? UINT64_MAX : 0;
}

// The allocator hands memory from one thread to another with no edge. Bytes that one side has
// allocated and somebody else has freed were two objects in this interval.
static uint64_t changed_hands(const struct side sides[2], size_t word) {
  uintptr_t address = page_start(sides[0].page) + 64 * word;
  uint64_t erased = 0, allocated[2] = {0}, freed_by_others[2] = {0};
  EACH_CHANGE (change, *latest_change(sides[0].page)) {
    const struct page *page = change->side.page;
    uint64_t bytes = page->last_byte == sides[0].page->last_byte ? page->bits[word] : 0;
    erased |= page->touch == TOUCH_ERASE ? bytes : 0;
    for (int i = 0; i < 2; i++) {
      bool is_own = change->side.owner == sides[i].owner;
      allocated[i] |= page->touch == TOUCH_ALLOCATE && is_own ? bytes : 0;
      freed_by_others[i] |= page->touch == TOUCH_FREE && !is_own ? bytes : 0;
    }
  }
  return erased | (allocated[0] & freed_by_others[0]) | (allocated[1] & freed_by_others[1]) |
         renewed_in_bulk(sides[0].owner, address) | renewed_in_bulk(sides[1].owner, address);
}

static struct reenacted_access access_at(const struct side *side, size_t word, uint64_t *bytes) {
  const struct footprint *owner = side->owner;
  const struct site *site = &owner->sites->list[page_site_of(side->page, word, bytes)];
  return (struct reenacted_access){.thread_number = owner->member->index,
                                   .outer_frames = shadow_stack_of(owner->native_state).start,
                                   .outer_count = owner->region_depth,
                                   .inner_frames = site->frames,
                                   .inner_count = site->frame_count,
                                   .site = site->code,
                                   .writes = side->page->touch != TOUCH_READ,
                                   .is_atomic = site->is_atomic};
}

static uint64_t hash_of(const struct reenacted_access *access) {
  uint64_t hash = (uintptr_t)access->site;
  for (size_t i = 0; i < access->inner_count; i++)
    hash = table_hash(access->inner_frames[i], hash);
  return hash;
}

// TSan would drop the same pair of stacks too, but only after replaying its history.
static bool is_new(const struct reenacted_access accesses[2], uint64_t region) {
  static uint64_t reported[REPORTS_REMEMBERED];
  static char drops_equal_stacks[2];
  if (!drops_equal_stacks[0] &&
      !tsan_option("suppress_equal_stacks", drops_equal_stacks, sizeof drops_equal_stacks))
    drops_equal_stacks[0] = '1';
  uint64_t hash = table_hash(hash_of(&accesses[0]) + hash_of(&accesses[1]), region);
  if (reported[hash % REPORTS_REMEMBERED] == hash && drops_equal_stacks[0] != '0')
    return false;
  reported[hash % REPORTS_REMEMBERED] = hash;
  return true;
}

static void report(const struct side sides[2], size_t word, uint64_t overlap) {
  while (overlap) {
    // One word of TSan's at a time.
    uint64_t bytes = overlap & UINT64_C(0xff) << (__builtin_ctzll(overlap) & ~7);
    struct reenacted_access accesses[2];
    for (int i = 0; i < 2; i++)
      accesses[i] = access_at(&sides[i], word, &bytes);
    unsigned first, size = take_span(&bytes, &first);
    overlap &= ~(((UINT64_C(1) << size) - 1) << first);
    if (is_new(accesses, (uintptr_t)sides[0].owner->member->team->site))
      reenact_race(footprints.sanitizer,
                   (const char *)page_start(sides[0].page) + 64 * word + first, size, accesses);
  }
}

static void compare_pair(const struct side *one, const struct side *other) {
  bool may_race = one->owner != other->owner && (one->is_held || other->is_held) &&
                  one->page->last_byte == other->page->last_byte &&
                  one->page->touch != TOUCH_ERASE && other->page->touch != TOUCH_ERASE;
  uint64_t any = 0;
  for (size_t word = 0; may_race && word < PAGE_WORDS; word++)
    any |= one->page->bits[word] & other->page->bits[word];
  struct side sides[2] = {*one, *other};
  for (size_t word = 0; any && word < PAGE_WORDS; word++) {
    uint64_t overlap = one->page->bits[word] & other->page->bits[word];
    if (overlap)
      report(sides, word, overlap & ~changed_hands(sides, word));
  }
}

static void compare_with(const struct side *side, uint32_t link) {
  EACH_CHANGE (change, link)
    compare_pair(&change->side, side);
}

static void add_change(const struct side *side) {
  if (side->page->touch == TOUCH_READ || change_count == MOST_CHANGES)
    return;
  uint32_t *slot = latest_change(side->page);
  changes[change_count] = (struct change){*side, *slot};
  *slot = (uint32_t)++change_count;
}

static void compare_read(const struct side *side) {
  if (side->page->touch == TOUCH_READ)
    compare_with(side, *latest_change(side->page));
}

static inline void visit_pages(uint64_t interval, void (*visit)(const struct side *)) {
  for (unsigned index = 0; index < footprints.team_size; index++) {
    const struct footprint *owner = footprints.members[index];
    if (!owner || owner->interval != interval)
      continue;
    for (size_t i = 0; owner->holds && i < owner->touched.page_count; i++)
      visit(&(struct side){&owner->touched.pages[i], owner, true});
    // A release stands in for all that its thread held of the block.
    for (size_t i = 0; i < owner->noted.page_count; i++)
      visit(&(struct side){&owner->noted.pages[i], owner,
                           owner->holds && owner->noted.pages[i].touch == TOUCH_FREE});
  }
}

bool footprints_prepare_comparing(void) {
  slots = pages_reserve(PAGE_SET_SLOTS * sizeof *slots);
  changes = pages_reserve(MOST_CHANGES * sizeof *changes);
  footprints.changed_by_holders = pages_reserve(PAGE_SET_SLOTS);
  return slots && changes && footprints.changed_by_holders;
}

void footprints_compare(uint64_t interval) {
  visit_pages(interval, add_change);
  for (size_t i = 0; i < change_count; i++)
    compare_with(&changes[i].side, changes[i].earlier);
  if (change_count)
    visit_pages(interval, compare_read);
  for (size_t i = 0; i < change_count; i++)
    *latest_change(changes[i].side.page) = 0;
  change_count = 0;
}
