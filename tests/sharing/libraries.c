// Calls of unsafe libraries keep their arguments, and are right under a lock or the library's guard.
// REQUIRES: fftw3, netcdf, x86-64
// RUN: %wrapper -O1 %s -o %t -lfftw3 -lfftw3f -lnetcdf
// RUN: %exits 66 %archer run %t unordered 2>&1 | FileCheck %s
// RUN: %archer run %t 2>&1 | FileCheck %s --check-prefix=RIGHT
// RUN: %wrapper -O1 -DGUARD %s -o %t -lfftw3_threads -lfftw3 -lfftw3f -lnetcdf
// RUN: %exits 66 %archer run %t unordered 2>&1 | FileCheck %s --check-prefix=GUARDED --implicit-check-not=fftw_plan
#include <fftw3.h>
#include <netcdf.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

// It has more arguments than there are registers.
static void transform(void) {
  int size = 4;
  fftw_complex data[4] = {{1}, {1}, {1}, {1}};
  // CHECK-DAG: data race on `fftw_plan_many_dft()`
  // CHECK-DAG: at {{.*}}libraries.c:[[@LINE+1]]
  fftw_plan plan = fftw_plan_many_dft(1, &size, 1, data, 0, 1, 0, data, 0, 1, 0, -1, FFTW_ESTIMATE);
  fftw_execute(plan);
  if (data[0][0] != 4)
    abort();
}

static void open_nothing(void) {
  int file;
  // CHECK-DAG: data race on `nc_inq_format()`
  // GUARDED: data race on `nc_inq_format()`
  if (nc_inq_format(-1, &file) == NC_NOERR)
    abort();
}

int main(int argc, char **argv) {
  (void)argv;
  static atomic_int turn;
#ifdef GUARD
  fftw_make_planner_thread_safe();
#endif
#pragma omp parallel num_threads(2)
  {
    // A relaxed atomic orders nothing, but keeps the calls apart.
    while (atomic_load_explicit(&turn, memory_order_relaxed) != omp_get_thread_num()) {
    }
    if (argc == 1 && omp_get_thread_num() == 0) {
      fftwf_forget_wisdom(); // Another precision has another planner.
      (void)nc_strerror(NC_NOERR);
    } else {
      open_nothing();
      transform();
    }
    atomic_fetch_add_explicit(&turn, 1, memory_order_relaxed);
#pragma omp barrier
#pragma omp critical
    transform();
  }
  return 0;
}
// CHECK-DAG: one named `critical`
// RIGHT: no race found: checked 1 parallel region
