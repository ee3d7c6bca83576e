// A race is reported however long ago its first access was, also in a stripped program.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=barrier %t 2>&1 | FileCheck %s --check-prefixes=CHECK,LINE
// RUN: %cc -s %s -o %t && %exits 66 %check WITHOUT=barrier %t 2>&1 | FileCheck %s
// REQUIRES: x86_64
#include "control.h"
#include "schedule.h"

enum { COUNT = 1 << 19 };
long value, filler[COUNT];
int done;

int main(void) {
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 1) {
      value = 1;
      for (int i = 0; i < COUNT; i++)
        ((volatile long *)filler)[i] = i;
      post(&done);
    }
    await(&done, 1);
    if (!without("barrier")) {
#pragma omp barrier
    }
    if (omp_get_thread_num() == 0)
      value++; // LINE: #0 {{.*}}far-apart.c:[[@LINE]]
  }
  return value != 2;
}
// CHECK: Previous write of size 8 at {{.*}} by thread T1
// CHECK-NEXT: failed to restore the stack
// LINE: Location is global 'value'
// CHECK: Archer: {{.*}}TSAN_OPTIONS=history_size=
