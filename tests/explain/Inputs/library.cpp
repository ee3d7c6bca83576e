// Objects of the standard library, and libc's functions with state.
#include "fresh.h"
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <map>
#include <memory>
#include <random>

enum { N = 64 };
static double results[N];

__attribute__((noinline)) static void draw() {
  std::minstd_rand engine(time(nullptr));
  std::uniform_real_distribution<double> uniform;
  // CHECK-LABEL: data race on `engine`
  // CHECK: cure: give each thread its own `engine`: declare it inside the region, and seed each one
#pragma omp parallel for
  for (double &result : results)
    result = uniform(engine);
  alignas(8) static unsigned seed;
  // CHECK-LABEL: data race on `{{.*}}seed`
  // CHECK: cure: give each thread its own `seed`
#pragma omp parallel for
  for (double &result : results)
    result += rand_r(&seed);
}

__attribute__((noinline)) static void accumulate() {
  std::map<int, long> counts = {{0, 0}, {1, 0}};
  // CHECK-LABEL: data race on `counts[i % 2]`
  // CHECK: cure: fill one container for each thread
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    counts[i % 2]++;
  auto bins = std::make_unique<double[]>(2);
  // CHECK-LABEL: data race on `bins[i % 2]`
  // CHECK: cure: make the update at line [[@LINE+3]] `atomic`
#pragma omp parallel for
  for (int i = 0; i < N; i++)
    bins[i % 2] += results[i];
  std::complex<double> phase;
  // CHECK-LABEL: data race on `phase`
  // CHECK: cure: write a `declare reduction` for the type of `phase`
#pragma omp parallel for
  for (double result : results)
    phase += result;
  results[0] = phase.real();
}

__attribute__((noinline)) static void format() {
  char name[32];
  // CHECK-LABEL: data race on `name`
  // CHECK: cure: add `private(name)`
#pragma omp parallel for
  for (int i = 0; i < N; i++) {
    snprintf(name, sizeof name, "part-%d", i);
    results[i] += static_cast<double>(strlen(name));
  }
  // CHECK-LABEL: data race on `gmtime()`
  // CHECK: cure: call `gmtime_r`
#pragma omp parallel for
  for (time_t stamp = 0; stamp < N; stamp++)
    results[stamp] += gmtime(&stamp)->tm_sec;
}

int main() {
  ON_FRESH_STACK(draw());
  ON_FRESH_STACK(accumulate());
  ON_FRESH_STACK(format());
  printf("%g\n", results[0]);
}
// CHECK: found 7 data races
