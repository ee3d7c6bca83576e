#include "tsan/tsan.h"

#include <errno.h>
#include <stdint.h>

TSAN_IMPORT void __tsan_init(void);
TSAN_IMPORT void __tsan_read_range_pc(void *address, size_t size, const void *code);
TSAN_IMPORT void __tsan_write_range_pc(void *address, size_t size, const void *code);
TSAN_IMPORT void __tsan_java_alloc(uintptr_t start, uintptr_t size);
TSAN_IMPORT void __tsan_java_free(uintptr_t start, uintptr_t size);
TSAN_IMPORT uintptr_t __tsan_java_find(uintptr_t *from, uintptr_t to);
TSAN_IMPORT void __tsan_java_move(uintptr_t from, uintptr_t to, uintptr_t size);
TSAN_IMPORT void AnnotateRWLockAcquired(const char *file, int line, void *mutex, size_t writes);
TSAN_IMPORT void AnnotateRWLockReleased(const char *file, int line, void *mutex, size_t writes);
TSAN_IMPORT void *__tsan_create_fiber(unsigned flags);
TSAN_IMPORT void __tsan_switch_to_fiber(void *fiber, unsigned flags);
TSAN_IMPORT int __sanitizer_install_malloc_and_free_hooks(void (*)(const volatile void *, size_t),
                                                          void (*)(const volatile void *));
TSAN_IMPORT size_t __sanitizer_get_allocated_size(const volatile void *block);
TSAN_IMPORT int __sanitizer_get_module_and_offset_for_pc(const void *pc, char *name, size_t size,
                                                         void **offset);
TSAN_IMPORT void __sanitizer_symbolize_pc(const void *pc, const char *format, char *text,
                                          size_t size);
TSAN_IMPORT void AnnotateIgnoreWritesBegin(const char *file, int line);
TSAN_IMPORT void AnnotateIgnoreWritesEnd(const char *file, int line);
TSAN_IMPORT void AnnotateIgnoreSyncBegin(const char *file, int line);
TSAN_IMPORT void AnnotateIgnoreSyncEnd(const char *file, int line);
TSAN_IMPORT void AnnotateBenignRaceSized(const char *file, int line, uintptr_t start, size_t size,
                                         const char *reason);

enum { SHADOW_CELL = 8 };

enum tsan_presence tsan_presence(void) {
  if (tsan_acquire && tsan_release && __tsan_func_entry && tsan_release_store &&
      __tsan_java_alloc && AnnotateRWLockAcquired && AnnotateIgnoreWritesBegin)
    return TSAN_USABLE;
  return __tsan_init ? TSAN_WITHOUT_ANNOTATIONS : TSAN_ABSENT;
}

const void *tsan_runtime_address(void) {
  return (const void *)(uintptr_t)tsan_acquire;
}

// Despite its name, the annotation ignores reads too.
void tsan_ignore_begin(void) {
  AnnotateIgnoreWritesBegin("", 0);
}

void tsan_ignore_end(void) {
  AnnotateIgnoreWritesEnd("", 0);
}

static _Thread_local bool __archer_is_unknown_thread __attribute__((tls_model("initial-exec")));

void tsan_declare_unknown_thread(void) {
  __archer_is_unknown_thread = true;
}

int tsan_unseen_begin(void) {
  if (tsan_presence() == TSAN_USABLE && !__archer_is_unknown_thread) {
    tsan_ignore_begin();
    AnnotateIgnoreSyncBegin("", 0);
  }
  return errno;
}

void tsan_unseen_end(int saved_errno) {
  if (tsan_presence() == TSAN_USABLE && !__archer_is_unknown_thread) {
    AnnotateIgnoreSyncEnd("", 0);
    tsan_ignore_end();
  }
  errno = saved_errno;
}

void tsan_allow_races(const void *start, size_t size, const char *reason) {
  if (AnnotateBenignRaceSized)
    AnnotateBenignRaceSized("", 0, (uintptr_t)start, size, reason);
}

void tsan_mute(void) {
  tsan_allow_races((void *)SHADOW_CELL, INTPTR_MAX, "Archer has stopped checking");
}

void tsan_access(void *address, size_t size, bool writes, const void *code) {
  if (__tsan_write_range_pc)
    (writes ? __tsan_write_range_pc : __tsan_read_range_pc)(address, size, code);
}

void tsan_check_span(const char *address, size_t size, bool writes, const void *site) {
  enum { LONG_RUN = 1 << 16 };
  const char *end = address + size;
  for (size_t part; address != end; address += part) {
    part = SHADOW_CELL - (uintptr_t)address % SHADOW_CELL;
    part = part < (size_t)(end - address) ? part : (size_t)(end - address);
    // A loop that runs off its array must crash as it would have, not fill memory with shadow.
    if ((uintptr_t)address % LONG_RUN == 0 && end - address > LONG_RUN)
      (void)*(const volatile char *)address;
    tsan_check_in_word(address, part, writes, site);
  }
}

// TSan has no call for this, but its Java interface clears the history of an object's new place.
// Allocating one there also stores the caller's stack for good, which recursive tasks would pay
// for without bound. So a small range gets an object moved in, from memory that nothing uses.
// Either way drops the record of a heap block, so a cell in which one starts is left alone.
void tsan_forget(const void *start, size_t size) {
  enum { SMALL = 4096, BLANKS = 61 };
  static _Alignas(SMALL) char blanks[BLANKS][SMALL]; // several, so that threads rarely share one
  uintptr_t from = (uintptr_t)start & -(uintptr_t)SHADOW_CELL, block = from;
  uintptr_t to = ((uintptr_t)start + size + SHADOW_CELL - 1) & -(uintptr_t)SHADOW_CELL;
  if (!start || !size)
    return;
  if (__tsan_java_find(&block, from + SHADOW_CELL))
    from += SHADOW_CELL;
  if (to - from > SMALL) {
    __tsan_java_alloc(from, to - from);
    __tsan_java_free(from, SHADOW_CELL);
  } else if (from < to) {
    __tsan_java_free(from, to - from);
    __tsan_java_move((uintptr_t)blanks[(uintptr_t)__builtin_thread_pointer() % BLANKS], from,
                     to - from);
  }
}

static void ignore_malloc(const volatile void *block, size_t size) {
  (void)block, (void)size;
}

bool tsan_listen_to_free(void (*listener)(const volatile void *block)) {
  return __sanitizer_install_malloc_and_free_hooks && __sanitizer_get_allocated_size &&
         __sanitizer_install_malloc_and_free_hooks(ignore_malloc, listener);
}

size_t tsan_block_size(const volatile void *block) {
  return __sanitizer_get_allocated_size(block);
}

void tsan_mutex_tell(void *mutex, bool is_held) {
  (is_held ? AnnotateRWLockAcquired : AnnotateRWLockReleased)("", 0, mutex, true);
}

void tsan_list_modules(void) {
  char name[1];
  void *offset;
  if (__sanitizer_get_module_and_offset_for_pc)
    __sanitizer_get_module_and_offset_for_pc(tsan_runtime_address(), name, sizeof name, &offset);
}

void tsan_describe(const void *site, char *text, size_t size) {
  text[0] = '\0';
  if (__sanitizer_symbolize_pc && !__archer_is_unknown_thread)
    __sanitizer_symbolize_pc(site, "%f\t%s:%l:%c", text, size);
}

bool tsan_has_fibers(void) {
  return __tsan_create_fiber != NULL;
}

void *tsan_fiber_create(const char *name) {
  // A creator that ignores synchronization passes no ordering on.
  int saved_errno = tsan_unseen_begin();
  void *fiber = __tsan_create_fiber(0);
  tsan_fiber_rename(fiber, name);
  tsan_unseen_end(saved_errno);
  return fiber;
}

void tsan_fiber_switch(void *fiber) {
  enum { WITHOUT_SYNCHRONIZATION = 1 };
  __tsan_switch_to_fiber(fiber, WITHOUT_SYNCHRONIZATION);
}
