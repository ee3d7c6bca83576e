// A team of one waits for its detached and target tasks, which other threads complete.
// RUN: %cc %s -o %t && %checked %t && %checked %t target
// RUN: %exits 66 %check WITHOUT=join %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>
#include <pthread.h>
#include <unistd.h>

long by_event, by_target;
int written;

// The sleeps outlast the region's own code. Were they too short, the test would only show less.
static void *fulfil(void *event) {
  usleep(50000);
  by_event++;
  post(&written);
  omp_fulfill_event((omp_event_handle_t)(omp_uintptr_t)event);
  return event;
}

static long wait_for_event(void) {
  pthread_t thread;
#pragma omp parallel num_threads(1)
  {
    omp_event_handle_t event;
#pragma omp task detach(event)
    pthread_create(&thread, 0, fulfil, (void *)(omp_uintptr_t)event);
    if (without("join")) {
      await(&written, 1);
      by_event++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
    }
  }
  by_event++;
  pthread_join(thread, 0);
  return by_event;
}

static long wait_for_target(void) {
#pragma omp parallel num_threads(1)
#pragma omp target nowait map(tofrom : by_target)
  {
    usleep(50000);
    by_target++;
  }
  return ++by_target;
}

int main(int argc, char **argv) {
  (void)argv;
  long count = argc > 1 ? wait_for_target() : wait_for_event();
  // The runtime must be left in a state in which it can run a larger team.
#pragma omp parallel num_threads(2)
  post(&written);
  return count != 2;
}
