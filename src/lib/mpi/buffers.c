#include "mpi/decode.h"

// The caller's place in the communicator of a call.
struct position {
  mpi_handle communicator;
  int rank, size, is_inter, peers, topology, neighbors[2]; // Those that it sends to come first.
};

static struct position position_of(const struct call *call) {
  struct position here = {.communicator = handle_from(argument(call, "cC"))};
  if (!here.communicator || here.communicator == mpi.abi.comm_null)
    return here;
  mpi.Comm_rank(here.communicator, &here.rank);
  mpi.Comm_size(here.communicator, &here.size);
  mpi.Comm_test_inter(here.communicator, &here.is_inter);
  (here.is_inter ? mpi.Comm_remote_size : mpi.Comm_size)(here.communicator, &here.peers);
  if (call->routine->shares[true] != 'n' || mpi.Topo_test(here.communicator, &here.topology) != 0)
    return here;
  int count = 0;
  if (here.topology == mpi.abi.cart && mpi.Cartdim_get(here.communicator, &count) == 0)
    count *= 2;
  else if (here.topology == mpi.abi.graph)
    mpi.Graph_neighbors_count(here.communicator, here.rank, &count);
  here.neighbors[0] = here.neighbors[1] = count;
  if (here.topology == mpi.abi.dist_graph)
    mpi.Dist_graph_neighbors_count(here.communicator, &here.neighbors[1], here.neighbors, &count);
  return here;
}

static bool is_beyond_grid(struct position here, int side) {
  int neighbors[2] = {0};
  if (here.topology == mpi.abi.cart)
    mpi.Cart_shift(here.communicator, side / 2, 1, &neighbors[0], &neighbors[1]);
  return neighbors[side % 2] == mpi.abi.proc_null;
}

static int count_blocks(struct position here, int root, bool writes, int share) {
  bool is_root = root == (here.is_inter ? mpi.abi.root : here.rank), meets_root = root >= 0;
  // clang-format off
  const int blocks[] = {['1'] = 1, ['o'] = 1, ['x'] = here.rank > 0, ['n'] = here.neighbors[writes],
                        ['r'] = is_root, ['m'] = meets_root, ['l'] = meets_root && !is_root,
                        ['s'] = here.size, ['a'] = here.peers, ['g'] = here.peers, ['R'] = is_root * here.peers};
  // clang-format on
  return blocks[share];
}

// A buffer is one block, or a block for each of several ranks. With MPI_IN_PLACE the rank's own block
// stays where it is, and only others may need it. `own` has the buffer's arguments by their letters.
static void add_blocks(struct spans *spans, const struct call *call, const long *own, long start,
                       bool writes) {
  char share = call->routine->shares[writes];
  struct position here = share == '1' ? (struct position){0} : position_of(call);
  bool is_in_place = argument(call, writes ? "s" : "r") == mpi.abi.in_place;
  bool is_large = call->routine->has_large_counts;
  int blocks = count_blocks(here, (int)argument(call, "o"), writes, share);
  for (long block = 0, count = own['n'], place = 0; block < blocks; block++, place += count) {
    if (own['N'])
      count = number_at(own['N'], is_large, share == 'o' ? here.rank : block);
    bool stays = is_in_place && block == here.rank && (share == 'g' || share == 'R');
    if (count <= 0 || (stays && share == 'R') || is_beyond_grid(here, (int)block))
      continue;
    if (own['D'])
      place = number_at(own['D'], is_large || (own['T'] && share == 'n'), block);
    mpi_handle type = own['T'] ? handle_at(own['T'], block) : handle_from(own['t']);
    intptr_t unit = own['T'] ? 1 : datatype_extent(type);
    datatype_add_spans(spans, type, start + place * unit, count, writes && !stays);
  }
}

static void add_buffer(struct operation *operation, const struct call *call, int index, bool writes,
                       long status) {
  const char *letters = call->routine->parameters;
  long own['z' + 1] = {['n'] = 1}, start = call->values[index];
  for (int i = index; i <= index + (int)strcspn(letters + index, "tT"); i++)
    own[(int)letters[i]] = call->values[i];
  // A reduction in place reads its input from the buffer that follows.
  if (start == mpi.abi.in_place && letters[index + 1] == 'r')
    start = own['r'];
  if (start == mpi.abi.in_place)
    return;
  mpi_handle type = handle_from(own['t']);
  int arrived = 0;
  own['n'] = call->routine->has_large_counts ? own['n'] : (int)own['n'];
  if (status && own['n'] > 0 && mpi.Get_count(status, type, &arrived) == 0)
    own['n'] = arrived;
  add_blocks(&operation->spans, call, own, start, writes);
  if (own['P']) {
    operation->partition_extent = own['n'] * datatype_extent(type);
    operation->started_at_once = writes ? (int)own['P'] : 0;
  }
  // The packed side of MPI_Pack and MPI_Unpack has as many bytes as the other.
  long size = 0, position = argument(call, "z");
  if (position && own['n'] > 0 && mpi.Type_size_x(type, &size) == 0) {
    start = argument(call, "y") + number_at(position, call->routine->has_large_counts, 0);
    spans_add(&operation->spans, (struct span){start, size * own['n'], !writes});
  }
}

static bool is_null_peer(const struct call *call, const char *letters) {
  return find_argument(call, letters) && (int)argument(call, letters) == mpi.abi.proc_null;
}

static struct envelope envelope_of(const struct call *call, const char *letter) {
  const long *peer = find_argument(call, letter);
  if (!peer || is_null_peer(call, letter))
    return (struct envelope){PEER_NONE, 0};
  int tag = (int)peer[1] < 0 ? ANY_TAG : (int)peer[1];
  if ((int)*peer == mpi.abi.any_source)
    return (struct envelope){PEER_ANY, tag};
  struct position here = position_of(call);
  return (struct envelope){(int)*peer == here.rank && !here.is_inter ? PEER_SELF : PEER_OTHER, tag};
}

void buffers_add(struct operation *operation, const struct call *call, bool writes, long status) {
  bool only_fetches = handle_from(argument(call, "O")) == mpi.abi.no_op;
  bool is_idle = is_null_peer(call, writes ? "kf" : "kd") || (only_fetches && !writes);
  int saved_errno = tsan_unseen_begin();
  if (call->has_threads && !writes)
    operation->messages =
        (struct messages){handle_from(argument(call, "c")), envelope_of(call, "d"),
                          envelope_of(call, "f"), call->routine->action == ACTION_SYNCHRONOUS_SEND};
  for (int i = 0; call->routine->parameters[i] && !is_idle; i++) {
    char letter = call->routine->parameters[i];
    bool is_used = letter == (writes ? 'r' : 's') || letter == 'u';
    if (is_used && find_argument(call, "tT"))
      add_buffer(operation, call, i, writes, status);
    else if (is_used) // Its first byte stands for a block that is freed.
      spans_add(&operation->spans, (struct span){call->values[i], 1, writes});
  }
  tsan_unseen_end(saved_errno);
}
