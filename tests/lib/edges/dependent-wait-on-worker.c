// A worker waits for dependences in a closing barrier and in a later region. libomp aborts at both
// if a tool has left anything in the data of the worker's implicit task.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=barrier %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value, cells[100];
int ran;

int main(void) {
  for (int round = 1; round <= 2; round++) {
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 0) {
#pragma omp task
      {
#pragma omp task depend(inout : value) if (0)
        value++;
        post(&ran);
      }
      await(&ran, round);
      if (without("barrier"))
        value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    } else {
#pragma omp taskwait depend(in : cells)
      // Its helper tasks name this implicit task as the parent, on either thread.
#pragma omp taskloop grainsize(1) nogroup
      for (int i = 0; i < 100; i++)
        cells[i]++;
    }
  }
  return value != 2 || cells[99] != 2;
}
