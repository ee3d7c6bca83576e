// Recursion folds, ended threads are merged, and a worker's idle time after a region is not charged.
// RUN: %cc %s -o %t && rm -rf %t.records && mkdir %t.records
// RUN: %check ARCHER_OPTIONS=profile=1 ARCHER_RECORD_DIR=%t.records %t > %t.most
// RUN: awk '$1 == "most" { most = $2 } $1 == "timer" { timers++; if ($4 == "task") tasks += $8; if ($4 == "parallel") print "regions", $8, ($9 <= most ? "brief" : "long") } $4 == "loop" { print $12, $13, $14 } END { print "tasks", tasks, (timers < 100 ? "folded" : "grown") }' %t.most %t.records/*.record | FileCheck %s
// CHECK-DAG: regions 3 brief
// CHECK-DAG: dynamic 300 7
// CHECK-DAG: tasks 1092 folded
#include <omp.h>

#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

static void descend(int depth) {
  if (!depth)
    return;
#pragma omp task
  descend(depth - 1);
#pragma omp task
  descend(depth - 1);
#pragma omp task
  descend(depth - 1);
#pragma omp taskwait
}

__attribute__((noinline)) static void *region(void *with_tasks) {
#pragma omp parallel num_threads(4)
#pragma omp for schedule(dynamic, 7)
  for (int i = 0; i < 100; i++)
    descend(i == 0 && with_tasks ? 6 : 0);
  return with_tasks;
}

static long now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return time.tv_sec * 1000000000 + time.tv_nsec;
}

// libomp can crash when a thread that created tasks has ended, so only this one creates them.
int main(void) {
  int tasks_wanted = 1;
  omp_get_num_procs();
  long start = now();
  for (int i = 0; i < 2; i++) {
    pthread_t thread;
    pthread_create(&thread, 0, region, 0);
    pthread_join(thread, 0);
  }
  region(&tasks_wanted);
  // However slow the machine, four threads can have spent no more than this in the regions. The idle
  // time of three workers would exceed it.
  long elapsed = now() - start;
  printf("most %ld\n", 4 * elapsed);
  while (now() - start < 3 * elapsed)
    usleep(1000);
  return 0;
}

// REQUIRES: llvm19
