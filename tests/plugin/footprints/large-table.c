// Many threads read one table until their footprints outgrow the budget. A thread that has come to the
// barrier by then still holds its write, and a later read of it is a race.
// REQUIRES: x86-64
// RUN: %wrapper -O1 %s -o %t && env OMP_WAIT_POLICY=passive %checked %t
// RUN: %exits 66 env OMP_WAIT_POLICY=passive %check %t racy 2>&1 | FileCheck %s
#include "schedule.h"
#include <omp.h>

enum { THREADS = 12, PAGE = 4096, PAGES = 1 << 14 };
char table[PAGES][PAGE];
int has_written;

// The first executions also go to the sanitizer at once, so the race is in the third.
int main(int argc, char **argv) {
  int sum = 0;
  for (int step = 0; step < 3; step++) {
#pragma omp parallel num_threads(THREADS) reduction(+ : sum)
    if (step == 2 && omp_get_thread_num() == 0) {
      table[PAGES - 1][argc > 1 && argv[1] ? 0 : 8] = 1; // CHECK-DAG: large-table.c:[[@LINE]]
      post(&has_written);
    } else if (step == 2) {
      await(&has_written, 1);
      for (int page = 0; page < PAGES; page++)
        sum += ((volatile char *)table[page])[0]; // CHECK-DAG: large-table.c:[[@LINE]]
    }
  }
  return sum < 0;
}
