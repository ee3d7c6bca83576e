// RUN: %fresh && %cc %s -o app
// RUN: %archer run --profile --json one.json ./app 2> err
// RUN: FileCheck %s --check-prefix=TERMINAL < err && test "$(grep -c '\$omp\$' err)" = 10
// TERMINAL: archer: profile: {{.*}} of work and {{.*}} of waiting; times are summed over threads
// TERMINAL: wait main$omp$barrier@{{.*}} (imbalance
// TERMINAL: more site
// RUN: %python %inputs/timers.py one.json | FileCheck %s

// Processes and saved results add up by path.
// RUN: %archer run --profile --json two.json -- sh -c './app && ./app'
// RUN: %archer report --json three.json one.json two.json | grep 'archer: profile:'
// RUN: %value three.json "[t['count'] for t in j['profile']['tree']]" | grep -Fx '[3, 3]'

// RUN: %archer run --json none.json ./app
// RUN: %archer report --profile none.json | grep 'note: there is no profile'
// RUN: sed 's/"exclusive_ns": /&-1/' one.json > damaged.json
// RUN: %exits 2 %archer report damaged.json 2>&1 | grep 'profile.tree.0. has a missing or wrong exclusive_ns'
#include <omp.h>
#include <schedule.h>
#include <unistd.h>

static int slots[8], arrived, total;

int main(void) {
  // CHECK-DAG: {{^}}/main$omp$parallel:2@profile.c:[[@LINE+1]]:1 count=1 work
#pragma omp parallel num_threads(2)
  {
    // CHECK-DAG: parallel/main$omp$barrier@profile.c:[[@LINE+1]]:1 count=1 wait{{$}}
#pragma omp barrier
    if (omp_get_thread_num()) {
      await(&arrived, 1);
      sleep(1);
    } else {
      post(&arrived);
    }
    // CHECK-DAG: parallel/main$omp$barrier@profile.c:[[@LINE+1]]:1 count=1 wait most-imbalanced
#pragma omp barrier
    // CHECK-DAG: parallel/main$omp$loop@profile.c:[[@LINE+1]]:1 count=1 work dynamic 8 2
#pragma omp for schedule(dynamic, 2)
    for (int i = 0; i < 8; i++)
      slots[i]++;
    // CHECK-DAG: parallel/main$omp$single@profile.c:[[@LINE+1]]:1 count=1 work
#pragma omp single
    {
      // CHECK-DAG: /main$omp$task@profile.c:[[@LINE+1]]:1 count=1 work
#pragma omp task
      total++;
#pragma omp taskwait
    }
  }
#pragma omp parallel num_threads(3)
  slots[omp_get_thread_num()]++;
  return total - 1;
}

// REQUIRES: llvm19
