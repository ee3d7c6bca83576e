// Fences pair with each other and with atomics, but only through a variable.
// RUN: %archer cc -O1 %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=release %t 2>&1 | FileCheck %s --check-prefix=FENCES
// RUN: %exits 66 %check WITHOUT=acquire %t 2>&1 | FileCheck %s --check-prefixes=FENCES,COUNT
// RUN: %exits 66 %check WITHOUT=flush %t 2>&1 | FileCheck %s --check-prefix=FLUSH
// RUN: %exits 66 %check WITHOUT=variable %t 2>&1 | FileCheck %s --check-prefix=UNRELATED
#include "control.h"
#include "schedule.h"

enum { FLAGS = 40 };
long between_fences, many[FLAGS], before_flush, unrelated, counted;
_Alignas(8) int ready, flags[FLAGS], released, early, references = 2;

static void fence_unless(const char *edge, int order) {
  if (!without(edge))
    __atomic_thread_fence(order);
}

static void write_all(void) {
  unrelated++;
  post(&early);
  between_fences++;
  fence_unless("release", __ATOMIC_RELEASE);
  post(&ready);
  for (int i = 0; i < FLAGS; i++) {
    many[i]++;
    __atomic_store_n(&flags[i], 1, __ATOMIC_RELEASE);
  }
  counted++;
  __atomic_fetch_sub(&references, 1, __ATOMIC_RELEASE);
  before_flush++;
  __atomic_store_n(&released, 1, __ATOMIC_RELEASE);
}

static void read_all(void) {
  await(&early, 1);
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  if (without("variable"))
    unrelated++; // UNRELATED: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  await(&ready, 1);
  fence_unless("acquire", __ATOMIC_ACQUIRE);
  between_fences++; // FENCES: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  for (int i = FLAGS; i-- > 0;)
    await(&flags[i], 1);
  fence_unless("acquire", __ATOMIC_ACQUIRE);
  for (int i = 0; i < FLAGS; i++)
    many[i]++;
  while (__atomic_fetch_add(&references, 0, __ATOMIC_RELEASE) != 1)
    sched_yield();
  fence_unless("acquire", __ATOMIC_ACQUIRE);
  counted++; // COUNT: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  await(&released, 1);
  if (!without("flush")) {
#pragma omp flush
  }
  before_flush++; // FLUSH: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
}

int main(void) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0)
    write_all();
  else
    read_all();
}
