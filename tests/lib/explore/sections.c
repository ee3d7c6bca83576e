// Successive seeds part each pair of neighbouring sections. Each still runs once.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check ARCHER_OPTIONS=steer=1 %t 2>&1 | FileCheck %s --check-prefix=FIRST
// RUN: %exits 66 %check ARCHER_OPTIONS=steer=3 %t 2>&1 | FileCheck %s --check-prefix=LAST
// FIRST: Location is global 'early'
// LAST: Location is global 'late'
#include "schedule.h"
#include <omp.h>

long early, late, last;
int turn;

int main(void) {
#pragma omp parallel sections num_threads(2) lastprivate(last)
  {
#pragma omp section
    early++, post(&turn);
#pragma omp section
    await(&turn, 1), early++, post(&turn);
#pragma omp section
    await(&turn, 2), late++, post(&turn);
#pragma omp section
    await(&turn, 3), late++, last = 4;
  }
  return early != 2 || late != 2 || last != 4;
}
