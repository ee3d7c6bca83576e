// A taskgroup waits for a grandchild that another thread runs.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=taskgroup %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value;
int ran;

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  {
#pragma omp taskgroup
    {
#pragma omp task
#pragma omp task
      {
        value++;
        post(&ran);
      }
      await(&ran, 1);
      if (without("taskgroup")) {
#pragma omp taskwait
        value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
      }
    }
    value++;
  }
  return value != 2;
}
