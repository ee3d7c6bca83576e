// Work for threads that the team lacks, loops outside any team, and correct code that looks like them.
// RUN: %fresh && cp %s . && %archer cc -O1 teams.c -o app
// RUN: %explain -- ./app 2>&1 | FileCheck %s --implicit-check-not='report)'
// RUN: %explain -- ./app loops 2>&1 | FileCheck %s --check-prefix=LOOPS --implicit-check-not='report)'
#include <omp.h>

#define NTHREADS 4
enum { N = 64 };
static int a[N];

static void faulty(int *row) {
  int parts = omp_get_max_threads();
  // CHECK: warning: work split for more threads than the team got on `parts` (1 report)
  // CHECK-NEXT: The team got 1 thread
  int share = N / 2 / parts;
#pragma omp parallel
  {
    int first = omp_get_thread_num() * share;
    for (int i = first; i < first + share; i++)
      row[i] = 1;
  }
}

static void assume_four(void) {
  // CHECK: on `NTHREADS` (1 report)
#pragma omp parallel
  for (int i = omp_get_thread_num(); i < N; i += NTHREADS)
    a[i] = 2;
}

static void correct(int *row, int count) {
  int parts = omp_get_max_threads(), room = N / 2 / parts;
#pragma omp parallel
  {
    int *scratch = row + (long)omp_get_thread_num() * room;
#pragma omp for
    for (int i = 0; i < N; i++)
      *scratch = i;
  }
#pragma omp parallel num_threads(count) if (count > 1)
  for (int i = omp_get_thread_num(); i < N / 2; i += count)
    row[i] = 3;
}

static void orphaned(void) {
#pragma omp for
  for (int i = 0; i < N; i++)
    a[i]++;
}

static void forgotten(void) {
  // LOOPS: warning: worksharing loop outside any team (1 report)
  // LOOPS: at teams.c:[[@LINE+1]]
#pragma omp for
  for (int i = 0; i < N; i++)
    a[i]--;
}

int main(int argc, char **argv __attribute__((unused))) {
  if (argc > 1) {
    orphaned();
    forgotten();
#pragma omp parallel
    if (argc > 2)
      orphaned();
    return 0;
  }
#pragma omp parallel for
  for (int half = 0; half < 2; half++) {
    faulty(a + half * N / 2);
    correct(a + half * N / 2, 1);
  }
  assume_four();
}
// CHECK: no race found: checked
