// RUN: %cc %s -o %t
// RUN: %checked %t
// RUN: %scenarios %t cycle reentry barrier_with_lock taskwait_with_lock taskgroup_in_critical dependence_with_lock left_set lone_barrier missing_source unfulfilled | FileCheck %s
#include "Inputs/scenario.h"

#include <pthread.h>
#include <stdio.h>
#include <unistd.h>

static omp_nest_lock_t nested[2];
static omp_lock_t lock;

// A third thread runs on, and what was printed is not lost.
// CHECK-LABEL: begin cycle
// CHECK: WARNING: Archer: deadlock
// CHECK-NEXT: held by threads that wait in the same way
// CHECK-DAG: Thread 0 waits for a lock held by thread 1
// CHECK-DAG: Thread 1 waits for a lock held by thread 0
// CHECK-DAG: deadlock.c:[[#@LINE+18]]
// CHECK: Thread 0-1 has held a lock since
// CHECK-NEXT: deadlock.c:[[#@LINE+13]]
// CHECK: printed before
// CHECK: end cycle 66
static void cycle(bool fault) {
  int holding = 0, done = 0;
  printf("printed before\n");
#pragma omp parallel num_threads(3)
  if (omp_get_thread_num() == 2) {
    while (__atomic_load_n(&done, __ATOMIC_RELAXED) < 2)
      usleep(1000);
  } else {
    int first = fault ? omp_get_thread_num() : 0;
    // Each has its first lock before either asks for its second.
    omp_set_nest_lock(&nested[first]);
    post(&holding);
    await(&holding, fault ? 2 : 1);
    omp_set_nest_lock(&nested[1 - first]);
    omp_unset_nest_lock(&nested[1 - first]);
    omp_unset_nest_lock(&nested[first]);
    post(&done);
  }
}

APART static void enter_critical(void) {
#pragma omp critical
  work();
}

// CHECK-LABEL: begin reentry
// CHECK: Thread 0 waits for a critical region that it already holds
// CHECK-NEXT: enter_critical
// CHECK: end reentry 66
static void reentry(bool fault) {
#pragma omp critical
  if (fault)
    enter_critical();
  enter_critical();
}

// CHECK-LABEL: begin barrier_with_lock
// CHECK: whose holder waits for that thread in turn
// CHECK: Thread 1 waits for a lock held by thread 0
// CHECK: Thread 0,2-3 waits for its team at a barrier
// CHECK: end barrier_with_lock 66
static void barrier_with_lock(bool fault) {
#pragma omp parallel num_threads(4)
  {
    int me = omp_get_thread_num();
    if (me == 0)
      omp_set_lock(&lock);
#pragma omp barrier
    if (me == 1 && fault)
      omp_set_lock(&lock);
#pragma omp barrier
    if (me == 0)
      omp_unset_lock(&lock);
  }
}

static void use_lock(int *started) {
  post(started);
  omp_set_lock(&lock);
  omp_unset_lock(&lock);
}

// CHECK-LABEL: begin taskwait_with_lock
// CHECK: Thread 1 waits for a lock held by thread 0
// CHECK: Thread 0 waits for its child tasks at a taskwait
// CHECK: end taskwait_with_lock 66
static void taskwait_with_lock(bool fault) {
  int started = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    omp_set_lock(&lock);
#pragma omp task
    use_lock(&started);
    await(&started, 1);
    if (!fault)
      omp_unset_lock(&lock);
#pragma omp taskwait
  }
}

// CHECK-LABEL: begin taskgroup_in_critical
// CHECK: Thread 1 waits for a critical region held by thread 0
// CHECK: Thread 0 waits for the tasks of a taskgroup
// CHECK: end taskgroup_in_critical 66
static void taskgroup_in_critical(bool fault) {
  int started = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma omp critical
#pragma omp taskgroup
    {
#pragma omp task
      {
        post(&started);
        fault ? enter_critical() : work();
      }
      await(&started, 1);
    }
  }
}

// CHECK-LABEL: begin dependence_with_lock
// CHECK: Thread 1 waits for a lock held by thread 0
// CHECK: Thread 0 waits for the tasks that it depends on
// CHECK: end dependence_with_lock 66
static void dependence_with_lock(bool fault) {
  int started = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    omp_set_lock(&lock);
#pragma omp task depend(out : started)
    use_lock(&started);
    await(&started, 1);
    if (!fault)
      omp_unset_lock(&lock);
#pragma omp task depend(in : started) if (0)
    work();
  }
}

// CHECK-LABEL: begin left_set
// CHECK: whose holder has finished without releasing it
// CHECK: end left_set 66
static void left_set(bool fault) {
  int started = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
    omp_set_lock(&lock);
    if (!fault)
      omp_unset_lock(&lock);
  }
  use_lock(&started);
}

// CHECK-LABEL: begin lone_barrier
// CHECK: a barrier that the rest of their team never reaches
// CHECK: Thread 1 waits for its team at a barrier
// CHECK: Thread 0,2 waits for its team at the end of the parallel region
// CHECK: end lone_barrier 66
static void lone_barrier(bool fault) {
#pragma omp parallel num_threads(3)
  if (!fault || omp_get_thread_num() == 1) {
#pragma omp barrier
    work();
  }
}

// CHECK-LABEL: begin missing_source
// CHECK: Thread 1 waits for an earlier iteration of a doacross loop
// CHECK: end missing_source 66
static void missing_source(bool fault) {
#pragma omp parallel for ordered(1) schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++) {
#pragma omp ordered depend(sink : i - 1)
    if (!fault) {
#pragma omp ordered depend(source)
    }
  }
}

static void *fulfil_late(void *event) {
  usleep(1500 * 1000);
  omp_fulfill_event(*(omp_event_handle_t *)event);
  return NULL;
}

// In the twin, every thread that OpenMP knows waits for longer than a deadlock takes to confirm.
// CHECK-LABEL: begin unfulfilled
// CHECK: none is left to fulfil the event of a detached task
// CHECK: a detached task, whose event is not fulfilled, was created
// CHECK: end unfulfilled 66
static void unfulfilled(bool fault) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    pthread_t helper;
    omp_event_handle_t event = 0;
#pragma omp task detach(event)
    work();
    if (!fault)
      pthread_create(&helper, NULL, fulfil_late, &event);
#pragma omp taskwait
    if (!fault)
      pthread_join(helper, NULL);
  }
}

int main(int argc, char **argv) {
  omp_init_lock(&lock);
  omp_init_nest_lock(&nested[0]);
  omp_init_nest_lock(&nested[1]);
  SCENARIO(cycle);
  SCENARIO(reentry);
  SCENARIO(barrier_with_lock);
  SCENARIO(taskwait_with_lock);
  SCENARIO(taskgroup_in_critical);
  SCENARIO(dependence_with_lock);
  SCENARIO(left_set);
  SCENARIO(lone_barrier);
  SCENARIO(missing_source);
  SCENARIO(unfulfilled);
}
