// What the files of this folder share. Others need only access.h.
#pragma once

#include "model/feature.h"
#include "tsan/private/thread_state.h"

// Numbers for the places at which one thread makes accesses. A site is an instruction together with
// its callers in the region, so that a race found later still has both stacks.

typedef uint16_t site_number;

// Of a deeper stack, the frames between the outermost and the innermost are left out.
enum { SITES_MOST = 1 << 14, SITE_FRAMES = 16, SITE_OUTER_FRAMES = 5 };

struct site {
  const void *code;
  uint32_t frame_count;
  bool is_atomic;
  uintptr_t frames[SITE_FRAMES + 1];
};

// Written by its thread alone. An entry of the index is a site's hash with its number in the low bits.
struct sites {
  size_t region_depth; // the frames below it are the same throughout a barrier interval
  unsigned count;
  uint64_t index[2 * SITES_MOST];
  struct site list[SITES_MOST];
};

// Once the table is full, a new site gets the number of an old one with the same instruction.
site_number sites_add(struct sites *sites, uint64_t hash, const struct access *access,
                      bool is_atomic, struct shadow_stack stack);

// Empties a table that is filling up. No number may be in use.
void sites_make_room(struct sites *sites);

static inline bool sites_are_scarce(const struct sites *sites) {
  return sites->count > SITES_MOST - SITES_MOST / 8;
}

static inline uint64_t sites_mix(uint64_t hash, uintptr_t frame) {
  return (hash << 19 | hash >> 45) + frame;
}

// Of a stack that is too deep, only the frames that a site keeps count.
static inline uint64_t sites_hash_of_callers(const struct sites *sites, struct shadow_stack stack) {
  const uintptr_t *frame = stack.start + sites->region_depth;
  uint64_t hash = 0;
  if (stack.top - frame > SITE_FRAMES) {
    hash = frame[SITE_OUTER_FRAMES - 1];
    frame = stack.top - (SITE_FRAMES - SITE_OUTER_FRAMES);
  }
  for (; frame < stack.top; frame++)
    hash = sites_mix(hash, *frame);
  return hash;
}

static inline uint64_t sites_hash(uint64_t callers, const void *code) {
  return sites_mix(callers, (uintptr_t)code) * 0x9e3779b97f4a7c15;
}

// Looks in the likeliest place alone, and returns -1 if the site is not there.
static inline int sites_find(const struct sites *sites, uint64_t hash) {
  uint64_t entry = sites->index[hash >> 49];
  return (entry ^ hash) >> 16 == 0 ? (site_number)entry : -1;
}

// The bytes that one thread has touched: for each page and each kind of touch, one bit a byte.
//
// Each byte also has the site that first touched it. Mostly a whole page has one. Otherwise a byte's
// site is the page's first, with some bits of its number flipped, and for each bit that is ever
// flipped the page has a *plane* that tells for which bytes.

enum { PAGE_WORDS = VIEW_PAGE_BYTES / 64, PAGE_SET_SLOTS = 1 << 18, PLANES = 16 };

enum touch {
  TOUCH_READ,
  TOUCH_WRITE,
  TOUCH_ALLOCATE,
  TOUCH_FREE,
  TOUCH_ERASE, // TSan forgot the bytes' history, as when they are mapped anew
  TOUCH_KINDS,
};

struct page {
  uintptr_t last_byte;
  uint64_t *bits;    // shared, and never written, if the page was filled at a stroke
  uint64_t **planes; // those that `flipped` names are there
  uint32_t next_in_slot;
  site_number first_site, flipped;
  enum touch touch;
};

// Written by its thread alone. Its tables are large, and cost memory only where they are used.
struct page_set {
  struct page_slot *view;         // NULL unless the plugin's code consults this set
  uint32_t (*slots)[TOUCH_KINDS]; // 1 + the index of the first page, or 0
  struct page *pages;
  char *blocks;
  size_t page_count, block_bytes;
  uint32_t generation; // changes whenever bytes are taken out
};

// Returns false if there is no address space for it.
bool page_set_create(struct page_set *set, bool has_view);

// Returns whether a byte was new. A set that is exhausted adds no more pages, and calls all new.
// The pieces must not touch each other, and must begin with the lowest.
bool page_set_add(struct page_set *set, enum touch touch, const struct access *pieces,
                  site_number site);

void page_set_remove(struct page_set *set, enum touch touch, uintptr_t address, size_t size);
void page_set_clear(struct page_set *set);

// Gives the memory of an empty set back to the system.
void page_set_shrink(struct page_set *set);

static inline size_t page_set_bytes(const struct page_set *set) {
  return set->block_bytes +
         set->page_count * (sizeof(struct page) + sizeof *set->slots + sizeof(struct page_slot));
}

// Whether it will soon be exhausted.
bool page_set_is_nearly_full(const struct page_set *set);

static inline uintptr_t page_start(const struct page *page) {
  return page->last_byte - (VIEW_PAGE_BYTES - 1);
}

static inline size_t slot_of_page(uintptr_t address) {
  return address / VIEW_PAGE_BYTES % PAGE_SET_SLOTS;
}

static inline struct page_bits *page_set_view(const struct page_set *set, enum touch touch,
                                              uintptr_t address) {
  struct page_slot *slot = &set->view[slot_of_page(address)];
  return touch == TOUCH_READ ? &slot->read : &slot->written;
}

static inline struct page *page_set_find(const struct page_set *set, enum touch touch,
                                         uintptr_t address) {
  uint32_t link = set->slots[slot_of_page(address)][touch];
  while (link && set->pages[link - 1].last_byte != (address | (VIEW_PAGE_BYTES - 1)))
    link = set->pages[link - 1].next_in_slot;
  return link ? &set->pages[link - 1] : NULL;
}

// Adds bytes of one word of bits. Returns false, with no effect, if none is new or a plane is missing.
static inline bool page_add_word(struct page *page, size_t word, uint64_t bytes, site_number site) {
  unsigned flips = site ^ page->first_site;
  bytes &= ~page->bits[word];
  if (!bytes || flips & ~page->flipped)
    return false;
  page->bits[word] |= bytes;
  for (; flips; flips &= flips - 1)
    page->planes[__builtin_ctz(flips)][word] |= bytes;
  return true;
}

// Returns the site of the lowest of some bytes of a word of bits, and keeps only those of that site.
site_number page_site_of(const struct page *page, size_t word, uint64_t *bytes);

// Takes the lowest span of adjacent bits from a word. Returns its length.
static inline unsigned take_span(uint64_t *bits, unsigned *first) {
  *first = (unsigned)__builtin_ctzll(*bits);
  uint64_t rest = *bits & (*bits + (*bits & -*bits)), span = *bits ^ rest;
  *bits = rest;
  return 64 - (unsigned)__builtin_clzll(span) - *first;
}

// While it has observers, listeners get all of a thread's accesses; see access.h.
extern _Thread_local int __archer_observers __attribute__((tls_model("initial-exec")));

static inline bool view_is_observed(void) {
  return __archer_observers;
}

// A thread's footprint is what it has touched in the current barrier interval.
//
// While a member of the only running team makes no other synchronization, nothing orders its accesses
// with those of its teammates in the same interval. So it *holds* them back from TSan, and at the
// barrier each overlap with another member's footprint is a race. Before any synchronization it
// hands them to TSan, under the clock at which they were made, and then *passes* each access on.
// What TSan gets is noted too for as long as some teammate holds, since that one must be compared.

enum {
  NEVER_QUICK = 1,
  HABITS = 1024,
  RECENT_RANGES = 512,
  MOST_MEMBERS = 256,
  INTERVAL_STEP = 2 * MOST_MEMBERS
};

// What a thread remembers of the intervals that follow one barrier or fork.
struct habit {
  uint32_t key;
  uint8_t executions;
  bool synchronizes, is_too_large;
};

// Written by its thread alone. The thread that compares reads it while its own waits at the barrier.
struct footprint {
  bool holds;
  bool is_busy;            // the library is at work, so that a signal handler's accesses go to TSan
  bool is_noting;          // a teammate may be holding
  atomic_bool has_arrived; // at the barrier, where it may still run tasks
  bool withholds;          // it holds, and has begun to keep accesses from TSan
  bool has_synchronized;
  long early_bytes;     // what it still passes on although it holds
  unsigned until_cache; // accesses that are not worth remembering, as after a synchronization
  size_t budgeted_bytes;
  void *state; // TSan's, of the current fiber
  // While the history stays at `quick_at`, the thread withholds, and `callers` is its stack's hash.
  const volatile uintptr_t *history_position;
  uintptr_t quick_at;
  uint64_t callers;
  struct sites *sites;
  // While it holds, its reads and writes. Otherwise those passed on since it last synchronized.
  struct page_set touched;
  struct page_set noted;

  // Ranges that `touched` has, or that TSan has seen, if they are of the set's generation.
  struct recent_range {
    const char *address;
    size_t size, count;
    int32_t stride;
    uint32_t generation;
  } recent_ranges[2][RECENT_RANGES];

  bool is_usable;
  struct habit *habit, habits[HABITS];
  struct thread *thread;
  void *native_state;
  fiber_id native_fiber;
  struct member *member;
  size_t region_depth; // of the native stack
  uint64_t interval;   // 0 outside one
};

extern _Thread_local struct footprint *__archer_footprint
    __attribute__((tls_model("initial-exec")));

// What the members of the team that may hold share. An interval's number is never used again.
extern struct footprints {
  const struct sanitizer_link *sanitizer; // NULL while footprints are off
  unsigned team_size;
  struct footprint *members[MOST_MEMBERS];
  _Atomic uint64_t must_pass; // the latest interval in which nobody may go on holding
  _Atomic uint64_t surveyed;  // the same, once `changed_by_holders` is known
  bool *changed_by_holders;   // for each slot of a page: by those that were at the barrier by then
  _Alignas(CACHE_LINE) _Atomic uint64_t
      passing;                           // an interval, and in the low bits the members that pass
  _Alignas(CACHE_LINE) struct spin lock; // held to compare, or to hand over at a barrier
  _Atomic uint64_t held;                 // the latest interval at whose end somebody held
  _Atomic uint64_t compared;             // the latest interval that was
  _Atomic uint64_t withheld;             // the same as `held`, of accesses that TSan has not seen
  atomic_int mpi_operations;             // not 0 while any is pending
} footprints;

// Once a team has run out of room, only those that had come to the barrier still hold. Noting every
// read for their sake would take all the memory that was to be saved.
static inline bool is_worth_noting(const struct footprint *own, enum touch touch, uintptr_t first,
                                   uintptr_t last) {
  return touch != TOUCH_READ || footprints.surveyed != own->interval ||
         (first ^ last) >= VIEW_PAGE_BYTES || footprints.changed_by_holders[slot_of_page(first)];
}

// A block that is too large for a bit a byte is erased with a bit a page, at addresses that no memory has.
static inline uintptr_t bulk_address_of(uintptr_t address) {
  return UINT64_C(1) << 60 | address / VIEW_PAGE_BYTES;
}

// Returns whether TSan needs the access.
bool footprint_take(struct footprint *own, const struct access *access);

static inline struct recent_range *footprint_recent(struct footprint *own, bool writes,
                                                    const char *address) {
  return &own->recent_ranges[writes][(uintptr_t)address * 0x9e3779b97f4a7c15 >> 55];
}

// A kernel that works in blocks comes back to the same rows again and again.
static inline bool footprint_has_range(struct footprint *own, const struct access *access) {
  const struct recent_range *recent = footprint_recent(own, access->writes, access->address);
  return recent->address == access->address && recent->size >= access->size &&
         recent->count >= access->count && recent->generation == own->touched.generation &&
         (access->count == 1 || recent->stride == access->stride);
}

// The commonest case by far: a few bytes of a known page, from a known site, with no call since the
// last access. Returns false, with no effect, in any other. No signal handler can run meanwhile.
static inline __attribute__((always_inline)) bool
footprint_hold_quickly(const struct footprint *own, enum touch touch, uintptr_t address,
                       size_t size, const void *code) {
  if (is_ignored(state_word_of(own->state)) || size - 1 >= 64 - address % 64)
    return false;
  int site = sites_find(own->sites, sites_hash(own->callers, code));
  if (site < 0)
    return false;
  struct page *page = page_set_find(&own->touched, touch, address);
  return page && page_add_word(page, address % VIEW_PAGE_BYTES / 64,
                               UINT64_MAX >> (64 - size) << address % 64, (site_number)site);
}

// The same for a thread that passes: a word or half of one, which is remembered if its page is in
// view. Returns false, with no effect, in any other case. If true, TSan needs the access.
static inline __attribute__((always_inline)) bool
footprint_pass_quickly(struct footprint *own, enum touch touch, uintptr_t address, size_t size) {
  if ((size != 8 && size != 4) || address & (size - 1) || view_is_observed())
    return false;
  if (!own || own->is_busy || is_ignored(state_word_of(own->state)))
    return true;
  if (own->holds || (own->is_noting && is_worth_noting(own, touch, address, address)))
    return false;
  if (own->until_cache) {
    own->until_cache--;
    return true;
  }
  const struct page_bits *page = page_set_view(&own->touched, touch, address);
  uint8_t *bits = (uint8_t *)(page->origin + address / 8), bytes = ((1 << size) - 1) << address % 8;
  if (page->last_byte != (address | (VIEW_PAGE_BYTES - 1)) || (*bits & bytes) == bytes)
    return false;
  *bits |= bytes;
  return true;
}

// Tells the calling thread's footprint, if it has one, of something that TSan sees by another way.
void footprint_note(enum touch touch, const void *address, size_t size, const void *site,
                    bool is_atomic);

// Hands what the thread holds to TSan, and has it pass on for the rest of the interval.
void footprint_stop_holding(struct footprint *own);

// Forgets all, as the interval has ended or no teammate holds.
void footprint_clear(struct footprint *own);

// Tells the team that the thread does not hold in this interval.
void footprint_count_as_passing(const struct footprint *own);

// A thread's view tells the plugin's code whether to run its checked or its unchecked clones, and
// which accesses it may skip; see abi/link.h.

void view_connect(const struct bridge *bridge, bool is_executable);

// Comes on the thread itself, after a change of what its view depends on.
void view_update(const struct thread *thread);

// Has the calling thread skip no access, until the next update.
void view_check_all(void);

// Whether all that runs in the process is the work of OpenMP's teams.
bool view_has_only_teams(void);

// Has TSan check the accesses that the calling thread has held back, each with the stack that it had.
void hand_over(struct footprint *own);

// Comes first. Returns false if there is no address space.
bool footprints_prepare_comparing(void);

// Reports the overlaps between the footprints of a team's members. The caller holds footprints.lock.
void footprints_compare(uint64_t interval);

// Has each thread's footprint told of each edge that TSan is about to make, whoever asks for it.
// Returns whether the bridge shows all that footprints rely on.
bool synchronization_start(struct sanitizer_link *sanitizer);

// Comes whenever modules have been loaded. `sanitizer` is the executable's, or NULL.
void intervals_start(struct sanitizer_link *sanitizer, size_t units_from_plugin);
