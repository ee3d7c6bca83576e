// The thread that ran an untied task's first part is the slower to leave it. libomp then reports
// the completion there, and nothing on the thread that ran the last part.
// RUN: %cc %s -o %t -Wl,--wrap=__kmpc_omp_task && %checked %t
// RUN: %exits 66 %check WITHOUT=taskwait %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value;
int submissions, requeued, last_part_ran, last_part_left;

int __real___kmpc_omp_task(void *location, int thread, void *task);

// The second submission is the task's own, with which its first part ends.
int __wrap___kmpc_omp_task(void *location, int thread, void *task) {
  int result = __real___kmpc_omp_task(location, thread, task);
  if (++submissions == 2) {
    post(&requeued);
    await(&last_part_left, 1);
    if (without("taskwait"))
      value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  }
  return result;
}

int main(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma omp task untied
    {
      value++;
      post(&last_part_ran);
    }
#pragma omp taskwait
    value++;
  } else {
    await(&requeued, 1);
    while (!__atomic_load_n(&last_part_ran, __ATOMIC_RELAXED)) {
#pragma omp taskyield
    }
    post(&last_part_left);
  }
  return value != 2;
}
