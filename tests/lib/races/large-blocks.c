// The bridge keeps the mappings of large blocks whose size recurs. A block's history still ends with
// it, and a report names its own allocation.
// REQUIRES: x86_64, llvm19
// RUN: env ARCHER_CC=%clang %archer cc -O1 %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=barrier %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <sys/resource.h>

enum { WORDS = 1 << 16, PAGES = WORDS / 512, ROUNDS = 20 };
static long *volatile block;

__attribute__((noinline)) static long fill(long *words) {
  for (int i = 0; i < WORDS; i++)
    words[i] = i;
  return ((volatile long *)words)[WORDS / 2];
}

static long faults(void) {
  struct rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_minflt;
}

int main(void) {
  long before = 0, after = 0;
#pragma omp parallel num_threads(2)
  {
    for (int round = 0; round < ROUNDS; round++) {
      wait_for_turn();
      long *own = calloc(WORDS, sizeof *own);
      if (own[WORDS / 2] || !fill(own))
        abort();
      free(own);
      if (omp_get_thread_num() == 0)
        *(round == 2 ? &before : &after) = faults();
      end_turn();
    }
#pragma omp barrier
#pragma omp single
    // CHECK: Location is heap block of size 524288
    // CHECK: large-blocks.c:[[@LINE+1]]
    block = malloc(WORDS * sizeof *block);
    wait_for_turn();
    if (omp_get_thread_num() == 0)
      block[WORDS / 2] = 1;
    end_turn();
    if (!without("barrier")) {
#pragma omp barrier
    }
    if (omp_get_thread_num() == 1)
      block[WORDS / 2] = 2;
  }
  free(block);
  // Fresh mappings would fault three times for each page, in each thread's round.
  return after - before > 2L * ROUNDS * PAGES;
}
