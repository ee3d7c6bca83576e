// Each reduction method is clean, in a team and in a league.
// RUN: %cc %s -o %t
// RUN: %checked KMP_FORCE_REDUCTION=atomic %t
// RUN: %checked KMP_FORCE_REDUCTION=critical %t
// RUN: %checked KMP_FORCE_REDUCTION=tree %t
// RUN: for method in atomic critical tree; do \
// RUN:   %exits 66 %check KMP_FORCE_REDUCTION=$method WITHOUT=clause %t 2>&1 | FileCheck %s || exit 1; done
#include "control.h"
#include "schedule.h"
#include <omp.h>

int turn;

int main(void) {
  long sum = 0, bins[4] = {0}, by_teams = 0;
#pragma omp parallel num_threads(7)
  for (int round = 0; round < 5; round++) {
#pragma omp for reduction(+ : bins) nowait
    for (int i = 0; i < 16; i++)
      bins[i % 4]++;
    if (without("clause") && round == 0) {
      await(&turn, omp_get_thread_num());
      sum++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
      post(&turn);
    }
#pragma omp for reduction(+ : sum)
    for (int i = 0; i < 16; i++)
      sum++;
  }
#pragma omp teams distribute num_teams(2) reduction(+ : by_teams)
  for (int i = 0; i < 16; i++)
    by_teams++;
  return sum != 80 || bins[3] != 20 || by_teams != 16;
}
