// A task follows its creation, and precedes the end of a taskwait.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=taskwait %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value;
int ran;

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  for (int round = 1; round <= 3; round++) {
    value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
#pragma omp task
    {
      value++;
      post(&ran);
    }
    await(&ran, round);
    if (!without("taskwait")) {
#pragma omp taskwait
    }
  }
  return value != 6;
}
