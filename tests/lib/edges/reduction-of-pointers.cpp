// A user's combiner may hand over memory that another thread wrote, in a team and in a league.
// RUN: %cxx %s -o %t
// RUN: %checked KMP_FORCE_REDUCTION=atomic %t
// RUN: %checked KMP_FORCE_REDUCTION=critical %t
// RUN: %checked KMP_FORCE_REDUCTION=tree %t
// RUN: strip %t -o %t.stripped && %checked KMP_FORCE_REDUCTION=tree %t.stripped
// RUN: %exits 66 %check KMP_FORCE_REDUCTION=tree WITHOUT=combiner %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

#include <list>

using numbers = std::list<int>;
#pragma omp declare reduction(join:numbers : omp_out.splice(omp_out.end(), omp_in))

int *first_number;
int published;

static int total(const numbers &all) {
  int sum = 0;
  for (int number : all)
    sum += number;
  return sum;
}

int main() {
  numbers by_threads, by_teams;
#pragma omp parallel for num_threads(9) reduction(join : by_threads)
  for (int i = 0; i < 18; i++) {
    by_threads.push_back(i);
    if (i == 0) {
      __atomic_store_n(&first_number, &by_threads.back(), __ATOMIC_RELAXED);
      post(&published);
    } else if (i == 17 && without("combiner")) {
      await(&published, 1);
      int *number = __atomic_load_n(&first_number, __ATOMIC_RELAXED);
      ++*number; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    }
  }
#pragma omp teams distribute num_teams(2) reduction(join : by_teams)
  for (int i = 0; i < 18; i++)
    by_teams.push_back(i);
  return total(by_threads) != 153 || total(by_teams) != 153;
}
