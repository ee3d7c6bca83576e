// A forked child may leave by _exit. If it opens a region, it is said to be unchecked.
// RUN: %cc %s -o %t
// RUN: %checked ARCHER_OPTIONS=ignore_serial=1 %t
// RUN: rm -rf %t.records && mkdir %t.records
// RUN: %check ARCHER_RECORD_DIR=%t.records TSAN_OPTIONS=die_after_fork=0 %t region 2>&1 | FileCheck %s
// RUN: cat %t.records/*.record | FileCheck %s --check-prefix=RECORD
// CHECK: Archer: checking has stopped{{.*}}forked
// RECORD-DAG: stopped forked
// RECORD-DAG: count concurrent 1
#include <omp.h>

#include <sys/wait.h>
#include <unistd.h>

long slots[2];

static void region(void) {
#pragma omp parallel num_threads(2)
  slots[omp_get_thread_num()]++;
}

int main(int argc, char **argv) {
  (void)argv;
  region();
  int status = 1;
  pid_t child = fork();
  if (child == 0) {
    if (argc > 1)
      region();
    _exit(slots[1] != argc);
  }
  return waitpid(child, &status, 0) != child || status != 0;
}
