// RUN: %cc %s -o %t
// RUN: %checked %t
// RUN: %scenarios %t set_twice unset_free unset_by_thread unset_by_task destroy_held never_initialized destroyed | FileCheck %s

// Without the command, TSan's options and suppressions apply.
// RUN: %exits 9 %check TSAN_OPTIONS=atexit_sleep_ms=0:exitcode=9 %t unset_free
// RUN: printf '# mine\r\n race:unset_free\r\n mutex:^unset_f*ee$\r\n' > %t.supp
// RUN: %check TSAN_OPTIONS="atexit_sleep_ms=0 suppressions='%t.supp'" %t unset_free 2>&1 | FileCheck --check-prefix=QUIET %s
// RUN: %exits 66 %check TSAN_OPTIONS="atexit_sleep_ms=0 suppressions='%t.supp'" %t destroy_held
// RUN: %checked ARCHER_OPTIONS=lock_misuse=0 %t unset_by_thread
// QUIET-NOT: WARNING
// QUIET: destructor ran
#include "Inputs/scenario.h"

#include <stdio.h>

static omp_lock_t lock;

// CHECK-LABEL: begin set_twice
// CHECK: omp_set_lock is called on a lock that the same task already holds
// CHECK: lock-misuse.c:[[#@LINE+9]]
// CHECK: set the lock
// CHECK-NEXT: lock-misuse.c:[[#@LINE+4]]
// CHECK: WARNING: Archer: deadlock
// CHECK: end set_twice 66
static void set_twice(bool fault) {
  omp_set_lock(&lock);
  if (!fault)
    omp_unset_lock(&lock);
  omp_set_lock(&lock);
  omp_unset_lock(&lock);
}

// CHECK-LABEL: begin unset_free
// CHECK: omp_unset_nest_lock is called on a lock that is not set
// CHECK: destructor ran
// CHECK: end unset_free 66
APART static void unset_free(bool fault) {
  omp_nest_lock_t nested;
  omp_init_nest_lock(&nested);
  omp_set_nest_lock(&nested);
  omp_test_nest_lock(&nested);
  for (int i = 0; i < 2 + fault; i++)
    omp_unset_nest_lock(&nested);
  omp_destroy_nest_lock(&nested);
}

// CHECK-LABEL: begin unset_by_thread
// CHECK: another thread set it
// CHECK: Thread 1 calls omp_unset_lock
// CHECK: Thread 0 set the lock
// CHECK: end unset_by_thread 66
static void unset_by_thread(bool fault) {
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 0)
      omp_set_lock(&lock);
#pragma omp barrier
    if (omp_get_thread_num() == fault)
      omp_unset_lock(&lock);
  }
}

// CHECK-LABEL: begin unset_by_task
// CHECK: another task of the same thread set it
// CHECK: end unset_by_task 66
static void unset_by_task(bool fault) {
  omp_set_lock(&lock);
#pragma omp task if (0)
  fault ? omp_unset_lock(&lock) : work();
  if (!fault)
    omp_unset_lock(&lock);
}

// CHECK-LABEL: begin destroy_held
// CHECK: omp_destroy_lock is called on a lock that is still set
// CHECK: end destroy_held 66
static void destroy_held(bool fault) {
  omp_lock_t own;
  omp_init_lock(&own);
  if (omp_test_lock(&own) && !fault)
    omp_unset_lock(&own);
  omp_destroy_lock(&own);
}

// The twin's lock is a copy of the first one, as from realloc or firstprivate, which libomp allows.
// CHECK-LABEL: begin never_initialized
// CHECK: omp_test_lock is called on a lock that is not initialized
// CHECK: end never_initialized {{66|134|139}}
static void never_initialized(bool fault) {
  static omp_lock_t moved;
  if (!fault)
    moved = lock;
  if (omp_test_lock(&moved))
    omp_unset_lock(&moved);
}

// CHECK-LABEL: begin destroyed
// CHECK: omp_set_lock is called on a lock that has been destroyed
// CHECK: it was destroyed
// CHECK-NEXT: lock-misuse.c:[[#@LINE+2]]
static void destroyed(bool fault) {
  omp_destroy_lock(&lock);
  if (!fault)
    omp_init_lock(&lock);
  omp_set_lock(&lock);
  omp_unset_lock(&lock);
}

__attribute__((destructor)) static void finish(void) {
  printf("destructor ran\n");
}

int main(int argc, char **argv) {
  omp_init_lock(&lock);
  SCENARIO(set_twice);
  SCENARIO(unset_free);
  SCENARIO(unset_by_thread);
  SCENARIO(unset_by_task);
  SCENARIO(destroy_held);
  SCENARIO(never_initialized);
  SCENARIO(destroyed);
}
