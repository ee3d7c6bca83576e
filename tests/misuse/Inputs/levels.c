// levels LEVEL PLACE: asks MPI for a thread level, and calls it from a place in a parallel region.
#include "schedule.h"

#include <mpi.h>
#include <string.h>

static void echo(void) {
  int mine = 1, sum;
  MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, MPI_COMM_SELF);
}

static int stage;

// Keeps thread 0 inside MPI until thread 1 has called it too.
static void combine(void *in, void *out, int *count, MPI_Datatype *type) {
  (void)in, (void)out, (void)count, (void)type;
  post(&stage);
  await(&stage, 2);
}

int main(int argc, char **argv) {
  const char *level = argv[1], *place = argv[2];
  int provided;
  if (strcmp(level, "plain") == 0)
    MPI_Init(&argc, &argv);
  else
    MPI_Init_thread(&argc, &argv, *level == 'f' ? MPI_THREAD_FUNNELED : MPI_THREAD_SERIALIZED,
                    &provided);
  MPI_Op slow;
  MPI_Op_create(combine, 1, &slow);
#pragma omp parallel num_threads(2)
  {
    if (MPI_Wtime() < 0)
      MPI_Abort(MPI_COMM_WORLD, 1);
    if (strcmp(place, "master") == 0) {
#pragma omp master
      echo();
    } else if (strcmp(place, "critical") == 0) {
#pragma omp critical
      echo();
    } else if (strcmp(place, "single") == 0) {
#pragma omp single
      echo();
    } else if (omp_get_thread_num() == 0) {
      int mine = 1, sum = 1;
      MPI_Reduce_local(&mine, &sum, 1, MPI_INT, slow);
    } else {
      int rank;
      await(&stage, 1);
      MPI_Comm_rank(MPI_COMM_SELF, &rank);
      post(&stage);
    }
  }
  MPI_Finalize();
}
