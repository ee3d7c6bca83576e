// RUN: %cc %s -o %t
// RUN: %checked OMP_CANCELLATION=true %t
// RUN: %scenarios %t skipped_loop other_bounds dynamic_bounds other_construct barrier_in_loop loop_in_single single_in_critical loop_in_master loop_in_task | FileCheck %s
// RUN: %checked ARCHER_OPTIONS=team_mismatch=0 %t other_bounds
// RUN: %checked ARCHER_OPTIONS=illegal_nesting=0 %t barrier_in_loop
// RUN: %checked ARCHER_OPTIONS=checks=0 %t other_bounds
#include "Inputs/scenario.h"

#include <stdlib.h>

APART static void share(int count) {
#pragma omp for nowait
  for (int i = 0; i < count; i++)
    work();
}

APART static void once(void) {
#pragma omp single nowait
  work();
}

APART static void meet(void) {
#pragma omp barrier
  work();
}

// A region of its own makes any of them legal.
APART static void share_apart(void) {
#pragma omp parallel num_threads(2)
  {
    share(4);
    meet();
  }
}

// CHECK-LABEL: begin skipped_loop
// CHECK: thread 1 meets 1 and thread 0 meets 0
// CHECK-NEXT: Thread 1 meets a worksharing loop with 8 iterations
// CHECK-NEXT: share
// CHECK: end skipped_loop 66
static void skipped_loop(bool fault) {
#pragma omp parallel num_threads(2)
  if (!fault || omp_get_thread_num() == 1)
    share(8);
}

// CHECK-LABEL: begin other_bounds
// CHECK: a worksharing loop with different bounds
// CHECK: Thread 0 meets a worksharing loop with 8 iterations
// CHECK: Thread 1 meets a worksharing loop with 9 iterations
// CHECK-NOT: WARNING
// CHECK: end other_bounds 66
static void other_bounds(bool fault) {
#pragma omp parallel num_threads(2)
  for (int step = 0; step < 3; step++) {
    share(8 + fault * omp_get_thread_num());
    meet();
  }
}

// The fault ends the program inside the loop, as an assertion of libomp's may.
// CHECK-LABEL: begin dynamic_bounds
// CHECK: a worksharing loop with different bounds
// CHECK: end dynamic_bounds 3
static void dynamic_bounds(bool fault) {
  int begun = 0;
#pragma omp parallel num_threads(2)
#pragma omp for schedule(dynamic)
  for (int i = 0; i < 8 + fault * omp_get_thread_num(); i++) {
    post(&begun);
    await(&begun, 2);
    if (fault)
      _Exit(3);
  }
}

// CHECK-LABEL: begin other_construct
// CHECK: different worksharing constructs
// CHECK: Thread 0 meets a single construct
// CHECK: end other_construct 66
static void other_construct(bool fault) {
#pragma omp parallel num_threads(2)
  {
    share(4);
    fault &&omp_get_thread_num() == 1 ? share(4) : once();
    meet();
  }
}

// Each thread meets one barrier, so the run gets away with it.
// CHECK-LABEL: begin barrier_in_loop
// CHECK: a barrier nested in a worksharing loop
// CHECK: meet
// CHECK: is inside a worksharing loop
// CHECK-NOT: WARNING
// CHECK: end barrier_in_loop 66
static void barrier_in_loop(bool fault) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 2; i++)
    fault ? meet() : share_apart();
}

// CHECK-LABEL: begin loop_in_single
// CHECK: a worksharing loop nested in a single construct
// CHECK-NOT: WARNING
// CHECK: end loop_in_single 66
static void loop_in_single(bool fault) {
#pragma omp parallel num_threads(2)
#pragma omp single
  fault ? share(4) : share_apart();
}

// CHECK-LABEL: begin single_in_critical
// CHECK: a single construct nested in a critical region
// CHECK: end single_in_critical 66
static void single_in_critical(bool fault) {
#pragma omp parallel num_threads(2)
#pragma omp critical
  fault ? once() : share_apart();
}

// CHECK-LABEL: begin loop_in_master
// CHECK: a worksharing loop nested in a master or masked region
// CHECK: end loop_in_master 66
static void loop_in_master(bool fault) {
#pragma omp parallel num_threads(2)
#pragma omp master
  fault ? share(4) : share_apart();
}

// CHECK-LABEL: begin loop_in_task
// CHECK: a worksharing loop nested in a task
// CHECK: end loop_in_task 66
static void loop_in_task(bool fault) {
#pragma omp parallel num_threads(2)
#pragma omp task
  fault ? share(4) : share_apart();
}

// A cancelled loop has no end, and a cancelled region lets threads skip what others meet.
static void cancelled(bool fault) {
  (void)fault;
#pragma omp parallel num_threads(3)
  {
#pragma omp for schedule(dynamic)
    for (int i = 0; i < 20; i++) {
#pragma omp cancel for
    }
    share(4);
  }
#pragma omp parallel num_threads(3)
  {
#pragma omp cancel parallel if (omp_get_thread_num() == 1)
    share(4);
#pragma omp barrier
  }
}

int main(int argc, char **argv) {
  SCENARIO(skipped_loop);
  SCENARIO(other_bounds);
  SCENARIO(dynamic_bounds);
  SCENARIO(other_construct);
  SCENARIO(barrier_in_loop);
  SCENARIO(loop_in_single);
  SCENARIO(single_in_critical);
  SCENARIO(loop_in_master);
  SCENARIO(loop_in_task);
  SCENARIO(cancelled);
}
