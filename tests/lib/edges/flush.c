// Flushes around a flag order the data, unless flush_edge=0.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check ARCHER_OPTIONS=flush_edge=0 %t 2>&1 | FileCheck %s
// RUN: %exits 66 %check WITHOUT=flush %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value;
int flag;

int main(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    value++;
#pragma omp flush
    post(&flag);
  } else {
    await(&flag, 1);
    if (!without("flush")) {
#pragma omp flush
    }
    value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  }
  return value != 2;
}
