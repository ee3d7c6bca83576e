// Private copies that are read unset or thrown away, and correct code that looks like them.
// REQUIRES: gcc
// RUN: %fresh && cp %s . && env ARCHER_CC=gcc %archer cc -O1 -w copies.c -o app
// RUN: %exits 66 %explain --json saved.json -- ./app 2>report
// RUN: FileCheck %s --implicit-check-not='report)' <report
// RUN: rm copies.c && %exits 66 %archer report saved.json 2>&1 | FileCheck %s --implicit-check-not='report)'
#include <omp.h>
#include <stdio.h>

enum { N = 64 };
static double a[N], b[N];
static volatile int never;

static void faulty(void) {
  double scale = 2, *source = b, total, tally = 0, last = 0, spare = 1;
  // CHECK: {{^}}[1] read of an uninitialized private copy on `scale` (1 report)
  // CHECK: cure: add `shared(scale)` to the `parallel for` at line [[@LINE+1]], in place of `private(scale)`
#pragma omp parallel for private(scale)
  for (int i = 0; i < N; i++)
    a[i] = scale * i;
  // CHECK: {{^}}[2] reduction into an uninitialized variable on `total` (1 report)
  // CHECK: cure: Initialize the variable before the construct
#pragma omp parallel for reduction(+ : total)
  for (int i = 0; i < N; i++)
    total += i;
  int counts[4];
  // CHECK: {{^}}[3] reduction into an uninitialized variable on `counts` (1 report)
#pragma omp parallel for reduction(+ : counts[ : 4])
  for (int i = 0; i < N; i++)
    counts[i % 4]++;
  // CHECK: warning: read of an uninitialized private copy on `source` (1 report)
#pragma omp parallel for private(source)
  for (int i = 0; i < N; i++)
    if (never)
      a[i] = source[i];
  // CHECK: warning: value of a private copy thrown away on `tally` (1 report)
  // CHECK: cure: add `reduction(+: tally)` {{.*}} in place of `firstprivate(tally)`
#pragma omp parallel for firstprivate(tally)
  for (int i = 0; i < N; i++)
    tally += i;
  // CHECK: warning: value of a private copy thrown away on `last` (1 report)
  // CHECK: cure: add `lastprivate(last)`
#pragma omp parallel for private(last)
  for (int i = 0; i < N; i++) {
    last = i;
    b[i] = last;
  }
  printf("%g %d %g %g\n", total, counts[0], tally, last);
}

#define SET(x) ((x) = 1)
#define START first = 0
static void pick(double *to) {
  *to = 1;
}

static void correct(void) {
  double previous, first, set, picked, *row, sum;
  int id = 0, started = 0, j, unused;
#pragma omp parallel for private(previous) firstprivate(started)
  for (int i = 0; i < N; i++) {
    if (started)
      a[i] = previous;
    previous = i, started = 1;
  }
#pragma omp parallel private(previous)
  for (int i = 0; i < N; i++) {
    for (int k = 0; k < i; k++)
      if (previous < 0)
        puts("never");
    previous = i;
  }
#pragma omp parallel for private(first, set, picked, row, unused)
  for (int i = 0; i < N; i++) {
    (void)unused;
    START;
    SET(set);
    pick(&picked);
    row = a + i;
    *row = first + set + picked;
  }
#pragma omp parallel private(j)
  for (int i = 0; i < 2; j++, i++)
    j = i;
#pragma omp parallel private(id)
  {
    id = omp_get_thread_num();
    a[id] = id;
  }
  double sums[2];
  pick(&sum);
  pick(sums);
  row = b;
#pragma omp parallel for reduction(+ : sum, sums[ : 1]) firstprivate(row)
  for (int i = 0; i < N; i++) {
    sum += i;
    sums[0] += i;
    row[i] += 1;
  }
  if (!never) {
#pragma omp parallel for private(set)
    for (int i = 0; i < N; i++)
      a[i] = (set = i) * 2;
  } else {
    sum = set;
  }
  printf("%d %g %g %g\n", id, sum, sums[0], *row);
}

int main(void) {
  faulty();
  correct();
}
// CHECK: note: only the plugin can tell whether {{.*}} private variables, such as `{{.*}}` at copies.c:
// CHECK: found 3 problems
