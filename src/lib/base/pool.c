#include "base/base.h"

void pool_refill(struct pool *pool, size_t size) {
  if (atomic_load_explicit(&pool->returned, memory_order_relaxed)) {
    pool->spare = atomic_exchange(&pool->returned, NULL);
    return;
  }
  char *page = pages_get(PAGE_BYTES);
  ((struct pool_chunk *)page)->home = pool;
  size_t stride = (size + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
  for (size_t at = CACHE_LINE; at + stride <= PAGE_BYTES; at += stride) {
    struct pool_link *record = (struct pool_link *)(page + at);
    record->next = pool->spare;
    pool->spare = record;
  }
}
