// In a first run the primary thread gives the worker a millisecond, at the start of a region and
// after a barrier. It then goes on, though the worker is waiting for it.
// RUN: %cc %s -o %t && %checked %t
#include "schedule.h"
#include <omp.h>

int started;

int main(void) {
  double begin, left_start, left_barrier;
#pragma omp parallel num_threads(2)
  post(&started); /* the worker now exists */
  begin = omp_get_wtime();
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 0) {
      left_start = omp_get_wtime();
      post(&started);
    }
    await(&started, 3);
#pragma omp barrier
    if (omp_get_thread_num() == 0) {
      left_barrier = omp_get_wtime();
      post(&started);
    }
    await(&started, 4);
  }
  return left_start - begin < 0.0009 || left_barrier - left_start < 0.0009;
}
