// What a finding shows.
// RUN: %cc -O0 %s -o %t
// RUN: %exits 66 %archer run -- %t 2>&1 | FileCheck %s --implicit-check-not=omp_outlined --implicit-check-not=__kmp --implicit-check-not=libarcher --implicit-check-not=symbolizer
// RUN: %exits 66 %archer run --raw -- %t 2>&1 | grep -c 'WARNING: ThreadSanitizer: data race' | grep -x 3
#include "schedule.h"

#include <stdlib.h>

static void store(long *cell) {
  *cell = 1;
}
// CHECK: [1] data race on `*cell`
// CHECK-NEXT: write at {{.*}}report.c:[[@LINE-3]] in store
// CHECK-NEXT: | *cell = 1;
// CHECK-NEXT: inside #pragma omp parallel num_threads(2) at
// CHECK-NEXT: called from main [OpenMP region] at
// CHECK: the memory is a heap block of 80 bytes, allocated at
// CHECK-NEXT: | long *block = malloc(80);

long flag;

int main(void) {
  long sum = 0;
  long *block = malloc(80);
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    store(block + 2);
    sum += 1; // A brace in a comment: }
    // CHECK: [2] data race on `sum`
    // CHECK: the memory is a variable on the stack of the main thread
    if (omp_get_thread_num() == 0) {
#pragma omp critical(one)
      flag = '}';
    } else {
      block[0] = flag;
    }
    // CHECK: [3] data race on `flag`
    // CHECK-NEXT: write at {{.*}}report.c:[[@LINE-5]]
    // CHECK: inside #pragma omp critical(one) at {{.*}}report.c:[[@LINE-7]]
    // CHECK: read at {{.*}}report.c:[[@LINE-5]]
    // CHECK: inside #pragma omp parallel num_threads(2)
    end_turn();
  }
  free(block);
  return sum == 0;
}
// CHECK: found 3 data races

// REQUIRES: llvm19
