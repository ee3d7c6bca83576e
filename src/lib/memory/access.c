#include "memory/access.h"

#include "memory/parts.h"

void accesses_observe(struct thread *thread, bool begins) {
  __archer_observers += begins ? 1 : -1;
  view_update(thread);
}

void access_check(const void *address, size_t size, bool writes, const void *site) {
  footprint_note(writes, address, size, site, false);
  tsan_check_span(address, size, writes, site);
}

// Has the pieces begin with the lowest. Pieces that touch or overlap are one.
static inline void join_pieces(struct access *access) {
  if (access->stride < 0) {
    access->address += (ptrdiff_t)(access->count - 1) * access->stride;
    access->stride = -access->stride;
  }
  if (access->count > 1 && (size_t)access->stride <= access->size) {
    access->size += (access->count - 1) * access->stride;
    access->count = 1;
  }
}

static bool on_sanitizer(enum sanitizer_event event, const char *address, size_t size,
                         const void *site) {
  static const enum touch touches[] = {
      [SANITIZER_READ] = TOUCH_READ,         [SANITIZER_WRITE] = TOUCH_WRITE,
      [SANITIZER_ATOMIC_READ] = TOUCH_READ,  [SANITIZER_ATOMIC_WRITE] = TOUCH_WRITE,
      [SANITIZER_ALLOCATE] = TOUCH_ALLOCATE, [SANITIZER_FREE] = TOUCH_FREE,
      [SANITIZER_ERASE] = TOUCH_ERASE};
  enum touch touch = touches[event];
  struct access access = {site, address, size, 1, 0, touch == TOUCH_WRITE};
  if (event == SANITIZER_READ || event == SANITIZER_WRITE)
    return __archer_footprint && size && !footprint_take(__archer_footprint, &access);
  if (event == SANITIZER_ALLOCATE)
    size = (size + 7) & ~(size_t)7; // TSan frees whole words
  footprint_note(touch, address, size, site, touch <= TOUCH_WRITE);
  return false;
}

void accesses_hand_over(void) {
  struct footprint *own = __archer_footprint;
  if (own && own->holds && !own->is_busy)
    footprint_stop_holding(own);
}

void access_forget(const void *address, size_t size) {
  footprint_note(TOUCH_ERASE, address, size, NULL, false);
  tsan_forget(address, size);
}

static inline __attribute__((always_inline)) void receive(struct access access) {
  join_pieces(&access);
  if (!access.size || !access.count ||
      (__archer_footprint && footprint_has_range(__archer_footprint, &access)))
    return;
  if (view_is_observed())
    EMIT(access, __archer_this_thread, &access);
  if (__archer_footprint && !footprint_take(__archer_footprint, &access))
    return;
  for (size_t i = 0; i < access.count; i++)
    tsan_check_span(access.address + i * access.stride, access.size, access.writes, access.site);
  if (access.size <= 2 && access.count == 1 &&
      small_access_completes_word(access.address, access.size, access.site))
    tsan_check_span(access.address - (uintptr_t)access.address % 8, 8, access.writes, access.site);
}

// The cases that need many registers are functions of their own, so that the others save none.
#define DEFINE_ACCESS_FUNCTION(name, touch)                                                        \
  __attribute__((noinline)) static void name##_slowly(                                             \
      const char *address, size_t size, size_t count, ptrdiff_t stride, const void *site) {        \
    receive((struct access){site, address, size, count, stride, (touch) == TOUCH_WRITE});          \
  }                                                                                                \
  __attribute__((noinline)) static void name##_held(                                               \
      const char *address, size_t size, const struct footprint *own, const void *site) {           \
    if (!footprint_hold_quickly(own, touch, (uintptr_t)address, size, site))                       \
      name##_slowly(address, size, 1, 0, site);                                                    \
  }                                                                                                \
  static void name(const char *address, size_t size, size_t count, ptrdiff_t stride) {             \
    const void *site = __builtin_return_address(0);                                                \
    struct footprint *own = __archer_footprint;                                                    \
    if (count != 1)                                                                                \
      name##_slowly(address, size, count, stride, site);                                           \
    else if (own && *own->history_position == own->quick_at)                                       \
      name##_held(address, size, own, site);                                                       \
    else if (footprint_pass_quickly(own, touch, (uintptr_t)address, size))                         \
      tsan_check_in_word(address, size, (touch) == TOUCH_WRITE, site);                             \
    else                                                                                           \
      name##_slowly(address, size, 1, 0, site);                                                    \
  }
DEFINE_ACCESS_FUNCTION(on_read, TOUCH_READ)
DEFINE_ACCESS_FUNCTION(on_write, TOUCH_WRITE)

static uint64_t on_mark(struct mark_site *known, const char *address, uint64_t value,
                        const char *other) {
  struct thread *thread = thread_current();
  struct mark mark = {known, __builtin_return_address(0), address, other, value, 0, false};
  if (thread)
    EMIT(mark, thread, &mark);
  if (!mark.is_wanted)
    __atomic_store_n(&known->is_silenced, true, __ATOMIC_RELAXED);
  return mark.answer;
}

static struct sanitizer_link *executable;
static size_t described_units;

bool accesses_are_all_described(void) {
  return executable && described_units && executable->units_loaded == described_units;
}

static void connect(const struct dl_phdr_info *module, void *saw_other_version) {
  const struct bridge *bridge = bridge_of(module);
  if (!bridge) {
    *(bool *)saw_other_version |=
        module_note(module, ABI_NOTE) || module_note(module, ABI_NOTE_OF_VERSION_1);
    return;
  }
  bool is_executable = module_holds(module, (void *)getauxval(AT_PHDR));
  if (is_executable)
    executable = bridge->sanitizer;
  described_units += bridge->link->units - bridge->link->counted_units;
  bridge->link->counted_units = bridge->link->units;
  view_connect(bridge, is_executable);
  bridge->link->read = on_read;
  bridge->link->write = on_write;
  bridge->link->mark = on_mark;
}

ON(modules_changed, unsigned long long loaded) {
  bool saw_other_version = false;
  modules_visit(0, connect, &saw_other_version);
  if (saw_other_version)
    status_limit(LIMIT_OTHER_ABI);
  intervals_start(executable, described_units);
  bool serves_plugin = executable && described_units;
  if (serves_plugin)
    executable->on_memory = on_sanitizer;
  fast_path_set(FAST_PATH_SERIAL_CLONES, serves_plugin && executable->counts_threads);
}
