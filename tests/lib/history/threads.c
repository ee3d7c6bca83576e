// More threads than TSan tells apart make a limit, in a team or outside any.
// RUN: %cc %s -o %t && %check KMP_BLOCKTIME=0 %t 250 0 2>&1 | count 0
// RUN: %check KMP_BLOCKTIME=0 %t 256 0 2>&1 | FileCheck %s
// RUN: %check %t 2 270 2>&1 | FileCheck %s
// REQUIRES: x86_64
// CHECK: Archer: more threads were alive
#include <pthread.h>
#include <stdlib.h>

pthread_barrier_t all_alive;
int members;

static void *meet(void *unused) {
  pthread_barrier_wait(&all_alive);
  return unused;
}

int main(int count, char **arguments) {
  int team = count == 3 ? atoi(arguments[1]) : 1, others = count == 3 ? atoi(arguments[2]) : 0;
#pragma omp parallel num_threads(team)
  __atomic_fetch_add(&members, 1, __ATOMIC_RELAXED);
  pthread_t threads[300];
  pthread_barrier_init(&all_alive, NULL, others + 1);
  for (int i = 0; i < others; i++)
    pthread_create(&threads[i], NULL, meet, NULL);
  meet(NULL);
  for (int i = 0; i < others; i++)
    pthread_join(threads[i], NULL);
  return members != team;
}
