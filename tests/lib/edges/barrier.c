// A barrier orders the members, and the tasks that a member ran while it waited there.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=barrier %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value, from_task;
int ran;

int main(void) {
#pragma omp parallel num_threads(3)
  for (int round = 0; round < 6; round++) {
    if (omp_get_thread_num() == round % 3) {
      value++;
#pragma omp task
      {
        from_task++;
        post(&ran);
      }
      await(&ran, round + 1);
    } else if (without("barrier") && round == 0 && omp_get_thread_num() == 1) {
      await(&ran, 1);
      value++;     // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
      from_task++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    }
#pragma omp barrier
  }
  return value != 6 || from_task != 6;
}
