// A thread-local variable switches fibers off, whatever its name has in common with TSan's own.
// RUN: %cc %s -DSTORAGE=_Thread_local -o %t && %check ARCHER_OPTIONS=tasking=1 %t 2>&1 | FileCheck %s
// RUN: %cc %s -o %t && %checked ARCHER_OPTIONS=tasking=1 %t 2>&1 | count 0
// CHECK: Archer: tasking=1: {{.*}}thread-local
#ifndef STORAGE
#define STORAGE
#endif
STORAGE int qsort_scandir_calls;

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task
  qsort_scandir_calls++;
}
