// A scratch array that is shared by mistake is one bug, however many lines touch it.
// RUN: %cc -O0 %s -o %t
// RUN: %exits 66 %archer run -- %t 2>&1 | FileCheck %s
// CHECK: data race on `scratch`
// CHECK: also {{read|write}} at
// CHECK: found 1 data race{{$}}
#include "schedule.h"

double scratch[64], out[2];

int main(void) {
#pragma omp parallel for num_threads(2) schedule(static, 1)
  for (int i = 0; i < 2; i++) {
    wait_for_turn();
    scratch[0] = i;
    scratch[1] = i + 1;
    for (int j = 2; j < 64; j++)
      scratch[j] = scratch[j - 1] + scratch[j - 2];
    out[i] = scratch[63];
    end_turn();
  }
  return 0;
}
