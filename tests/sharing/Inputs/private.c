// Each function reads a private copy that is unset if CLAUSE is `private`.
#include <omp.h>
#include <stdbool.h>
#include <stdio.h>

enum { N = 64 };
static double out[N];
double global = 2;

struct limits {
  int low, high;
};

static double at(const double *row, int i) {
  return row[i];
}

static void scalars(void) {
  int count = 3;
  float ratio = 2;
  char letter = 'a';
  bool is_first = true;
  double copied = 1, *target = out;
#pragma omp parallel for CLAUSE(count, ratio, letter, is_first, copied, global)
  for (int i = 0; i < N; i++) {
    out[i] = copied;
    out[i] += (float)count++ * ratio + (float)letter + global;
    if (is_first)
      is_first = false;
  }
  (void)target;
}

static void aggregates(int size) {
  int histogram[8] = {0};
  double row[4] = {1, 2, 3, 4}, padded[6] = {0}, sized[size], aliased[2] = {1, 2};
  struct limits limits = {0, 9};
  sized[0] = 1;
#pragma omp parallel for CLAUSE(histogram, row, padded, sized, limits, aliased)
  for (int i = 0; i < N; i++) {
    const double *alias = aliased;
    histogram[i % 8]++;
    limits.low = i;
    for (int j = 1; j < 5; j++)
      padded[j] = i;
    for (int j = 1; j < 5; j++)
      out[i] += padded[j + 1];
    out[i] += at(row, i % 4) + sized[0] + limits.high - limits.low + alias[1];
  }
}

// Only the first thread's share starts by setting it.
static void carried(void) {
  double previous = 0;
#pragma omp parallel for CLAUSE(previous) num_threads(2)
  for (int i = 0; i < 200000; i++) {
    if (i == 0)
      previous = 0;
    if (previous < 0)
      puts("negative");
    previous = i;
  }
}

static void constructs(void) {
  double in_task = 1, in_taskloop = 1, in_single = 1, in_loop = 1, in_nested = 1, in_untied = 1;
#pragma omp parallel CLAUSE(in_nested)
  {
#pragma omp for CLAUSE(in_loop)
    for (int i = 0; i < N; i++)
      out[i] = in_loop;
#pragma omp single CLAUSE(in_single)
    {
      out[0] = in_single;
#pragma omp task CLAUSE(in_task) firstprivate(in_loop)
      out[1] = in_task + in_loop;
#pragma omp task shared(in_nested) CLAUSE(in_untied) untied
      out[2] = in_nested + in_untied;
#pragma omp taskloop CLAUSE(in_taskloop)
      for (int i = 3; i < N; i++)
        out[i] = in_taskloop;
#pragma omp taskwait
    }
  }
}

int main(void) {
  scalars();
  aggregates(3);
  carried();
  constructs();
}
