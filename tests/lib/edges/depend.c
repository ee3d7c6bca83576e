// Each pair of conflicting dependences orders two tasks that run on different threads.
// RUN: %cc -fopenmp-version=51 %s -o %t && %checked %t
// RUN: %exits 66 %check WITHOUT=conflict %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <omp.h>

long value, other, cells[20];
int first_ran, blocked, second_ran, round_number;

// The one worker runs the first task and is then kept busy, so the parent runs the second.
#define PRAGMA(text) _Pragma(#text)
#define PAIR(first, second)                                                                        \
  do {                                                                                             \
    int round = ++round_number;                                                                    \
    PRAGMA(omp task depend(first)) {                                                               \
      cells[round]++;                                                                              \
      post(&first_ran);                                                                            \
    }                                                                                              \
    await(&first_ran, round);                                                                      \
    PRAGMA(omp task) {                                                                             \
      post(&blocked);                                                                              \
      await(&second_ran, round);                                                                   \
    }                                                                                              \
    await(&blocked, round);                                                                        \
    PRAGMA(omp task second) {                                                                      \
      cells[round]++;                                                                              \
      post(&second_ran);                                                                           \
    }                                                                                              \
    PRAGMA(omp taskwait)                                                                           \
  } while (0)

int main(void) {
#pragma omp parallel num_threads(2)
#pragma omp master
  if (without("conflict")) {
    PAIR(in : value, depend(in : value));                       // CHECK: SUMMARY: {{.*}}:[[@LINE]]
    PAIR(out : value, depend(out : other));                     // CHECK: SUMMARY: {{.*}}:[[@LINE]]
    PAIR(mutexinoutset : value, depend(mutexinoutset : other)); // CHECK: SUMMARY: {{.*}}:[[@LINE]]
    PAIR(out : value, if (0) depend(in : other));               // CHECK: SUMMARY: {{.*}}:[[@LINE]]
  } else {
    PAIR(out : value, depend(in : value));
    PAIR(in : value, depend(out : value));
    PAIR(inout : value, depend(inout : value));
    PAIR(mutexinoutset : value, depend(mutexinoutset : value));
    PAIR(out : value, if (0) depend(in : value));
    // With a tool attached, libomp 19 overruns an array on this one, and on the next.
    PAIR(in : value, if (0) depend(mutexinoutset : value));
#if __clang_major__ >= 19
    PAIR(in : value, if (0) depend(inoutset : value));
    PAIR(in : value, depend(inoutset : value));
    PAIR(inoutset : value, depend(in : value));
    PAIR(inoutset : value, depend(mutexinoutset : value));
    PAIR(in : value, depend(inout : omp_all_memory));
    PAIR(inout : omp_all_memory, depend(in : value));
    PAIR(inout : omp_all_memory, depend(inout : omp_all_memory));
    PAIR(in : value, if (0) depend(inout : omp_all_memory));
#endif
  }
  return cells[round_number] != 2;
}
