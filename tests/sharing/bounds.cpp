// clang leaves a private copy in the bounds of its own loop undefined, and would drop the region.
// REQUIRES: plugin
// RUN: %wrapperxx -O2 %s -o %t
// RUN: %exits 66 %archer run %t 2>&1 | FileCheck %s
// RUN: %wrapperxx -O0 %s -o %t
// RUN: %exits 66 %archer run %t 2>&1 | FileCheck %s
// RUN: %wrapperxx -O2 -DRIGHT %s -o %t
// RUN: %archer run %t 2>&1 | grep 'no race found: checked 1 parallel region'
static double out[64];

static void fill(int count) {
#ifdef RIGHT
#pragma omp parallel for firstprivate(count)
  for (int i = 0; i < count; i++)
    out[i] = i;
#else
  // CHECK: read of an uninitialized private copy on `count`
  // CHECK: reads it, at {{.*}}bounds.cpp:[[@LINE+4]] in fill(int) [OpenMP region]
  // CHECK: cure: add `shared(count)` {{.*}} in place of `private(count)`
  // CHECK: found 1 problem
#pragma omp parallel for private(count)
  for (int i = 0; i < count; i++)
    out[i] = i;
#endif
}

int main(int argc, char **) {
  fill(8 * argc);
  return out[3] != 3;
}
