// One bug on many addresses is one report, and a second bug at the same line is still found.
// RUN: %cc %s -o %t && %exits 66 %check %t 2>&1 | FileCheck %s --implicit-check-not=WARNING
// REQUIRES: x86_64
#include "schedule.h"

enum { COUNT = 2000 };
long values[2 * COUNT];
int turn;

int main(void) {
#pragma omp parallel num_threads(2)
  {
    volatile long *at = values;
    await(&turn, omp_get_thread_num());
    if (omp_get_thread_num() == 0) {
      // CHECK: WARNING: ThreadSanitizer: data race
      for (int i = 0; i < COUNT; i++)
        at[i] = 1; // CHECK: #0 {{.*}}many-addresses.c:[[@LINE]]
      // CHECK: WARNING: ThreadSanitizer: data race
      for (int i = COUNT; i < 2 * COUNT; i++)
        at[i] = 2; // CHECK: #0 {{.*}}many-addresses.c:[[@LINE]]
    } else {
      for (int i = 0; i < 2 * COUNT; i++)
        at[i] = 3;
    }
    post(&turn);
  }
}
