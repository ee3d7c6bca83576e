// A crash leaves its region off the run's record, and the unset copy that caused it is still found.
// REQUIRES: gcc
// RUN: %fresh && cp %s . && env ARCHER_CC=gcc %archer cc -O0 -w crash.c -o app
// RUN: %exits 66 %explain -- ./app 2>&1 | FileCheck %s --implicit-check-not='report)'
static int a[8];

int main(void) {
  int offsets[2] = {0, 1}, unreached = 1;
#pragma omp parallel for
  for (int i = 0; i < 8; i++)
    a[i] = 0;
#pragma omp parallel for private(offsets)
  for (int i = 0; i < 8; i++) {
    // CHECK: {{^}}[1] read of an uninitialized private copy on `offsets` (1 report)
    a[i] = offsets[1];
    *(volatile int *)(long)i = 0;
  }
  // CHECK: warning: read of an uninitialized private copy on `unreached` (1 report)
#pragma omp parallel for private(unreached)
  for (int i = 0; i < 8; i++)
    a[i] = unreached;
}
// CHECK: crash: SEGV
