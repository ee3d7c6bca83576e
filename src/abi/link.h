// The ABI between the plugin's code, the bridge and the library. It lives in users' binaries, so any
// change to this file, to marks.h or to atomics.h takes a new ABI_VERSION. Code of another version
// then finds no link of its own name, and hands its accesses straight to TSan.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ABI_VERSION 2
#define ABI_LINK __archer_link_2

// A module's bridge has one note of this type, owned by "Archer". It holds two 32-bit words: the
// distance from itself to a `struct bridge`, and the version. Version 1 had notes of type 1 and 2.
#define ABI_NOTE 3
#define ABI_NOTE_OF_VERSION_1 1

#define ABI_TEXT(macro) ABI_TEXT_OF(macro)
#define ABI_TEXT_OF(word) #word

// `count` pieces of `size` bytes, `stride` bytes apart. The access's site is the return address.
typedef void access_function(const char *address, size_t size, size_t count, ptrdiff_t stride);

struct mark_site;
typedef uint64_t mark_function(struct mark_site *site, const char *address, uint64_t value,
                               const char *other);

// What the plugin's code reads. Each module has its own, which is all zeros until it is connected.
struct link {
  // The distance from the thread pointer to the thread's view: a pointer to its `struct page_slot`s,
  // or NULL while it needs no checks. At a distance of 0 there is a readable pointer too.
  intptr_t view_offset;
  uintptr_t slot_mask; // selects a page's slot from its number
  access_function *read, *write;
  mark_function *mark;
  size_t units;         // each translation unit from the plugin counts itself as it is loaded
  size_t counted_units; // the library's: those that it knows of
};

// The plugin's code skips an access whose bits are set already: one bit for each byte of a page,
// followed by 64 zeros, so that an access that leaves the page is never skipped.
enum { VIEW_PAGE_BYTES = 4096, VIEW_WIDEST_ACCESS = 56 };
struct page_bits {
  uintptr_t last_byte; // of the page that these describe
  uintptr_t origin;    // the bit of an address is in the byte at origin + address / 8
};
struct page_slot {
  struct page_bits read, written;
};

#ifndef __cplusplus
enum sanitizer_event {
  SANITIZER_READ,
  SANITIZER_WRITE,
  SANITIZER_ATOMIC_READ, // also that of a mutex
  SANITIZER_ATOMIC_WRITE,
  SANITIZER_ALLOCATE,
  SANITIZER_FREE,
  SANITIZER_ERASE, // the history of memory that is mapped, unmapped or allocated unseen
};

// What the bridge sees of clang's static runtime, with which only an executable is linked. The
// library sets the listeners, which run inside TSan.
struct sanitizer_link {
  bool counts_threads, shows_everything;
  _Atomic unsigned threads_started;
  _Atomic size_t units_loaded; // of the whole process, with the plugin or without
  void (*on_thread_start)(void);
  void (*on_synchronization)(void); // before a release or acquire
  void (*on_fiber_switch)(void *to);
  // Returns whether TSan can skip the access, which it may do only for a plain read or write.
  bool (*on_memory)(enum sanitizer_event event, const char *address, size_t size, const void *site);
  // TSan's MemoryAccess, and where it records a word's accesses. The latter is NULL if unknown.
  void (*check_access)(void *state, const void *site, const char *address, size_t size,
                       uintptr_t type);
  void *(*cell_of)(const void *address);
};

struct bridge {
  struct link *link;
  struct slot *slots; // see atomics.h
  struct sanitizer_link *sanitizer;
};

static inline void **view_at(intptr_t offset) {
  return (void **)((uintptr_t)__builtin_thread_pointer() + offset);
}

static inline intptr_t view_offset_of(const volatile void *word) {
  return (intptr_t)((uintptr_t)word - (uintptr_t)__builtin_thread_pointer());
}
#endif
