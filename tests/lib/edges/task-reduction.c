// With the task modifier, one member initializes all copies and one combines them.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=clause %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

int ran;

int main(void) {
  long sum = 0, *original = &sum;
#pragma omp parallel num_threads(4) reduction(task, + : sum)
  {
#pragma omp task in_reduction(+ : sum) if (0)
    sum++;
    if (without("clause")) {
      await(&ran, omp_get_thread_num());
#pragma omp task if (0)
      ++*original; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    }
    post(&ran);
    await(&ran, 4);
  }
  return sum != 4;
}
