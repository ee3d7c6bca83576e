// A task that cancellation discards never starts, but another thread destroys its private copies.
// RUN: %cxx %s -o %t && %checked OMP_CANCELLATION=true %t
// RUN: %exits 66 %check OMP_CANCELLATION=true WITHOUT=creation %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

#include <vector>

long value;
int written, destroyed;

struct payload {
  std::vector<int> numbers{1, 2, 3};
  ~payload() {
    await(&written, 1);
    if (omp_get_thread_num() == 1)
      value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    post(&destroyed);
  }
};

int main() {
#pragma omp parallel num_threads(2)
#pragma omp master
#pragma omp taskgroup
  {
    payload data;
    value++;
#pragma omp task if (0)
    {
#pragma omp cancel taskgroup
    }
#pragma omp task firstprivate(data)
    data.numbers[0]++;
    if (without("creation"))
      value++;
    post(&written);
    await(&destroyed, 1);
  }
  return !omp_get_cancellation();
}
