// What precedes a cancel construct precedes the point that observes it.
// RUN: %cxx %s -o %t && %checked OMP_CANCELLATION=true %t
// RUN: %exits 66 %check OMP_CANCELLATION=true WITHOUT=cancel %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"

long found, seen;
int written, looked;

struct Reader {
  ~Reader() { seen = found; } // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
};

int main() {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    found = 7;
    post(&written);
    await(&looked, without("cancel"));
#pragma omp cancel parallel
  } else {
    await(&written, 1);
    if (without("cancel")) {
      Reader too_early;
    }
    post(&looked);
    Reader on_leaving;
    for (;; sched_yield()) {
#pragma omp cancellation point parallel
    }
  }
  return seen != 7;
}
