// Ordered regions and doacross, in loops that overlap and in one longer than the set of clocks.
// RUN: %cc %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=ordered %t 2>&1 | FileCheck %s --check-prefix=ORDERED
// RUN: %exits 66 %check WITHOUT=sink %t 2>&1 | FileCheck %s --check-prefix=SINK
#include "control.h"
#include "schedule.h"
#include <omp.h>

enum { LOOPS = 20, LONG_LOOP = 70000 };
long counts[LOOPS], chain[LONG_LOOP];
int steps, links;

int main(void) {
  int without_sink = without("sink");
#pragma omp parallel num_threads(2)
  {
    for (int loop = 0; loop < LOOPS; loop++) {
#pragma omp for ordered schedule(static, 1) nowait
      for (int i = 0; i < 6; i++) {
        if (without("ordered")) {
          await(&steps, 6 * loop + i);
          counts[loop]++; // ORDERED: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
          post(&steps);
        }
#pragma omp ordered
        if (!without("ordered"))
          counts[loop]++;
      }
    }
#pragma omp for ordered(1) schedule(static, 500)
    for (int i = 1; i < LONG_LOOP; i++) {
      if (without_sink) {
        await(&links, i - 1);
      } else {
#pragma omp ordered depend(sink : i - 1)
      }
      chain[i] = chain[i - 1] + 1; // SINK: SUMMARY: {{.*}}data race {{.*}}:[[@LINE]]
      post(&links);
#pragma omp ordered depend(source)
    }
  }
  return counts[LOOPS - 1] != 6 || chain[LONG_LOOP - 1] != LONG_LOOP - 1;
}
