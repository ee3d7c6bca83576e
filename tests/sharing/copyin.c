// Serial code sets the variable before the OpenMP runtime, and with it the library, has started.
// REQUIRES: plugin
// RUN: %wrapper -O2 -DCOPYIN= %s -o %t
// RUN: %archer run %t 2>&1 | FileCheck %s
// RUN: %exits 66 %archer run --strict %t
// RUN: %wrapper -O2 '-DCOPYIN=copyin(factors)' %s -o %t
// RUN: %archer run --strict %t 2>&1 | FileCheck %s --check-prefix=RIGHT
static double factors[8], out[8];
#pragma omp threadprivate(factors)

__attribute__((noinline)) static void scale(void) {
#pragma omp parallel for COPYIN
  for (int i = 0; i < 8; i++)
    // CHECK: warning: threadprivate value that only the primary thread has on `factors`
    // CHECK: reads its own copy, at {{.*}}copyin.c:[[@LINE+1]]
    out[i] = factors[i];
}

int main(void) {
  for (int i = 0; i < 8; i++)
    factors[i] = i + 1;
  scale();
  return 0;
}
// RIGHT: no race found: checked 1 parallel region
