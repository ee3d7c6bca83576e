// libomp writes past an array when gcc's code waits for a mutexinoutset dependence under a tool.
// RUN: env ARCHER_CC=gcc %archer cc -O1 %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=depend %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"

long total, other;
int done;

int main(void) {
  omp_depend_t object;
#pragma omp depobj(object) depend(mutexinoutset : total)
#pragma omp parallel num_threads(2)
#pragma omp master
  for (int round = 1; round <= 100; round++) {
#pragma omp task depend(mutexinoutset : total)
    {
      total++;
      post(&done);
    }
    await(&done, round);
    if (without("depend"))
      total++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    if (round % 2) {
#pragma omp task depend(mutexinoutset : total) if (0)
      total++;
    } else {
#pragma omp task depend(in : other) depend(depobj : object) if (0)
      total++;
    }
  }
  return total != 200;
}
