// Waits that last longer than a deadlock takes to confirm, all at once. In the twin one never ends.
// RUN: %cc %s -o %t
// RUN: %checked %t
// RUN: %exits 66 %check %t forever 2>&1 | FileCheck %s
// CHECK: Thread 1 waits for its turn at an ordered region
#include "schedule.h"

#include <pthread.h>
#include <unistd.h>

static omp_lock_t native, tested;
static int native_is_set;

static void dawdle(void) {
  usleep(1500 * 1000);
}

static void *hold_natively(void *unused) {
  omp_set_lock(&native);
  post(&native_is_set);
  dawdle();
  omp_unset_lock(&native);
  return unused;
}

static void *wait_for_native_thread(void *unused) {
  await(&native_is_set, 1);
#pragma omp parallel num_threads(2)
  {
    omp_set_lock(&native);
    omp_unset_lock(&native);
  }
  return unused;
}

// Before libomp 19, a failed test has the events of a wait.
static void *fail_a_test(void *unused) {
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 0)
      omp_set_lock(&tested);
#pragma omp barrier
    if (omp_get_thread_num() == 1 && !omp_test_lock(&tested))
      dawdle();
#pragma omp barrier
    if (omp_get_thread_num() == 0)
      omp_unset_lock(&tested);
  }
  return unused;
}

static void *run_slow_task(void *unused) {
#pragma omp parallel num_threads(3)
#pragma omp single
  {
#pragma omp task
    dawdle();
#pragma omp taskwait
  }
  return unused;
}

static void *take_turns(void *forever) {
  int is_set = 0;
  omp_lock_t lock;
  omp_init_lock(&lock);
#pragma omp parallel for ordered schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++) {
    if (i == 0)
      await(&is_set, 1);
    if (i == 1 || forever)
      omp_set_lock(&lock);
    post(&is_set);
#pragma omp ordered
    i == 0 ? dawdle() : omp_unset_lock(&lock);
  }
  omp_destroy_lock(&lock);
  return NULL;
}

int main(int argc, char **argv) {
  void *(*const parts[])(void *) = {hold_natively, wait_for_native_thread, fail_a_test,
                                    run_slow_task, take_turns};
  enum { PARTS = sizeof parts / sizeof *parts };
  pthread_t threads[PARTS];
  omp_init_lock(&native);
  omp_init_lock(&tested);
  for (int i = 0; i < PARTS; i++)
    pthread_create(&threads[i], NULL, parts[i], argc > 1 ? argv : NULL);
  for (int i = 0; i < PARTS; i++)
    pthread_join(threads[i], NULL);
}
