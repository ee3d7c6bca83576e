// `taskwait depend nowait` links its predecessors to later tasks, and not to the task that meets it.
// RUN: %cc -fopenmp-version=51 %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=wait %t 2>&1 | FileCheck %s
// REQUIRES: llvm19
#include "control.h"
#include "schedule.h"

long value, link;
int done;

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  for (int round = 1; round <= 50; round++) {
#pragma omp task depend(inout : value) depend(in : link)
    {
      value++;
      post(&done);
    }
    await(&done, round);
#pragma omp taskwait depend(in : value) depend(out : link) nowait
    if (without("wait"))
      value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
#pragma omp task depend(inout : link) if (0)
    value++;
  }
  return value != 100;
}
