// For `scan` and `lastprivate(conditional:)`, gcc asks the runtime for zeroed memory that the team
// shares until the construct ends. libomp refuses that with a fatal error.
#include "bridge/linkage.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>

int omp_get_level(void);
int omp_get_thread_num(void);
int __kmpc_global_thread_num(void *location);
void __kmpc_copyprivate(void *location, int thread, size_t size, void *data,
                        void (*copy)(void *to, void *from), int is_source);

// Each primary thread's latest block at each level of nesting; those beyond are never freed. A
// thread-local would cost a shared library its task-level checking.
enum { THREADS = 256, LEVELS = 8 };
static void *latest[THREADS][LEVELS];

static void copy_pointer(void *to, void *from) {
  *(void **)to = *(void **)from;
}

// `*memory` comes with the size. The broadcast is a barrier, so the earlier block is done with.
__attribute__((noinline)) static void provide(void **memory) {
  int thread = __kmpc_global_thread_num(NULL), level = omp_get_level();
  bool is_primary = omp_get_thread_num() == 0;
  if (is_primary)
    *memory = calloc(1, (uintptr_t)*memory + 1);
  if (is_primary && !*memory)
    abort();
  __kmpc_copyprivate(NULL, thread, sizeof *memory, memory, copy_pointer, is_primary);
  if (is_primary && thread < THREADS && level < LEVELS) {
    free(latest[thread][level]);
    latest[thread][level] = *memory;
  }
}

// The tail call leaves libomp the program's return address.
#define LIST(...) __VA_ARGS__
#define WITH_MEMORY(result, name, parameters, arguments)                                           \
  result __real_##name(LIST parameters, void **memory);                                            \
  BRIDGE result __wrap_##name(LIST parameters, void **memory) {                                    \
    if (memory)                                                                                    \
      provide(memory);                                                                             \
    return __real_##name(LIST arguments, NULL);                                                    \
  }

// Each argument is at most a word.
#define WORDS_7 long a, long b, long c, long d, long e, long f, long g
WITH_MEMORY(unsigned, GOMP_sections2_start, (long a, long b), (a, b))
WITH_MEMORY(bool, GOMP_loop_doacross_start, (WORDS_7), (a, b, c, d, e, f, g))
WITH_MEMORY(bool, GOMP_loop_ull_doacross_start, (WORDS_7), (a, b, c, d, e, f, g))
WITH_MEMORY(bool, GOMP_loop_start, (WORDS_7, long h), (a, b, c, d, e, f, g, h))
WITH_MEMORY(bool, GOMP_loop_ordered_start, (WORDS_7, long h), (a, b, c, d, e, f, g, h))
WITH_MEMORY(bool, GOMP_loop_ull_start, (WORDS_7, long h, long i), (a, b, c, d, e, f, g, h, i))
WITH_MEMORY(bool, GOMP_loop_ull_ordered_start, (WORDS_7, long h, long i),
            (a, b, c, d, e, f, g, h, i))
