// A user's combiner may follow pointers to other threads' data, yet orders nothing around it.
// RUN: %cc %s -o %t && %checked OMP_NUM_THREADS=3 %t && %checked OMP_NUM_THREADS=6 %t
// RUN: %exits 66 %check OMP_NUM_THREADS=3 WITHOUT=barrier %t 2>&1 | FileCheck %s
// RUN: %exits 66 %check OMP_NUM_THREADS=6 WITHOUT=barrier %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"

typedef long *box;
static box merge(box a, box b) {
  if (!a || !b)
    return a ? a : b;
  *a += *b;
  free(b);
  return a;
}
#pragma omp declare reduction(merge:box : omp_out = merge(omp_out, omp_in))                        \
    initializer(omp_priv = 0)

static box one(void) {
  box made = malloc(sizeof *made);
  *made = 1;
  return made;
}

box first, second;
long unrelated;
int turn;

int main(void) {
#pragma omp parallel
  {
    int me = omp_get_thread_num(), team = omp_get_num_threads();
    if (me == 1)
      unrelated++;
#pragma omp for reduction(merge : first, second) schedule(static) nowait
    for (int i = 0; i < team; i++) {
      if (team < 5) /* a larger team combines in a tree, for which all must arrive */
        await(&turn, me);
      first = one(), second = one();
    }
    post(&turn);
    if (!without("barrier")) {
#pragma omp barrier
    }
    if (me == 2)
      unrelated++; // CHECK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
  }
  return *first != omp_get_max_threads() || *second != *first;
}
