// TSan's public header declares this function, but clang's runtime does not export it.
#include "elf/elf.h"
#include "tsan/tsan.h"

size_t tsan_allocation_stack(const void *block, const void **frames, size_t most) {
  int (*get_stack)(const void *, const void **, size_t, int *thread, uint64_t *system_id);
  SET_FUNCTION(get_stack,
               symbols_address(module_of(tsan_runtime_address()), "__tsan_get_alloc_stack"));
  return get_stack && tsan_block_size(block)
             ? get_stack(block, frames, most, &(int){0}, &(uint64_t){0})
             : 0;
}
