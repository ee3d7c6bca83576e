// What gcc's code asks of libomp in vain: memory for a team, detached tasks and affinity formats.
// RUN: env ARCHER_CC=gcc %archer cc -O1 %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=depend %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"

enum { N = 100 };
static long last, sum, prefix[N], sent, received, unrelated;
static _Alignas(8) int started;

int main(void) {
  long *key = without("depend") ? &unrelated : &sent;
#pragma omp parallel num_threads(2)
  {
    for (int round = 0; round < 3; round++) {
#pragma omp for lastprivate(conditional : last) schedule(dynamic, 7)
      for (int i = 0; i < N; i++)
        if (i % 30 == round)
          last = i;
    }
#pragma omp for reduction(inscan, + : sum)
    for (int i = 0; i < N; i++) {
      sum += i;
#pragma omp scan inclusive(sum)
      prefix[i] = sum;
    }
#pragma omp single
    {
      omp_event_handle_t first, second;
#pragma omp task detach(first) depend(out : sent)
      {
        // CHECK: gcc-bridge.c:[[@LINE+1]]
        sent = 1;
        post(&started);
      }
      await(&started, 1);
      omp_fulfill_event(first);
#pragma omp task detach(second) depend(in : key[0]) if (0)
      received = sent;
      omp_fulfill_event(second);
    }
  }
  char text[8];
  omp_set_affinity_format("%n/%N");
  omp_capture_affinity(text, sizeof text, NULL);
  return !(strcmp(text, "0/1") == 0 && last == 92 && prefix[N - 1] == 4950 && received == 1);
}
