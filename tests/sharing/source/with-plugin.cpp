// What both the run and the text show is one finding, with its cure.
// REQUIRES: plugin
// RUN: %fresh && cp %s . && %archer c++ -O1 -w with-plugin.cpp -o app
// RUN: %exits 66 %explain --fixes fixes.patch -- ./app 2>report
// RUN: FileCheck %s --implicit-check-not='report)' --implicit-check-not='reports)' <report
// RUN: grep -F '+#pragma omp parallel for shared(scale)' fixes.patch
#include <complex>
#include <cstdio>
#include <omp.h>
#include <vector>

struct Spot {
  double cost;
};
struct Far {
  double cost = 1e9;
};
#pragma omp declare reduction(lower:Spot : omp_out = omp_in.cost < omp_out.cost ? omp_in : omp_out)
#pragma omp declare reduction(nearer:Far : omp_out = omp_in.cost < omp_out.cost ? omp_in : omp_out)

static double a[8];
static int mode;
#pragma omp threadprivate(mode)

static void scale_all() {
  double scale = 2;
  // CHECK-DAG: uninitialized private copy on `scale` (1 report)
#pragma omp parallel for private(scale)
  for (int i = 0; i < 8; i++)
    a[i] = scale * i;
}

// Each copy of a class is constructed.
static void constructed() {
  std::complex<double> phase;
#pragma omp parallel for private(phase)
  for (int i = 0; i < 8; i++) {
    phase += 1.0;
    a[i] = phase.imag();
  }
}

int main() {
  scale_all();
  constructed();
  Spot lowest{1e9};
  Far nearest;
  double total;
  // CHECK-DAG: on `lowest` (1 report)
  // CHECK-DAG: cure: add `initializer(omp_priv = VALUE)`
  // CHECK-DAG: uninitialized variable on `total` (1 report)
  // CHECK-DAG: cure: Initialize the variable before the construct
#pragma omp parallel for reduction(lower : lowest) reduction(nearer : nearest) reduction(+ : total)
  for (int i = 0; i < 8; i++) {
    lowest.cost = i < lowest.cost ? i : lowest.cost;
    nearest.cost = i < nearest.cost ? i : nearest.cost;
    total += i; // NOLINT(clang-analyzer-core.uninitialized.Assign)
  }
  std::printf("%g\n", total);
  // CHECK-DAG: too short for the team on `hits` (1 report)
  // CHECK-DAG: because its size comes from `omp_get_num_threads()` at line [[@LINE+1]]
  int count = omp_get_num_threads();
  std::vector<long> hits(count);
  // CHECK-DAG: only the primary thread has on `mode` (1 report)
  // CHECK-DAG: cure: Add `copyin` to the region
  mode = 3;
#pragma omp parallel
  hits[omp_get_thread_num()] = mode;
}
