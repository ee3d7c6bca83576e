// A dependence on a null pointer looks like omp_all_memory, but stands in for no other one.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=depend %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value, other, *nothing;
int ran, blocked, null_ran, done;

int main(void) {
#pragma omp parallel num_threads(3)
#pragma omp master
  {
#pragma omp task depend(out : value)
    {
      await(&null_ran, 1);
      value++;
      post(&ran);
    }
#pragma omp task depend(in : nothing[0])
    post(&null_ran);
    await(&ran, 1);
    for (int worker = 0; worker < 2; worker++) {
#pragma omp task
      {
        post(&blocked);
        await(&done, 1);
      }
    }
    await(&blocked, 2);
    long *named = without("depend") ? &other : &value;
#pragma omp task depend(inout : named[0])
    {
      value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
      post(&done);
    }
#pragma omp taskwait
  }
  return value != 2;
}
