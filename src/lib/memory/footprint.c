#include "memory/parts.h"

#include <sys/resource.h>

enum { MEBIBYTE = 1 << 20, LONGEST_CACHED = 256, SMALL_TEAM = 4 };

_Thread_local struct footprint *__archer_footprint __attribute__((tls_model("initial-exec")));
struct footprints footprints;

static atomic_size_t budgeted_bytes, most_budgeted_bytes; // of all threads

void footprint_count_as_passing(const struct footprint *own) {
  uint64_t seen = atomic_load_explicit(&footprints.passing, memory_order_relaxed);
  while (!atomic_compare_exchange_weak(&footprints.passing, &seen,
                                       (seen > own->interval ? seen : own->interval) + 1)) {
  }
}

static void give_memory_back(struct footprint *own) {
  page_set_shrink(&own->touched);
  if (!own->noted.page_count)
    page_set_shrink(&own->noted);
  budgeted_bytes -= own->budgeted_bytes;
  own->budgeted_bytes = 0;
}

void footprint_clear(struct footprint *own) {
  page_set_clear(&own->touched);
  page_set_clear(&own->noted);
  own->quick_at = NEVER_QUICK;
  own->holds = own->withholds = own->is_noting = false;
  if (own->budgeted_bytes && own->interval == footprints.must_pass)
    give_memory_back(own);
}

static inline bool is_noting(struct footprint *own) {
  if (!own->is_noting || own->holds)
    return own->is_noting;
  if (atomic_load_explicit(&footprints.passing, memory_order_relaxed) ==
      own->interval + footprints.team_size)
    footprint_clear(own);
  return own->is_noting;
}

// TSan's shadow would take twice what the program touches, whatever the number of threads. A large
// team gives up sooner, since it then needs both for a while.
static bool fits_budget(struct footprint *own, size_t bytes) {
  enum { ALWAYS_FITS = 16 * MEBIBYTE };
  size_t growth = bytes - own->budgeted_bytes;
  size_t total = atomic_fetch_add(&budgeted_bytes, growth) + growth;
  own->budgeted_bytes = bytes;
  if (total > most_budgeted_bytes)
    most_budgeted_bytes = total;
  struct rusage usage;
  if (total < ALWAYS_FITS || syscall(SYS_getrusage, RUSAGE_SELF, &usage) != 0)
    return true;
  double program = 1024.0 * (double)usage.ru_maxrss - (double)most_budgeted_bytes;
  double share = footprints.team_size > SMALL_TEAM ? 1.25 : 1.75;
  return (double)total < ALWAYS_FITS + share * program && !page_set_is_nearly_full(&own->touched) &&
         !page_set_is_nearly_full(&own->noted);
}

static void mark_changed_pages(const struct page_set *set) {
  for (const struct page *page = set->pages; page < set->pages + set->page_count; page++)
    footprints.changed_by_holders[slot_of_page(page->last_byte)] |= page->touch != TOUCH_READ;
}

// A member that arrives at the barrier from now on sees that it must pass.
static void make_team_pass(uint64_t interval) {
  if (atomic_exchange(&footprints.must_pass, interval) == interval)
    return;
  spin_lock(&footprints.lock);
  pages_release(footprints.changed_by_holders, PAGE_SET_SLOTS);
  for (unsigned index = 0; index < footprints.team_size; index++) {
    const struct footprint *other = footprints.members[index];
    if (other && other->has_arrived && other->holds) {
      mark_changed_pages(&other->touched);
      mark_changed_pages(&other->noted);
    }
  }
  footprints.surveyed = interval;
  spin_unlock(&footprints.lock);
}

static inline bool may_go_on_holding(struct footprint *own) {
  size_t bytes = page_set_bytes(&own->touched) + page_set_bytes(&own->noted);
  if (bytes > own->budgeted_bytes + MEBIBYTE / 4 && !fits_budget(own, bytes))
    make_team_pass(own->interval);
  return atomic_load_explicit(&footprints.must_pass, memory_order_relaxed) != own->interval &&
         !sites_are_scarce(own->sites);
}

static inline site_number number_of(struct footprint *own, const struct access *access,
                                    bool is_atomic) {
  struct shadow_stack stack = shadow_stack_of(own->state);
  own->callers = sites_hash_of_callers(own->sites, stack);
  uint64_t hash = sites_hash(own->callers + is_atomic, access->site);
  int known = sites_find(own->sites, hash);
  return known >= 0 ? (site_number)known : sites_add(own->sites, hash, access, is_atomic, stack);
}

void footprint_stop_holding(struct footprint *own) {
  own->is_busy = true;
  own->withholds = false;
  own->quick_at = NEVER_QUICK;
  if (own->has_arrived)
    spin_lock(&footprints.lock);
  // After the comparison only a signal handler, or the thread's end, comes here.
  if (footprints.compared < own->interval) {
    footprint_count_as_passing(own);
    uint64_t passing = footprints.passing;
    own->is_noting = passing != own->interval + footprints.team_size;
    if (own->touched.page_count)
      hand_over(own);
    // The barrier's release has been made, and must now cover these accesses too.
    if (own->has_arrived)
      clock_release(&own->member->team->barrier[own->member->task->phase], own->native_fiber);
  }
  own->holds = false;
  page_set_clear(&own->touched);
  if (own->budgeted_bytes && footprints.must_pass == own->interval)
    give_memory_back(own);
  if (own->has_arrived)
    spin_unlock(&footprints.lock);
  own->is_busy = false;
}

// Returns whether TSan needs the access.
static inline bool hold(struct footprint *own, const struct access *access) {
  bool is_new = page_set_add(&own->touched, access->writes, access, number_of(own, access, false));
  if (own->withholds && !view_is_observed())
    own->quick_at = *own->history_position;
  if (own->withholds || !is_new)
    return false;
  enum { BYTES_OF_A_CALL = 16 };
  own->early_bytes -= BYTES_OF_A_CALL + (long)(access->size * access->count);
  own->withholds = own->early_bytes < 0;
  return !own->withholds;
}

// The members of a large team share what those of a small one get.
static bool is_cache_full(const struct footprint *own) {
  enum { BYTES_OF_TEAM = 8 * MEBIBYTE };
  const struct member *member = thread_member(own->thread);
  size_t shares = member && member->team_size > SMALL_TEAM ? member->team_size : SMALL_TEAM;
  return page_set_bytes(&own->touched) * shares > BYTES_OF_TEAM;
}

static bool pass(struct footprint *own, const struct access *access) {
  if (own->until_cache)
    own->until_cache--;
  else if (is_cache_full(own))
    own->until_cache = UINT_MAX;
  else if (access->size <= LONGEST_CACHED &&
           !page_set_add(&own->touched, access->writes, access, 0))
    return false;
  uintptr_t first = (uintptr_t)access->address;
  uintptr_t last = first + (access->count - 1) * access->stride + access->size - 1;
  if (is_noting(own) && is_worth_noting(own, access->writes, first, last))
    page_set_add(&own->noted, access->writes, access, number_of(own, access, false));
  return true;
}

// A loop that runs off its array must crash as it would have, and not fill memory with bits.
static inline bool is_vast(const struct access *access) {
  return access->size > (size_t)4096 * MEBIBYTE || access->count > (size_t)1024 * MEBIBYTE;
}

bool footprint_take(struct footprint *own, const struct access *access) {
  if (own->is_busy || is_ignored(state_word_of(own->state)))
    return true;
  if (own->holds && (is_vast(access) || !may_go_on_holding(own)))
    footprint_stop_holding(own);
  own->is_busy = true;
  atomic_signal_fence(memory_order_seq_cst);
  bool is_needed = own->holds ? hold(own, access) : is_vast(access) || pass(own, access);
  if (!view_is_observed() && (access->count > 1 || access->size > VIEW_WIDEST_ACCESS) &&
      access->stride == (int32_t)access->stride)
    *footprint_recent(own, access->writes, access->address) =
        (struct recent_range){access->address, access->size, access->count, (int32_t)access->stride,
                              own->touched.generation};
  atomic_signal_fence(memory_order_seq_cst);
  own->is_busy = false;
  return is_needed;
}

void footprint_note(enum touch touch, const void *address, size_t size, const void *site,
                    bool is_atomic) {
  enum { LARGEST_IN_BITS = 16 * MEBIBYTE };
  struct footprint *own = __archer_footprint;
  if (!own || own->is_busy || !size ||
      (touch <= TOUCH_WRITE && is_ignored(state_word_of(own->state))))
    return;
  own->is_busy = true;
  struct access access = {.site = site, .address = address, .size = size, .count = 1};
  uintptr_t start = (uintptr_t)address;
  // What the thread did to the bytes must not reach TSan later, when they are another object's.
  if (touch >= TOUCH_FREE) {
    page_set_remove(&own->touched, TOUCH_READ, start, size);
    page_set_remove(&own->touched, TOUCH_WRITE, start, size);
  }
  if (is_noting(own)) {
    if (touch >= TOUCH_ALLOCATE && size > LARGEST_IN_BITS) {
      access.size = LARGEST_IN_BITS;
      uintptr_t first = bulk_address_of(start), last = bulk_address_of(start + size - 1);
      struct access bulk = {.address = (const char *)first, .size = last - first + 1, .count = 1};
      if (touch != TOUCH_FREE)
        page_set_add(&own->noted, TOUCH_ERASE, &bulk, 0);
    }
    page_set_add(&own->noted, touch, &access, number_of(own, &access, is_atomic));
  }
  own->is_busy = false;
}
