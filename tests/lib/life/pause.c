// Checking goes on after a soft pause. After a hard one it stops, and says so once.
// RUN: %cc %s -o %t && %check %t 2>&1 | FileCheck %s --implicit-check-not=Archer
// RUN: %exits 66 %check WITHOUT=join %t 2>&1 | FileCheck %s --check-prefix=RACE
// CHECK: soft pause done
// CHECK: Archer: checking has stopped{{.*}}hard pause
#include "control.h"
#include "schedule.h"
#include <omp.h>

#include <stdio.h>

long value;

static void region(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1)
    value++;
  value++;
}

int main(void) {
  region();
  omp_pause_resource_all(omp_pause_soft);
  region();
  if (without("join")) {
#pragma omp parallel num_threads(2)
    {
      wait_for_turn();
      value++; // RACE: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
      end_turn();
    }
  }
  fputs("soft pause done\n", stderr);
  for (int round = 0; round < 2; round++) {
    omp_pause_resource_all(omp_pause_hard);
    region();
  }
  return value != 8;
}
