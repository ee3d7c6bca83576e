// A worker uses a task's private copies, and libomp gives their storage to the parent's next task.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=completion %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"

enum { TASKS = 100 };
long *copy;
int ran, intruded;

__attribute__((noinline)) static void use(long *cells) {
  cells[1]++;
  __atomic_store_n(&copy, cells, __ATOMIC_RELAXED);
  post(&ran);
  if (without("completion"))
    await(&intruded, 1);
}

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  for (int i = 1; i <= TASKS; i++) {
    long cells[2] = {i, i};
#pragma omp task firstprivate(cells)
    use(cells);
    await(&ran, i);
    if (without("completion") && i == 1) {
      __atomic_load_n(&copy,
                      __ATOMIC_RELAXED)[1]++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
      post(&intruded);
    }
  }
  return ran != TASKS;
}
