// What takes two ranks. With an argument it makes the mistakes that are marked BUG, which conflict
// with the calls that are marked CALL.
#include "schedule.h"

#include <mpi.h>
#include <stdbool.h>

enum { N = 64, PARTITIONS = 2 };

static bool faulty;
static int rank;
static volatile int sink;

// One thread asks the other rank, and another hears the answer.
static void relays_a_message(void) {
  static long question;
  if (rank == 1) {
    MPI_Recv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    MPI_Send(NULL, 0, MPI_INT, 0, 0, MPI_COMM_WORLD);
    return;
  }
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    question = 1;
    MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
  } else {
    MPI_Recv(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    question++;
  }
}

// Each thread has its own exchange, and so they are not ordered.
static void exchanges_in_turn(void) {
  static long count;
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    wait_for_turn();
    if (me == 0)
      count = 1; // CALL
    MPI_Sendrecv(NULL, 0, MPI_INT, !rank, me, NULL, 0, MPI_INT, !rank, me, MPI_COMM_WORLD,
                 MPI_STATUS_IGNORE);
    if (me == 1 && faulty)
      count++; // BUG
    end_turn();
  }
}

static void sends_in_partitions(void) {
  static int data[PARTITIONS][N];
  MPI_Request request;
  if (rank == 0)
    MPI_Psend_init(data, PARTITIONS, N, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  else
    MPI_Precv_init(data, PARTITIONS, N, MPI_INT, 0, 0, MPI_COMM_WORLD, MPI_INFO_NULL, &request);
  MPI_Start(&request); // CALL
#pragma omp parallel num_threads(PARTITIONS)
  {
    int me = omp_get_thread_num(), arrived = 0;
    if (rank == 0) {
      data[me][0] = me;
      MPI_Pready(me, request); // CALL
      if (faulty)
        data[me][N - 1] = me; // BUG
    } else {
      while (!arrived)
        MPI_Parrived(request, me, &arrived);
      data[me][0]++;
#pragma omp master
      if (faulty)
        sink = data[1][N - 1]; // BUG
    }
  }
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  data[0][1] = data[1][1] = 0;
  MPI_Request_free(&request);
}

int main(int argc, char **argv) {
  int provided;
  faulty = argc > 1;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  relays_a_message();
  exchanges_in_turn();
  sends_in_partitions();
  return MPI_Finalize();
}
