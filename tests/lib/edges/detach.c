// Fulfilling an event precedes the completion of its task, also in a cancelled taskgroup.
// RUN: %cc %s -o %t && %checked %t && %checked OMP_CANCELLATION=true %t
// RUN: %exits 66 %check WITHOUT=fulfil %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value;
int body_ran, written;
omp_event_handle_t shared_event;

int main(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma omp taskgroup
    {
      omp_event_handle_t event;
#pragma omp task detach(event)
      {
        __atomic_store_n(&shared_event, event, __ATOMIC_RELAXED);
        post(&body_ran);
#pragma omp cancel taskgroup
      }
    }
    await(&written, 1);
    value++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  } else {
    await(&body_ran, 1);
    if (!without("fulfil"))
      value++;
    omp_fulfill_event(__atomic_load_n(&shared_event, __ATOMIC_RELAXED));
    if (without("fulfil"))
      value++;
    post(&written);
  }
  return value != 2;
}
