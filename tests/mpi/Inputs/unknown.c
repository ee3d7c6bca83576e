// A routine that is not in the table, and a datatype that reaches from a global to the stack.
#include <mpi.h>

int MPIX_Teleport(void);

int main(int argc, char **argv) {
  static int global;
  int local = 0;
  MPI_Aint addresses[2];
  MPI_Datatype both;
  MPI_Init(&argc, &argv);
  MPI_Get_address(&global, &addresses[0]);
  MPI_Get_address(&local, &addresses[1]);
  MPI_Type_create_hindexed_block(2, 1, addresses, MPI_INT, &both);
  MPI_Type_commit(&both);
  MPI_Bcast(MPI_BOTTOM, 1, both, 0, MPI_COMM_WORLD);
  MPI_Type_free(&both);
  MPIX_Teleport();
  return MPI_Finalize();
}
