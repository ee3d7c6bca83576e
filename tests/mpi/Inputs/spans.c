// Compares the bytes that the library takes a call to use with those that MPI really writes, and its
// constants with mpi.h. It is linked with the library's decoder alone, and needs three ranks.
#include "mpi/decode.h"
#include "status.h"

#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { BYTES = 1 << 16, INTS = BYTES / sizeof(int), RANKS = 3, TYPES = 300, DEPTH = 3 };

static int rank, checks;
static _Alignas(16) unsigned char sent[BYTES], received[BYTES], expected[BYTES];

void status_stop(enum stop_cause cause) {
  exit((int)cause);
}

void status_limit(enum limit_id limit) {
  exit((int)limit);
}

void access_check(const void *address, size_t size, bool writes, const void *site) {
  (void)address, (void)size, (void)writes, (void)site;
  abort();
}

static void require(bool holds, const char *what) {
  checks++;
  if (!holds) {
    printf("rank %d: check %d is wrong: %s\n", rank, checks, what);
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
}

#define REQUIRE(condition) require(condition, #condition)

// Marks the spans that lie in `buffer`, and returns the size of all.
static size_t mark(const struct spans *spans, const unsigned char *buffer, bool with_writes) {
  size_t size = 0;
  memset(expected, 0, BYTES);
  for (size_t i = 0; i < spans->count; i++) {
    if (spans->items[i].writes && !with_writes)
      continue;
    intptr_t start = spans->items[i].start - (intptr_t)buffer;
    if (start >= 0 && start + spans->items[i].size <= BYTES)
      memset(expected + start, 1, spans->items[i].size);
    size += spans->items[i].size;
  }
  return size;
}

static bool has_written_the_marked_bytes(void) {
  for (size_t i = 0; i < BYTES; i++)
    if (!received[i] != !expected[i])
      return false;
  return true;
}

static void check_constants(void) {
  REQUIRE(mpi.abi.is_known);
  REQUIRE(mpi.abi.handle_size == sizeof(MPI_Request) && mpi.abi.status_size == sizeof(MPI_Status));
  REQUIRE(mpi.abi.status_ignore == (intptr_t)MPI_STATUS_IGNORE);
  REQUIRE(mpi.abi.status_ignore == (intptr_t)MPI_STATUSES_IGNORE);
  REQUIRE(mpi.abi.comm_self == (mpi_handle)MPI_COMM_SELF);
  REQUIRE(mpi.abi.comm_null == (mpi_handle)MPI_COMM_NULL);
  REQUIRE(mpi.abi.datatype_null == (mpi_handle)MPI_DATATYPE_NULL);
  REQUIRE(mpi.abi.type_null_copy_fn == (mpi_handle)MPI_TYPE_NULL_COPY_FN);
  REQUIRE(mpi.abi.no_op == (mpi_handle)MPI_NO_OP && mpi.abi.any_source == MPI_ANY_SOURCE);
  REQUIRE(library_level() == LEVEL_FUNNELED);
}

static int below(int limit) {
  static unsigned state = 1;
  state = state * 1103515245 + 12345;
  return (int)(state >> 16) % limit;
}

static MPI_Datatype make_array_type(MPI_Datatype part) {
  const int kinds[] = {MPI_DISTRIBUTE_BLOCK, MPI_DISTRIBUTE_CYCLIC};
  int order = below(2) ? MPI_ORDER_C : MPI_ORDER_FORTRAN;
  int sizes[] = {3 + below(2), 4 + below(2)}, lengths[] = {1 + below(2), 2},
      starts[] = {1, below(3)};
  int ways[] = {kinds[below(2)], below(2) ? MPI_DISTRIBUTE_CYCLIC : MPI_DISTRIBUTE_NONE};
  int blocks[] = {MPI_DISTRIBUTE_DFLT_DARG, 2}, grid[] = {2, 2};
  if (ways[1] == MPI_DISTRIBUTE_NONE)
    blocks[1] = MPI_DISTRIBUTE_DFLT_DARG, grid[1] = 1;
  MPI_Datatype type;
  if (below(2))
    MPI_Type_create_darray(2 * grid[1], below(2 * grid[1]), 2, sizes, ways, blocks, grid, order,
                           part, &type);
#if MPI_VERSION >= 4
  else if (below(2))
    MPI_Type_create_subarray_c(2, (MPI_Count[]){3, 4}, (MPI_Count[]){2, 2}, (MPI_Count[]){1, 1},
                               order, part, &type);
#endif
  else
    MPI_Type_create_subarray(2, sizes, lengths, starts, order, part, &type);
  return type;
}

static MPI_Datatype make_type(int depth) {
  const MPI_Datatype named[] = {MPI_CHAR, MPI_SHORT, MPI_DOUBLE, MPI_SHORT_INT, MPI_DOUBLE_INT};
  if (depth == 0)
    return named[below(5)];
  MPI_Datatype part = make_type(depth - 1), type;
  MPI_Aint start, extent;
  MPI_Type_get_extent(part, &start, &extent);
  int lengths[] = {1 + below(2), below(2)}, places[] = {3, 1};
  MPI_Aint bytes[] = {2 * extent + 8, 0};
  switch (below(depth == 1 ? 13 : 11)) {
  case 0:
    MPI_Type_dup(part, &type);
    break;
  case 1:
    MPI_Type_contiguous(2, part, &type);
    break;
  case 2:
    MPI_Type_vector(2, lengths[0], 3, part, &type);
    break;
  case 3:
    MPI_Type_create_hvector(2, lengths[0], bytes[0], part, &type);
    break;
  case 4:
    MPI_Type_indexed(2, lengths, places, part, &type);
    break;
  case 5:
    MPI_Type_create_hindexed(2, lengths, bytes, part, &type);
    break;
  case 6:
    MPI_Type_create_indexed_block(2, lengths[0], places, part, &type);
    break;
  case 7:
    MPI_Type_create_hindexed_block(2, lengths[0], bytes, part, &type);
    break;
  case 8:
    MPI_Type_create_struct(2, lengths, bytes, (MPI_Datatype[]){part, MPI_INT}, &type);
    break;
  case 9:
#if MPI_VERSION >= 4
    MPI_Type_vector_c(2, lengths[0], 3, part, &type);
    break;
#endif
  case 10:
    MPI_Type_create_resized(part, start, extent + 8, &type);
    break;
  default:
    type = make_array_type(part);
  }
  if (depth > 1)
    MPI_Type_free(&part);
  return type;
}

static void check_datatypes(void) {
  for (int i = 0; i < TYPES; i++) {
    MPI_Datatype type = make_type(1 + below(DEPTH));
    MPI_Type_commit(&type);
    struct spans spans = {0};
    int count = 1 + below(2), position = 0, size;
    MPI_Type_size(type, &size);
    datatype_add_spans(&spans, (mpi_handle)type, (intptr_t)received, count, true);
    REQUIRE(mark(&spans, received, true) == (size_t)size * count);
    free(spans.items);
    memset(received, 0, BYTES);
    MPI_Unpack(sent, size * count, &position, received, count, type, MPI_COMM_SELF);
    REQUIRE(has_written_the_marked_bytes());
    MPI_Type_free(&type);
  }
}

typedef int any_routine(long, long, long, long, long, long, long, long, long, long);

// Only the bytes that are taken to be read have a value, so all that arrives must come from those.
// With MPI_IN_PLACE these are in the receive buffer.
static void check_call(const char *name, any_routine *function, int ints_read, long *v) {
  struct routine routine;
  REQUIRE(routine_describe(name, &routine) && routine.action != ACTION_UNKNOWN);
  struct call call = {.routine = &routine, .values = v};
  struct operation operation = {0};
  buffers_add(&operation, &call, false, 0);
  buffers_add(&operation, &call, true, 0);
  require(mark(&operation.spans, sent, false) == ints_read * sizeof(int), name);
  memcpy(sent, expected, BYTES);
  mark(&operation.spans, received, false);
  memcpy(received, expected, BYTES);
  mark(&operation.spans, received, true);
  free(operation.spans.items);
  function(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9]);
  require(has_written_the_marked_bytes(), name);
}

#define CHECK(ints_read, name, ...)                                                                \
  check_call(#name, (any_routine *)(void (*)(void))(name), ints_read,                              \
             (long[MOST_PARAMETERS]){__VA_ARGS__})

static void check_collectives(void) {
  const long in = (long)sent, out = (long)received, in_place = (long)MPI_IN_PLACE;
  const long type = (long)MPI_INT, sum = (long)MPI_SUM, world = (long)MPI_COMM_WORLD, junk = 0xbad;
  const long counts = (long)(int[]){1, 2, 3}, places = (long)(int[]){20, 10, 0};
  const long mine = (long)(int[]){rank + 1, rank + 1, rank + 1}, bytes = (long)(int[]){80, 40, 0};
  const long types = (long)(MPI_Datatype[]){MPI_INT, MPI_INT, MPI_INT};
  bool is_root = rank == 1;
  CHECK(is_root * 5, MPI_Bcast, out, 5, type, 1, world);
  CHECK(2, MPI_Gather, in, 2, type, out, 2, is_root ? type : junk, 1, world);
  CHECK(!is_root * 2, MPI_Gather, is_root ? in_place : in, 2, type, out, 2, type, 1, world);
  CHECK(rank + 1, MPI_Gatherv, in, rank + 1, type, out, is_root ? counts : junk, places, type, 1,
        world);
  CHECK(is_root * 6, MPI_Scatter, in, 2, type, out, 2, type, 1, world);
  CHECK(is_root * 4, MPI_Scatterv, in, counts, places, type, is_root ? in_place : out, rank + 1,
        type, 1, world);
  CHECK(3, MPI_Reduce, in, out, 3, type, sum, 1, world);
  CHECK(3, MPI_Allreduce, in, out, 3, type, sum, world);
  CHECK(3, MPI_Exscan, in, out, 3, type, sum, world);
  CHECK(6, MPI_Reduce_scatter, in, out, counts, type, sum, world);
  CHECK(6, MPI_Reduce_scatter_block, in_place, out, 2, type, sum, world);
  CHECK(2, MPI_Allgather, in, 2, type, out, 2, type, world);
  CHECK(rank + 1, MPI_Allgatherv, in_place, 0, (long)MPI_DATATYPE_NULL, out, counts, places, type,
        world);
  CHECK(6, MPI_Alltoall, in, 2, type, out, 2, type, world);
  CHECK(6, MPI_Alltoallv, in, counts, places, type, out, mine, places, type, world);
  CHECK(6, MPI_Alltoallw, in, counts, bytes, types, out, mine, bytes, types, world);
#if MPI_VERSION >= 4
  const long large_counts = (long)(MPI_Count[]){1, 2, 3},
             large_places = (long)(MPI_Aint[]){20, 10, 0};
  CHECK(rank + 1, MPI_Allgatherv_c, in, rank + 1, type, out, large_counts, large_places, type,
        world);
#endif
  int next = rank + 1 < RANKS ? rank + 1 : MPI_PROC_NULL, last = rank ? rank - 1 : MPI_PROC_NULL;
  CHECK((rank + 1 < RANKS) * 4, MPI_Sendrecv_replace, out, 4, type, next, 0, last, 0, world,
        (long)MPI_STATUS_IGNORE);

  MPI_Comm line, ring, half, both;
  MPI_Cart_create(MPI_COMM_WORLD, 1, (int[]){RANKS}, (int[]){0}, 0, &line);
  CHECK(2, MPI_Neighbor_allgather, in, 2, type, out, 2, type, (long)line);
  CHECK(is_root ? 4 : 2, MPI_Neighbor_alltoall, in, 2, type, out, 2, type, (long)line);
  MPI_Dist_graph_create_adjacent(MPI_COMM_WORLD, 1, (int[]){(rank + 2) % RANKS}, (int[]){1}, 1,
                                 (int[]){(rank + 1) % RANKS}, (int[]){1}, MPI_INFO_NULL, 0, &ring);
  const long far = (long)(MPI_Aint[]){64, -1};
  CHECK(1, MPI_Neighbor_alltoallw, in, counts, far, types, out, counts, far, types, (long)ring);

  MPI_Comm_split(MPI_COMM_WORLD, rank == 2, 0, &half);
  MPI_Intercomm_create(half, 0, MPI_COMM_WORLD, rank == 2 ? 0 : 2, 0, &both);
  const int roots[] = {MPI_PROC_NULL, MPI_ROOT, 1};
  CHECK(is_root * 5, MPI_Bcast, out, 5, type, roots[rank], (long)both);
  CHECK((rank == 2) * 2, MPI_Gather, in, 2, type, out, 2, type, roots[rank], (long)both);
  CHECK(rank == 2 ? 4 : 2, MPI_Alltoall, in, 2, type, out, 2, type, (long)both);
}

int main(int argc, char **argv) {
  int provided;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  REQUIRE(library_find());
  check_constants();
  memset(sent, 1, BYTES);
  check_collectives();
  memset(sent, 1, BYTES);
  if (rank == 0) {
    check_datatypes();
    printf("%d checks hold\n", checks);
  }
  return MPI_Finalize();
}
