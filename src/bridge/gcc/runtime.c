// Linked into programs that have code from gcc or gfortran: what LLVM's libomp and gcc's libtsan lack for it.
#include "bridge/linkage.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

// clang's C and C++ objects call these, and older libtsans only intercept the plain functions.
BRIDGE void *__tsan_memcpy(void *to, const void *from, size_t size) {
  return memcpy(to, from, size);
}

BRIDGE void *__tsan_memmove(void *to, const void *from, size_t size) {
  return memmove(to, from, size);
}

BRIDGE void *__tsan_memset(void *to, int byte, size_t size) {
  return memset(to, byte, size);
}

// gcc compiles `flush` to a fence, which the sanitizer ignores and libomp's tool never hears of.
// libarcher.so rebinds that call, but cannot where clang's static runtime leaves no import slot.
void __kmpc_flush(void *location);

BRIDGE void __wrap___tsan_atomic_thread_fence(int order) {
  if (order == memory_order_relaxed)
    return;
  atomic_thread_fence(memory_order_seq_cst);
  __kmpc_flush(NULL);
}

// libomp lacks this, and libgomp's would repeat a `target teams` region for teams that libomp knows
// nothing of, so that `distribute` ran each iteration several times. True asks for one more team.
BRIDGE bool GOMP_teams4(unsigned fewest, unsigned most, unsigned thread_limit, bool first) {
  (void)fewest, (void)most, (void)thread_limit;
  return first;
}

// omp_lib calls the `_8_` routines for 8-byte arguments, as under -fdefault-integer-8. Only libgomp
// has them, so they would set and ask a runtime that runs nothing.
void omp_set_num_threads(int count);
void omp_set_dynamic(int enabled);
void omp_set_nested(int enabled);
void omp_set_max_active_levels(int count);
void omp_set_schedule(int kind, int chunk);
void omp_get_schedule(int *kind, int *chunk);
int omp_get_ancestor_thread_num(int level);
int omp_get_team_size(int level);
void omp_set_num_teams(int count);
void omp_set_teams_thread_limit(int count);

static int narrow(const int64_t *value) {
  return *value > INT_MAX ? INT_MAX : *value < INT_MIN ? INT_MIN : (int)*value;
}

BRIDGE void omp_set_num_threads_8_(const int64_t *count) {
  omp_set_num_threads(narrow(count));
}

BRIDGE void omp_set_dynamic_8_(const int64_t *enabled) {
  omp_set_dynamic(narrow(enabled));
}

BRIDGE void omp_set_nested_8_(const int64_t *enabled) {
  omp_set_nested(narrow(enabled));
}

BRIDGE void omp_set_max_active_levels_8_(const int64_t *count) {
  omp_set_max_active_levels(narrow(count));
}

BRIDGE void omp_set_num_teams_8_(const int64_t *count) {
  omp_set_num_teams(narrow(count));
}

BRIDGE void omp_set_teams_thread_limit_8_(const int64_t *count) {
  omp_set_teams_thread_limit(narrow(count));
}

BRIDGE void omp_set_schedule_8_(const int32_t *kind, const int64_t *chunk) {
  omp_set_schedule(*kind, narrow(chunk));
}

BRIDGE void omp_get_schedule_8_(int32_t *kind, int64_t *chunk) {
  int narrow_chunk;
  omp_get_schedule(kind, &narrow_chunk);
  *chunk = narrow_chunk;
}

BRIDGE int32_t omp_get_ancestor_thread_num_8_(const int64_t *level) {
  return omp_get_ancestor_thread_num(narrow(level));
}

BRIDGE int32_t omp_get_team_size_8_(const int64_t *level) {
  return omp_get_team_size(narrow(level));
}

// libomp's own take the handle by value, and gfortran passes its address.
void omp_destroy_allocator(uintptr_t allocator);
void omp_set_default_allocator(uintptr_t allocator);

BRIDGE void omp_destroy_allocator_(const uintptr_t *allocator) {
  omp_destroy_allocator(*allocator);
}

BRIDGE void omp_set_default_allocator_(const uintptr_t *allocator) {
  omp_set_default_allocator(*allocator);
}

// In libomp these names are Fortran's routines, and its own omp.h renames the calls from C.
void ompc_set_affinity_format(const char *format);
size_t ompc_get_affinity_format(char *buffer, size_t size);
void ompc_display_affinity(const char *format);
size_t ompc_capture_affinity(char *buffer, size_t size, const char *format);

BRIDGE void omp_set_affinity_format(const char *format) {
  ompc_set_affinity_format(format);
}

BRIDGE size_t omp_get_affinity_format(char *buffer, size_t size) {
  return ompc_get_affinity_format(buffer, size);
}

BRIDGE void omp_display_affinity(const char *format) {
  ompc_display_affinity(format);
}

BRIDGE size_t omp_capture_affinity(char *buffer, size_t size, const char *format) {
  return ompc_capture_affinity(buffer, size, format);
}
