// sample=1 thins each stretch of a region that holds the time loop, for all members and their tasks.
// RUN: %cc %s -o %t && %checked ARCHER_OPTIONS=sample=1,report_data_leak=1 %t
// RUN: rm -rf %t.records && mkdir %t.records
// RUN: %exits 66 %check ARCHER_OPTIONS=sample=1 ARCHER_RECORD_DIR=%t.records WITHOUT=barrier %t
// RUN: cat %t.records/*.tsan.* %t.records/*.record | FileCheck %s
#include "control.h"
#include "schedule.h"

long handed_on, late;

int main(void) {
#pragma omp parallel num_threads(2)
  {
    for (int step = 0; step < 500; step++) {
      if (omp_get_thread_num() == step % 2)
        handed_on++;
#pragma omp barrier
#pragma omp single
#pragma omp task
      handed_on++;
    }
#pragma omp barrier
    wait_for_turn();
    if (without("barrier"))
      late++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    end_turn();
  }
  return handed_on != 1000;
}
// CHECK: count stretches 1002
// CHECK-NEXT: count checked-stretches {{2[2-4]$}}
