// Decodes the calls of MPI. This folder is the only place that knows the MPI libraries' quirks.
#pragma once

#include "check/mpi/checks.h"

// routines.c: the one table from which the wrappers and all checks of MPI come.
enum action {
  ACTION_UNWRAPPED, // It returns a double, takes any arguments, or is no routine at all.
  ACTION_UNKNOWN,
  ACTION_PLAIN, // It has no buffers, though it may be collective.
  ACTION_INIT,
  ACTION_FINALIZE,
  ACTION_FREE, // It takes a pointer to the object.
  ACTION_START,
  ACTION_WAIT,
  ACTION_FLUSH,
  ACTION_TRANSFER, // From here on they use buffers, or are collective.
  ACTION_SYNCHRONOUS_SEND,
  ACTION_UNTIL_FLUSH,
};

enum { MOST_PARAMETERS = 16 };

struct routine {
  char name[48]; // As in C, without the _c of a large count.
  enum action action;
  char parameters[MOST_PARAMETERS + 1]; // A letter for each.
  const char *shares;                   // One for each of its two buffers.
  bool is_for_any_thread, is_fortran, is_persistent, has_large_counts;
};

// False if the symbol is no routine of MPI or its profiling interface, or cannot be wrapped.
bool routine_describe(const char *symbol, struct routine *routine);

// library.c: the MPI library of the process. A handle is an int under MPICH, and else a pointer.
typedef uintptr_t mpi_handle;

// The constants of mpi.h, by their names there.
struct abi {
  bool is_known; // If not, only the thread level is checked.
  size_t handle_size, status_size;
  intptr_t in_place, status_ignore;
  mpi_handle comm_self, comm_null, datatype_null, no_op, type_null_copy_fn;
  int any_source, proc_null, root, cart, graph, dist_graph, levels[LEVEL_MULTIPLE + 1];
};

// clang-format off
#define EACH_MPI_ROUTINE(each)                                                                     \
  each(Initialized, int *) each(Finalized, int *) each(Query_thread, int *)                        \
  each(Is_thread_main, int *) each(Abi_get_version, int *, int *)                                  \
  each(Comm_rank, mpi_handle, int *) each(Comm_size, mpi_handle, int *)                            \
  each(Comm_remote_size, mpi_handle, int *) each(Comm_test_inter, mpi_handle, int *)               \
  each(Topo_test, mpi_handle, int *) each(Cartdim_get, mpi_handle, int *)                          \
  each(Cart_shift, mpi_handle, int, int, int *, int *)                                             \
  each(Graph_neighbors_count, mpi_handle, int, int *)                                              \
  each(Dist_graph_neighbors_count, mpi_handle, int *, int *, int *)                                \
  each(Get_count, long, mpi_handle, int *) each(Type_size_x, mpi_handle, long *)                   \
  each(Type_get_extent, mpi_handle, long *, long *)                                                \
  each(Type_get_true_extent, mpi_handle, long *, long *)                                           \
  each(Unpack, void *, int, int *, void *, int, mpi_handle, mpi_handle)                            \
  each(Type_create_keyval, uintptr_t, uintptr_t, int *, void *)                                    \
  each(Type_get_attr, mpi_handle, int, void *, int *) each(Type_set_attr, mpi_handle, int, void *)
// clang-format on

// Written once, before any import is bound to a wrapper. The routines that MPI 4 added may be NULL.
extern struct mpi_library {
#define DECLARE(name, ...) int (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
  EACH_MPI_ROUTINE(DECLARE)
  struct abi abi;
  atomic_bool has_sessions; // The program imports MPI_Session_init.
} mpi;

bool library_find(void);      // Whether the process has MPI.
bool library_has_world(void); // Whether it is between MPI_Init and MPI_Finalize.
enum level library_level(void);
bool library_is_main_thread(void);

static inline mpi_handle handle_from(long argument) {
  return mpi.abi.handle_size == sizeof(int) ? (unsigned)argument : (mpi_handle)argument;
}

static inline long number_at(long array, bool is_long, long index) {
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): the row says which arguments there are
  return is_long ? ((const long *)array)[index] : ((const int *)array)[index];
}

static inline mpi_handle handle_at(long array, long index) {
  return handle_from(number_at(array, mpi.abi.handle_size == sizeof(long), index));
}

// MPI's routines take integers and pointers alone, and at most so many, with Fortran's additions.
#define PARAMETERS                                                                                 \
  long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, long l,  \
      long m, long n, long o, long p
typedef long mpi_function(PARAMETERS);

struct call {
  struct mpi_call place;
  const struct routine *routine;
  mpi_function *function;
  long *values;           // An int has only its lower half set.
  const long *in_fortran; // What the program passed to Fortran's form of the routine, or NULL.
  bool has_threads;       // More than one may call MPI.
  long result;
};

// Where the first argument with one of these letters is kept, or NULL.
static inline long *find_argument(const struct call *call, const char *letters) {
  for (const char *parameter = call->routine->parameters; *parameter; parameter++)
    for (const char *letter = letters; *letter; letter++)
      if (*letter == *parameter)
        return call->values + (parameter - call->routine->parameters);
  return NULL;
}

// Its value, or 0.
static inline long argument(const struct call *call, const char *letters) {
  const long *value = find_argument(call, letters);
  return value ? *value : 0;
}

// hiding.c: TSan sees nothing of what a thread does inside MPI. MPI's accesses are ordered in ways
// that TSan cannot see, and its locks would order the program's threads. Returns the old state.
enum hiding { OUTSIDE_MPI, HIDE_NOTHING, HIDE_ACCESSES, HIDE_ALL };
enum hiding hide(enum hiding hiding);
// Returns whether the call succeeded, and raised its flag if it has one.
bool call_hidden(struct call *call, enum hiding hiding);

// calls.c: makes a call of a routine in C, and tells the checks what it does.
void call_and_check(struct call *call);

// buffers.c: adds the spans that a call reads and its messages, or the spans that it writes. `status`,
// unless 0, says how much of a receive buffer has been filled.
void buffers_add(struct operation *operation, const struct call *call, bool writes, long status);

// datatypes.c: adds the spans of `count` elements at `start`. TSan must not see the caller.
void datatype_add_spans(struct spans *spans, mpi_handle type, intptr_t start, long count,
                        bool writes);
intptr_t datatype_extent(mpi_handle type);
