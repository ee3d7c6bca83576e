// A thread that is busy while TSan wipes its history leaves stamps that are no race.
// RUN: %cc %s -o %t && %checked %t
// RUN: rm -rf %t.records && mkdir %t.records && %check ARCHER_RECORD_DIR=%t.records %t
// RUN: grep -q "^limit the sanitizer wiped" %t.records/*.record
// RUN: %exits 66 %check WITHOUT=barrier %t 2>&1 | FileCheck %s
// REQUIRES: x86_64
#include "control.h"
#include "schedule.h"

void __tsan_flush_memory(void);

enum { COUNT = 1 << 14, ROUNDS = 100 };
long values[COUNT], late;
int wiped, busy, written;

int main(void) {
#pragma omp parallel num_threads(2)
  {
    for (int round = 1; round <= ROUNDS; round++) {
      if (omp_get_thread_num() == 0) {
        await(&busy, round);
        __tsan_flush_memory();
        post(&wiped);
      } else {
        post(&busy);
        while (__atomic_load_n(&wiped, __ATOMIC_RELAXED) < round)
          for (int i = 0; i < COUNT; i++)
            values[i]++;
      }
#pragma omp barrier
#pragma omp master
      for (int i = 0; i < COUNT; i++)
        values[i] = 0;
#pragma omp barrier
    }
    if (omp_get_thread_num() == 0) {
      late++;
      post(&written);
    }
    await(&written, 1);
    if (!without("barrier")) {
#pragma omp barrier
    }
    if (omp_get_thread_num() == 1)
      late++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  }
}
