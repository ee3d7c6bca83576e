// Helper tasks on other threads copy and destroy the pattern of a taskloop, whose storage is reused.
// RUN: %cxx %s -o %t && %checked %t && %checked ARCHER_OPTIONS=tasking=1 %t
// RUN: %exits 66 %check WITHOUT=barrier %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

#include <string>

constexpr int ROUNDS = 20, ITERATIONS = 200;
long lengths[ROUNDS][ITERATIONS + 1];
int ran;

int main() {
  std::string text(40, 'x');
#pragma omp parallel num_threads(3)
#pragma omp master
  for (int round = 0; round < ROUNDS; round++) {
#pragma omp taskloop grainsize(1) nogroup firstprivate(text)
    for (int i = 0; i < ITERATIONS; i++) {
      lengths[round][i] = static_cast<long>(text.size());
      post(&ran);
    }
    if (without("barrier") && round == 0) {
      await(&ran, ITERATIONS);
      lengths[0][ITERATIONS - 1]++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    }
#pragma omp task firstprivate(text)
    lengths[round][ITERATIONS] = static_cast<long>(text.size());
  }
  return lengths[ROUNDS - 1][0] != 40;
}
