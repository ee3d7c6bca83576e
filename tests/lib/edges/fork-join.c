// Serial code precedes a region, and follows it. The first region starts the workers.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=join %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value;
int ran;

int main(void) {
  for (int round = 0; round < 3; round++) {
    value++;
#pragma omp parallel num_threads(2)
    if (omp_get_thread_num() == 1) {
      value++;
      post(&ran);
    } else if (without("join")) {
      await(&ran, round + 1);
      value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    }
  }
  return value != 6;
}
