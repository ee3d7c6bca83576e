// One region runs many stretches, and the choice of twin follows each. The argument says which run
// of the stretch after the barrier races: the first four are checked, and one of runs 8 to 15.
// RUN: %wrapper -O2 %s -o %t
// RUN: env ARCHER_OPTIONS=sample=1 %checked %t 99
// RUN: for step in $(seq 8 15); do env ARCHER_OPTIONS=sample=1 %check %t $step 2>&1 | grep -c SUMMARY || true; done | sort | uniq -c | FileCheck %s --check-prefix=SHARE
// RUN: %exits 66 env ARCHER_OPTIONS=sample=1 %check %t 2 2>&1 | FileCheck %s
// RUN: %exits 66 %check %t 13 2>&1 | FileCheck %s
//
// SHARE: 7 0
// SHARE-NEXT: 1 1
// CHECK: #0 fill {{.*}}sampled.c
// CHECK-NEXT: #1 step {{.*}}sampled.c
// CHECK-NEXT: #2 main.omp_outlined
#include "schedule.h"
#include <stdlib.h>

long data[2][64], total;

__attribute__((noinline)) void fill(long *to) {
  for (int i = 0; i < 64; i++)
    to[i] += i;
}

void (*volatile through_pointer)(long *) = fill;

// The halves change hands at each barrier, so a lost edge would show.
__attribute__((noinline)) static void step(int number, int racy) {
  wait_for_turn();
  through_pointer(data[(2 + number + (number == racy ? 0 : omp_get_thread_num())) % 2]);
  end_turn();
#pragma omp atomic
  total += 1;
#pragma omp barrier
}

int main(int argc, char **argv) {
  int racy = (int)strtol(argv[argc - 1], NULL, 10);
#pragma omp parallel num_threads(2)
  for (int number = -1; number < 39; number++)
    step(number, racy);
  return total != 80 || data[0][1] + data[1][1] != 80;
}
