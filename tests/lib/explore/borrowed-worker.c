// tasking=1 finds a race between two unordered teams that the runtime gives the same worker.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check ARCHER_OPTIONS=tasking=1 %t 2>&1 | FileCheck %s
#include "schedule.h"
#include <omp.h>

long racy;
int turn;

int main(void) {
  omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
  {
    await(&turn, omp_get_thread_num());
    // CHECK: ThreadSanitizer: data race
    // CHECK: borrowed-worker.c:[[@LINE+3]]
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1)
      racy++;
    post(&turn);
  }
  return 0;
}
