// An error handler throws through MPI, or with an argument exits inside it. Checking goes on.
#include <mpi.h>

#include <cstdlib>
#include <vector>

static bool exits;

static void on_error(MPI_Comm *, int *code, ...) {
  if (exits)
    std::exit(0);
  throw *code;
}

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  exits = argc > 1;
  MPI_Errhandler handler;
  MPI_Comm_create_errhandler(on_error, &handler);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, handler);
  std::vector<int> inbox(1024);
  MPI_Request request;
  MPI_Irecv(inbox.data(), 1024, MPI_INT, 0, 0, MPI_COMM_SELF, &request); // CALL
  try {
    MPI_Send(nullptr, 0, MPI_INT, 99, 0, MPI_COMM_WORLD);
  } catch (int) {
    inbox[0] = 1; // BUG
  }
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  return MPI_Finalize();
}
