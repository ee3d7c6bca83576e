// A crash gets its line, and the construct that it is in or else the region before it.
// RUN: %fresh && %cc %s -o app
// RUN: %exits 139 %archer run ./app task 2> log
// RUN: %exits 134 %archer run --json saved.json ./app after
// RUN: %exits 134 %archer report --html page.html saved.json >> log
// RUN: FileCheck %s --implicit-check-not='  after ' < log && grep 'after #pragma omp parallel' page.html
#include <stdlib.h>

static int *volatile nowhere;

static void give_up(void) {
  abort();
}

int main(int count, char **words) {
#pragma omp parallel num_threads(2)
#pragma omp single
  if (count > 1 && *words[1] == 't') {
    // CHECK: crashed at {{.*}}crashes.c:[[@LINE+3]]
    // CHECK: inside #pragma omp task at {{.*}}crashes.c:[[@LINE+1]]
#pragma omp task
    *nowhere = 1;
  }
  // CHECK: crashed by abort at {{.*}}crashes.c:12
  // CHECK: {{^}}    after #pragma omp parallel num_threads(2) at {{.*}}crashes.c:16
  give_up();
#pragma omp parallel
  nowhere = NULL;
}
