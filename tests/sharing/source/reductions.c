// Reductions with a wrong operator or start, and correct ones that look like them.
// RUN: %fresh && cp %s . && %archer cc -O1 reductions.c -o app -lm
// RUN: %explain -- ./app 2>&1 | FileCheck %s --implicit-check-not='report)'
#include <math.h>
#include <stdio.h>

typedef struct {
  double cost;
  int where;
} Spot;
typedef struct {
  double count, mean;
} Moments;

static void keep_lower(Spot *out, const Spot *in) {
  if (out->cost > in->cost)
    *out = *in;
}

static void merge(Moments *a, const Moments *b) {
  double count = a->count + b->count;
  a->mean = count > 0 ? (a->count * a->mean + b->count * b->mean) / count : 0;
  a->count = count;
}

// CHECK: warning: reduction that does not fit its updates on `lowest` (1 report)
// CHECK: cure: add `initializer(omp_priv = VALUE)`
#pragma omp declare reduction(lower:Spot : keep_lower(&omp_out, &omp_in))
#pragma omp declare reduction(higher:Spot : omp_out = omp_out.cost < omp_in.cost ? omp_in : omp_out)
#pragma omp declare reduction(merged:Moments : merge(&omp_out, &omp_in))
// CHECK: on `product` (1 report)
#pragma omp declare reduction(times:double : omp_out *= omp_in)

int main(void) {
  Spot lowest = {1e9, 0}, highest = {0, 0};
  Moments moments = {0, 0};
  double product = 1, largest = 0, error = 0, load = 0;
  int failed = 0, found = 0, marks = 0;
#pragma omp parallel for reduction(lower : lowest) reduction(higher : highest)                     \
    reduction(merged : moments) reduction(times : product)
  for (int i = 1; i < 9; i++) {
    Spot spot = {1.0 * i, i};
    keep_lower(&lowest, &spot);
    highest = spot.cost > highest.cost ? spot : highest;
    merge(&moments, &(Moments){1, spot.cost});
    product *= i;
  }
#pragma omp parallel for reduction(+ : largest, failed, marks) reduction(max : error, found)
  for (int i = 0; i < 9; i++) {
    // CHECK: on `largest` (1 report)
    // CHECK: cure: write `reduction(max: largest)`
    largest = fmax(largest, 0.5 * i);
    // CHECK: on `error` (1 report)
    // CHECK-NEXT: Each iteration overwrites
    error = 0.5 * i;
    failed |= i > 9;
    found |= i == 3;
    marks = 1;
  }
#pragma omp parallel reduction(max : load)
  for (int i = 0; i < 9; i++)
    load += i;
  printf("%g %g %g %g %g %d\n", lowest.cost, product, largest, error, load, failed + found + marks);
}
// CHECK: no race found: checked 3 parallel regions {{.*}} 4 warnings
