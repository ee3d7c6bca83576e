// The allocator hands blocks of an odd size from one thread to another between two barriers. The
// sanitizer frees whole words, and their padding is no race.
// REQUIRES: x86-64
// RUN: %wrapper -O1 %s -o %t && %checked %t
// RUN: %exits 66 %check %t racy 2>&1 | FileCheck %s
#include "schedule.h"
#include <omp.h>

#include <stdlib.h>

enum { BLOCKS = 2000 };
char *blocks[2][BLOCKS];
int turn, last;

int main(int argc, char **argv) {
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    await(&turn, me);
    for (int i = 0; i < BLOCKS; i++)
      blocks[me][i] = malloc(65);
    for (int i = 0; i < BLOCKS; i++)
      free(blocks[me][i]);
    if (argc > 1 && argv[1])
      last = me; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    post(&turn);
  }
  return 0;
}
