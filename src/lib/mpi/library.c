#include "elf/elf.h"
#include "mpi/decode.h"

struct mpi_library mpi;

static mpi_handle address_of(const char *variable) {
  return (mpi_handle)dlsym(RTLD_DEFAULT, variable);
}

// clang-format off
static struct abi find_abi(void) {
  int major = 0, minor = 0;
  if (mpi.Abi_get_version && mpi.Abi_get_version(&major, &minor) == 0 && major == 1)
    return (struct abi){ // The standard ABI of MPI 5.
        .is_known = true, .handle_size = sizeof(void *), .status_size = 32, .in_place = 1,
        .comm_self = 0x102, .comm_null = 0x100, .datatype_null = 0x200, .no_op = 0x3d,
        .any_source = -1, .proc_null = -3, .root = -4, .cart = 211, .graph = 212, .dist_graph = 213,
        .levels = {0, 1024, 2048, 4096}};
  if (address_of("ompi_mpi_comm_world"))
    return (struct abi){ // Open MPI, whose handles are the addresses of variables.
        .is_known = true, .handle_size = sizeof(void *), .status_size = 24, .in_place = 1,
        .comm_self = address_of("ompi_mpi_comm_self"), .comm_null = address_of("ompi_mpi_comm_null"),
        .datatype_null = address_of("ompi_mpi_datatype_null"), .no_op = address_of("ompi_mpi_op_no_op"),
        .type_null_copy_fn = address_of("OMPI_C_MPI_TYPE_NULL_COPY_FN"), .any_source = -1,
        .proc_null = -2, .root = -4, .cart = 1, .graph = 2, .dist_graph = 3, .levels = {0, 1, 2, 3}};
  return (struct abi){ // MPICH, and so Intel MPI, Cray MPICH and MVAPICH.
      .is_known = address_of("MPIR_Dup_fn"), .handle_size = sizeof(int), .status_size = 20,
      .in_place = -1, .status_ignore = 1, .comm_self = 0x44000001, .comm_null = 0x04000000,
      .datatype_null = 0x0c000000, .no_op = 0x5800000e, .any_source = -2, .proc_null = -1,
      .root = -3, .cart = 2, .graph = 1, .dist_graph = 3, .levels = {0, 1, 2, 3}};
}
// clang-format on

bool library_find(void) {
  if (!mpi.Initialized && address_of("PMPI_Is_thread_main")) {
#define FIND(name, ...) SET_FUNCTION(mpi.name, definition_of("PMPI_" #name));
    EACH_MPI_ROUTINE(FIND)
    mpi.abi = find_abi();
  }
  return mpi.Initialized;
}

bool library_has_world(void) {
  int begun = 0, ended = 1;
  return mpi.Initialized(&begun) == 0 && begun && mpi.Finalized(&ended) == 0 && !ended;
}

// MPI is asked, since it may have begun before the wrappers were in place. It does not say which
// session an object comes from, and so a program with sessions is allowed everything.
enum level library_level(void) {
  static _Atomic enum level world_level = LEVEL_UNKNOWN;
  int provided = 0;
  if (world_level == LEVEL_UNKNOWN && library_has_world() && mpi.Query_thread(&provided) == 0)
    for (enum level level = LEVEL_SINGLE; level <= LEVEL_MULTIPLE; level++)
      if (provided == mpi.abi.levels[level])
        world_level = level;
  return mpi.has_sessions ? LEVEL_MULTIPLE : world_level;
}

bool library_is_main_thread(void) {
  int answer = 0;
  return !library_has_world() || mpi.Is_thread_main(&answer) != 0 || answer;
}
