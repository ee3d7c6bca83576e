#include "check/mpi/checks.h"
#include "memory/access.h"

// MPI allocates from the program's heap all the time, so a list there disturbs nothing.
void spans_add(struct spans *spans, struct span span) {
  struct span *last = spans->count ? &spans->items[spans->count - 1] : NULL;
  if (last && last->writes == span.writes && last->start + (intptr_t)last->size == span.start) {
    last->size += span.size;
    return;
  }
  bool is_full = (spans->count & (spans->count + 1)) == 0; // There is room for 1, 3, 7 and so on.
  if (is_full)
    spans->items = reallocarray(spans->items, 2 * spans->count + 1, sizeof span);
  if (spans->items)
    spans->items[spans->count] = span;
  else
    status_stop(STOP_OUT_OF_MEMORY);
  spans->count = spans->items ? spans->count + 1 : 0;
}

void span_access(const struct mpi_call *call, struct span span) {
  tsan_push_frame(call->site);
  if (span.start >= PAGE_BYTES) // MPI is to say itself what it thinks of a null pointer.
    access_check((const void *)span.start, span.size, span.writes, call->routine);
  tsan_pop_frame(call->site);
}

void spans_access(const struct mpi_call *call, const struct spans *spans, intptr_t offset) {
  for (const struct span *span = spans->items; span != spans->items + spans->count; span++)
    span_access(call, (struct span){span->start + offset, span->size, span->writes});
}
