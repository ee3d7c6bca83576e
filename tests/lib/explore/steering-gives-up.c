// A steered thread gives way to one that is waiting for it, and still goes on.
// RUN: %cc %s -o %t
// RUN: for seed in 1 2 3 4; do %checked ARCHER_OPTIONS=steer=$seed %t || exit 1; done
#include "schedule.h"
#include <omp.h>

int turn;
long count;

int main(void) {
#pragma omp parallel num_threads(2)
  for (int round = 0; round < 100; round++) {
    await(&turn, 2 * round + omp_get_thread_num());
#pragma omp critical
    count++;
    post(&turn);
  }
  return count != 200;
}
