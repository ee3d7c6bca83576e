// Whenever memory runs out, the library says so once, and the program finishes with no false alarm.
// RUN: %cc %s -o %t -Wl,--export-dynamic-symbol=syscall
// RUN: for pages in $(seq 2 3 62); do for options in tasking=0 tasking=1,profile=1,sample=1; do \
// RUN:   %check PAGES=$pages ARCHER_OPTIONS=$options %t 2>&1 | FileCheck %s --implicit-check-not=Sanitizer || exit 1; \
// RUN: done; done
// CHECK: Archer: checking has stopped{{.*}}out of memory
// CHECK-NOT: out of memory
// CHECK: result 1
#define _GNU_SOURCE
#include <omp.h>

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>

enum { TASKS = 3000 };
int mapped;
long cells[TASKS], total, chain[64];
omp_lock_t locks[TASKS];

// The library maps its memory through this function.
__attribute__((disable_sanitizer_instrumentation)) long syscall(long number, long a, long b, long c,
                                                                long d, long e, long f) {
  static long (*real)(long, ...);
  if (!real)
    real = (long (*)(long, ...))dlsym(RTLD_NEXT, "syscall");
  const char *pages = getenv("PAGES");
  if (number == SYS_mmap && pages && __atomic_add_fetch(&mapped, 1, __ATOMIC_RELAXED) > atoi(pages))
    return -1;
  return real(number, a, b, c, d, e, f);
}

int main(void) {
#pragma omp parallel num_threads(3)
  {
#pragma omp for ordered(1) schedule(static, 1)
    for (int i = 1; i < 64; i++) {
#pragma omp ordered depend(sink : i - 1)
      chain[i] = chain[i - 1] + 1;
#pragma omp ordered depend(source)
    }
#pragma omp master
#pragma omp task
#pragma omp taskgroup
    for (int i = 0; i < TASKS; i++) {
#pragma omp task depend(out : cells[i])
      omp_init_lock(&locks[i]);
#pragma omp task depend(inout : cells[i]) untied
      {
        omp_set_lock(&locks[i]);
#pragma omp critical
        total++;
        omp_unset_lock(&locks[i]);
      }
    }
  }
  fprintf(stderr, "result %d\n", total == TASKS && chain[63] == 63);
  _Exit(0); // libomp's own shutdown can crash after this much allocation, with no tool too
}
