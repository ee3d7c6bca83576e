// sample=1 thins each site and team size apart, and keeps the edges through unchecked runs.
// RUN: %cc %s -o %t && rm -rf %t.records && mkdir %t.records
// RUN: %exits 66 %check ARCHER_OPTIONS=sample=1,report_data_leak=1 ARCHER_RECORD_DIR=%t.records %t
// RUN: cat %t.records/*.tsan.* | FileCheck %s --implicit-check-not="Location is"
// RUN: grep ^region %t.records/*.record | sort -k5n | FileCheck %s --check-prefix=RECORD
// CHECK: Location is global 'racy'
// RECORD: parallel 2 2000 {{1[23]}} 0 1
// RECORD: parallel 3 1 1
#include "schedule.h"
#include <omp.h>

long handed_on, racy;
int turn;

__attribute__((noinline)) static void step(int number, int threads) {
#pragma omp parallel num_threads(threads)
  {
    if (omp_get_thread_num() == number % 2)
      handed_on++;
    if (threads == 3) {
      await(&turn, omp_get_thread_num());
      racy++;
      post(&turn);
    }
  }
}

int main(void) {
  for (int number = 0; number < 2000; number++) {
    handed_on++;
    step(number, 2);
  }
  step(0, 3);
  return 0;
}
