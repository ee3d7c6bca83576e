/* What the library asks of ThreadSanitizer. The symbols are weak, and found in the process. */
#pragma once

#include "abi/fast_paths.h"
#include "abi/tsan_options.h"

#define TSAN_IMPORT __attribute__((weak, visibility("default")))
TSAN_IMPORT void __tsan_func_entry(const void *return_address);
TSAN_IMPORT void __tsan_func_exit(void);

/* Every module that is instrumented imports this. */
#define TSAN_INSTRUMENTATION_SYMBOL "__tsan_func_entry"

enum tsan_presence { TSAN_ABSENT, TSAN_WITHOUT_ANNOTATIONS, TSAN_USABLE };
enum tsan_presence tsan_presence(void);

/* An address inside the module that holds TSan's runtime. */
const void *tsan_runtime_address(void);

/* A release merges into the vector clock that TSan keeps for an address; a store replaces it. */
TSAN_IMPORT void tsan_release(void *address) __asm__("__tsan_release");
TSAN_IMPORT void tsan_release_store(void *address) __asm__("__tsan_java_release_store");
TSAN_IMPORT void tsan_acquire(void *address) __asm__("__tsan_acquire");

/* Adds a call site to the calling thread's stack traces, until the matching pop. */
static inline void tsan_push_frame(const void *site) {
  if (site)
    __tsan_func_entry(site);
}

static inline void tsan_pop_frame(const void *site) {
  if (site)
    __tsan_func_exit();
}

/* Stops and resumes checking the calling thread's accesses. Calls nest. TSan kills a thread that
   ends between them. */
void tsan_ignore_begin(void);
void tsan_ignore_end(void);

/* Brackets the library's own calls to libc, whose accesses and locks are not the program's.
   Keeps errno. Usable without TSan. */
int tsan_unseen_begin(void);
void tsan_unseen_end(int saved_errno);

// log.c: the library's messages, one unseen line each on stderr.
__attribute__((format(printf, 1, 2))) void log_plain(const char *format, ...);
#define log_line(...) log_plain("Archer: " __VA_ARGS__)

/* The calling thread was made past TSan, which would crash on the calls above and on tsan_describe. */
void tsan_declare_unknown_thread(void);

/* Has TSan check an access, as if made just before `code`. */
void tsan_access(void *address, size_t size, bool writes, const void *code);

void tsan_allow_races(const void *start, size_t size, const char *reason);

/* Silences every race report in the process, for good. */
void tsan_mute(void);

/* Orders the caller after everything that any thread has done so far. */
TSAN_IMPORT void tsan_acquire_everything(void) __asm__("__tsan_java_finalize");

/* Erases the access history of memory that is about to hold a new object. */
void tsan_forget(const void *start, size_t size);

/* Has `listener` called before each block is freed. Returns false if that cannot be. */
bool tsan_listen_to_free(void (*listener)(const volatile void *block));
// 0 unless a heap block starts there.
size_t tsan_block_size(const volatile void *block);
// Where a heap block was allocated, innermost first. Returns the number of frames.
size_t tsan_allocation_stack(const void *block, const void **frames, size_t most);

/* Drops the access history of the whole process, and the memory that held it. */
TSAN_IMPORT void tsan_forget_everything(void) __asm__("__tsan_flush_memory");

/* Tell TSan of a mutex that was locked, or will be unlocked, behind its back. */
void tsan_mutex_tell(void *mutex, bool is_held);

/* Sends reports to the file PREFIX.PID. */
TSAN_IMPORT void tsan_log_to(const char *prefix) __asm__("__sanitizer_set_report_path");

// TSan lists the modules for its first report, under the loader's lock and its own. A thread that
// calls TSan while it holds the loader's would then deadlock, so this has the list made beforehand.
void tsan_list_modules(void);

/* Writes "function\tfile:line:column" for the call that returns to `site`. */
void tsan_describe(const void *site, char *text, size_t size);

/* A fiber is a thread to TSan alone. A new one is ordered after nothing, and a switch orders
   nothing. */
bool tsan_has_fibers(void);
TSAN_IMPORT void *tsan_fiber_current(void) __asm__("__tsan_get_current_fiber");
void *tsan_fiber_create(const char *name);
void tsan_fiber_switch(void *fiber);
TSAN_IMPORT void tsan_fiber_destroy(void *fiber) __asm__("__tsan_destroy_fiber");
TSAN_IMPORT void tsan_fiber_rename(void *fiber, const char *name) __asm__("__tsan_set_fiber_name");

#define TSAN_ACCESSES(size)                                                                        \
  TSAN_IMPORT void __tsan_read##size##_pc(const void *address, const void *site);                  \
  TSAN_IMPORT void __tsan_write##size##_pc(const void *address, const void *site)
TSAN_ACCESSES(1);
TSAN_ACCESSES(2);
TSAN_ACCESSES(4);
TSAN_ACCESSES(8);

// Like tsan_access, but for bytes that lie in one word, and faster.
static inline void tsan_check_in_word(const char *address, size_t size, bool writes,
                                      const void *site) {
  if (size == 8)
    (writes ? __tsan_write8_pc : __tsan_read8_pc)(address, site);
  else if (size == 4)
    (writes ? __tsan_write4_pc : __tsan_read4_pc)(address, site);
  else if (size == 2)
    (writes ? __tsan_write2_pc : __tsan_read2_pc)(address, site);
  else if (size == 1)
    (writes ? __tsan_write1_pc : __tsan_read1_pc)(address, site);
  else if (size)
    tsan_access((void *)address, size, writes, site);
}

// TSan's own check of a range stops at the first race, which would hide those further on. This has
// each word checked for itself.
void tsan_check_span(const char *address, size_t size, bool writes, const void *site);

// Whether a line of this type in the suppression file matches one of the names.
bool tsan_suppresses(const char *type, const char *const *names, size_t count);

// atomics.c: the calling thread passes a fence of this memory order.
void atomics_fence(int order);

// If set, is called in place of that for a fence in a program with gcc's OpenMP code. gcc compiles a
// flush to a fence, with no OMPT event.
extern void (*atomics_on_gcc_fence)(int order);

// If set, is called as an atomic operation or a fence acquires.
extern void (*atomics_on_acquire)(void);

// If set, is called after a thread has written a flag that is polled.
extern void (*atomics_after_signal)(const void *site);

// Which rows of abi/fast_paths.h are on in this process.
// A path that this runtime has no need of is on. One that was never set is not shown.
enum fast_path_state { FAST_PATH_UNSET, FAST_PATH_OFF, FAST_PATH_ON };

// Written by the thread that starts the library, or that finds new modules.
extern _Atomic enum fast_path_state fast_paths[FAST_PATH_COUNT];

static inline void fast_path_set(enum fast_path path, bool on) {
  fast_paths[path] = on ? FAST_PATH_ON : FAST_PATH_OFF;
}
