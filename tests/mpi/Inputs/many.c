// many COUNT [faulty]: has COUNT receives pending at once, and no parallel region.
#include <mpi.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  int count = (int)strtol(argv[1], NULL, 10), faults = 0;
  int *inbox = calloc(count, sizeof *inbox);
  MPI_Request *requests = calloc(count, sizeof(MPI_Request));
  for (int i = 0; i < count; i++)
    MPI_Irecv(&inbox[i], 1, MPI_INT, 0, 0, MPI_COMM_SELF, &requests[i]); // CALL
  for (int i = 0; i < count; i++)
    MPI_Send(&i, 1, MPI_INT, 0, 0, MPI_COMM_SELF);
  for (int i = 1; i < count / 2; i++) {
    MPI_Wait(&requests[i], MPI_STATUS_IGNORE);
    faults += inbox[i] != i;
  }
  if (argc > 2) {
    faults += inbox[0] < 0;         // BUG
    faults += inbox[count - 1] < 0; // BUG
  }
  MPI_Waitall(count, requests, MPI_STATUSES_IGNORE);
  for (int i = 0; i < count; i++)
    faults += inbox[i] != i;
  free(inbox);
  free(requests);
  MPI_Finalize();
  return faults;
}
