// Serial code runs unchecked only while nothing else can run.
// RUN: %wrapper -O2 %s -o %t
//
// That it does so shows in the one finding that needs no second thread.
// RUN: %checked %t freed
// RUN: %exits 66 env ARCHER_OPTIONS=check_serial=1 %check %t freed 2>&1 | grep heap-use-after-free
// RUN: %exits 66 %check %t freed-after-task 2>&1 | grep heap-use-after-free
//
// RUN: for mode in thread-first thread-later thread-of-worker ended-thread; do \
// RUN:   %exits 66 %check %t $mode 2>&1 | grep 'SUMMARY.*data race.* in fill' || exit 1; done
// RUN: %exits 66 env OMP_TOOL=disabled %t thread-first 2>&1 | grep 'SUMMARY.*data race.* in fill'
#include "schedule.h"
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

long data[64];
_Alignas(8) int filled[2];

__attribute__((noinline)) void fill(long *to) {
  for (int i = 0; i < 64; i++)
    to[i] = i;
}

static void *fill_first(void *unused) {
  fill(data);
  post(filled);
  return unused;
}

static void region(pthread_t *started_by_worker) {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1 && started_by_worker)
    pthread_create(started_by_worker, NULL, fill_first, NULL);
}

int main(int argc, char **argv) {
  const char *mode = argv[argc - 1];
  pthread_t thread = {0};
  if (strcmp(mode, "thread-first") != 0)
    region(strcmp(mode, "thread-of-worker") ? NULL : &thread);
  if (strstr(mode, "task")) {
#pragma omp task
    fill(data);
  }
  if (strstr(mode, "freed")) {
    long *volatile block = malloc(sizeof data);
    free(block);
    fill(block); // NOLINT(clang-analyzer-unix.Malloc)
    return 0;
  }
  if (strcmp(mode, "thread-of-worker") != 0)
    pthread_create(&thread, NULL, fill_first, NULL);
  await(filled, 1);
  if (!strcmp(mode, "ended-thread")) {
    usleep(10000);
    region(NULL);
  }
  fill(data);
  return pthread_join(thread, NULL);
}
