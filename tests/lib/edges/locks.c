// The holders of a critical, a lock and a nestable lock follow each other.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=critical %t 2>&1 | FileCheck %s --check-prefix=CRITICAL
// RUN: %exits 66 %check WITHOUT=lock %t 2>&1 | FileCheck %s --check-prefix=LOCK
// RUN: %exits 66 %check WITHOUT=nest %t 2>&1 | FileCheck %s --check-prefix=NEST
#include "control.h"
#include "schedule.h"
#include <omp.h>

long by_critical, by_lock, by_nest_lock;
int turn;

int main(void) {
  omp_lock_t locks[2];
  omp_nest_lock_t nest_locks[2];
  for (int i = 0; i < 2; i++) {
    omp_init_lock(&locks[i]);
    omp_init_nest_lock(&nest_locks[i]);
  }
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    omp_lock_t *lock = &locks[me && without("lock")];
    omp_nest_lock_t *nest_lock = &nest_locks[me && without("nest")];
    await(&turn, me);
    if (me && without("critical")) {
#pragma omp critical(another)
      by_critical++; // CRITICAL: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    } else {
#pragma omp critical
      by_critical++;
    }
    post(&turn);

    await(&turn, 2 + me);
    omp_set_lock(lock);
    by_lock++; // LOCK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    omp_unset_lock(lock);
    post(&turn);

    await(&turn, 4 + me);
    omp_set_nest_lock(nest_lock);
    by_nest_lock++; // NEST: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    omp_unset_nest_lock(nest_lock);
    post(&turn);

    // The runtime reports a release late, so under contention the next holder can be first.
#pragma omp barrier
    for (int i = 0; i < 20000; i++) {
#pragma omp critical
      by_critical++;
    }
  }
  omp_destroy_lock(&locks[0]);
  omp_destroy_nest_lock(&nest_locks[0]);
  return by_critical != 40002 || by_lock != 2 || by_nest_lock != 2;
}
