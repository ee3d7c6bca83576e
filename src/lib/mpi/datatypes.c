// MPI itself shows which bytes a type has: one element is unpacked into zeros, from a message of
// ones. The result is an attribute of the type, so MPI also knows how long it holds.
#include "mpi/decode.h"
#include "status.h"

static struct spin lock;
static int attribute; // Written under the lock.

static int on_delete(MAYBE_UNUSED(mpi_handle type, int key, struct spans *element, void *state)) {
  free(element->items);
  free(element);
  return 0;
}

// A type of absolute addresses may reach from the heap to the stack, which is too far to search.
static void unpack_ones(struct spans *element, mpi_handle type, long size, long start, long reach) {
  const long longest_reach = 4L << 30;
  bool is_possible = reach <= longest_reach && size <= INT_MAX && library_has_world();
  char *zeros = is_possible ? pages_reserve(reach + 1) : NULL, *ones = zeros ? malloc(size) : NULL;
  int position = 0;
  if (ones && mpi.Unpack(memset(ones, 1, size), (int)size, &position, zeros - start, 1, type,
                         mpi.abi.comm_self) == 0)
    for (const char *at = zeros; (at = memchr(at, 1, zeros + reach - at)); at += strlen(at))
      spans_add(element, (struct span){start + (at - zeros), strlen(at), false});
  else
    status_limit(LIMIT_MPI_DATATYPE);
  if (zeros)
    pages_put(zeros, reach + 1);
  free(ones);
}

static const struct spans *element_with_holes(mpi_handle type, long size, long start, long reach) {
  struct spans *element = NULL;
  int is_known = 0;
  spin_lock(&lock);
  if (!attribute)
    mpi.Type_create_keyval(mpi.abi.type_null_copy_fn, (uintptr_t)on_delete, &attribute, NULL);
  mpi.Type_get_attr(type, attribute, (void *)&element, &is_known);
  element = is_known ? element : calloc(1, sizeof *element);
  if (!is_known && element) {
    unpack_ones(element, type, size, start, reach);
    mpi.Type_set_attr(type, attribute, element);
  }
  spin_unlock(&lock);
  return element;
}

// MPI is to say itself what it thinks of a null handle.
intptr_t datatype_extent(mpi_handle type) {
  long start = 0, extent = 0;
  if (type && type != mpi.abi.datatype_null)
    mpi.Type_get_extent(type, &start, &extent);
  return extent;
}

void datatype_add_spans(struct spans *spans, mpi_handle type, intptr_t start, long count,
                        bool writes) {
  long size = 0, first = 0, reach = 0, extent = datatype_extent(type);
  if (!type || type == mpi.abi.datatype_null || mpi.Type_size_x(type, &size) != 0 || size <= 0)
    return;
  mpi.Type_get_true_extent(type, &first, &reach);
  bool is_dense = size == reach && size == extent;
  struct spans whole = {&(struct span){first, is_dense ? size * count : size, false}, 1};
  const struct spans *element =
      size == reach ? &whole : element_with_holes(type, size, first, reach);
  for (long i = 0; element && i < (is_dense ? 1 : count); i++, start += extent)
    for (const struct span *span = element->items; span != element->items + element->count; span++)
      spans_add(spans, (struct span){start + span->start, span->size, writes});
}
