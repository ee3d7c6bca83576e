// The parts of untied tasks follow each other, whichever threads run them.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=taskwait %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

enum { TASKS = 3 };
long values[TASKS];
int moves, finished;

// Through a pointer, or the compiler would take the number for a constant.
int (*volatile thread_number)(void) = omp_get_thread_num;

int main(void) {
  // Two more threads than tasks are always looking for a part to take.
#pragma omp parallel num_threads(TASKS + 2)
#pragma omp master
  {
    for (int t = 0; t < TASKS; t++) {
#pragma omp task untied
      {
        do {
          int before = thread_number();
          values[t]++;
#pragma omp taskyield
          if (thread_number() != before)
            post(&moves);
        } while (__atomic_load_n(&moves, __ATOMIC_RELAXED) < 10);
        post(&finished);
      }
    }
    if (without("taskwait")) {
      await(&finished, TASKS);
    } else {
#pragma omp taskwait
    }
    values[0]++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  }
  return moves < 10;
}
