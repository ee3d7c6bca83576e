// The watchdog does not outlive the last thread that uses OpenMP, and comes back for the next.
// RUN: %cc %s -o %t
// RUN: %check %t | FileCheck %s
// RUN: %exits 66 %check %t again 2>&1 | FileCheck --check-prefix=AGAIN %s
// CHECK: ended
// AGAIN: waits for a critical region that it already holds
#include "Inputs/scenario.h"

#include <pthread.h>
#include <stdio.h>

APART static void *enter(void *twice) {
#pragma omp critical
  if (twice)
    enter(NULL);
  else
    printf("ended\n");
  return NULL;
}

int main(int argc, char **argv) {
  work();
  if (argc > 1) {
    pthread_t thread;
    pthread_create(&thread, NULL, enter, NULL);
    pthread_join(thread, NULL);
  }
  enter(argv[1]);
  pthread_exit(NULL);
}
