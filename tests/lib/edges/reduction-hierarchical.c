// libomp's hierarchical barrier raises no event for some steps of a reduction.
// RUN: %cc %s -o %t && %checked KMP_REDUCTION_BARRIER_PATTERN=hierarchical,hierarchical %t
// RUN: %exits 66 %check KMP_REDUCTION_BARRIER_PATTERN=hierarchical,hierarchical WITHOUT=reduction %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"

long sum, plain;
int turn;

int main(void) {
#pragma omp parallel num_threads(8)
  for (int round = 0; round < 5; round++) {
#pragma omp for reduction(+ : sum) schedule(static)
    for (int i = 0; i < 8; i++) {
      sum += i;
      if (without("reduction") && round == 0) {
        await(&turn, i);
        plain += i; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
        post(&turn);
      }
    }
  }
  return sum != 140;
}
