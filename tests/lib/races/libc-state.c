// Functions that share state in libc race with each other. Those that glibc locks do not.
// That threads share `random` is no race, but has a warning of its own.
// RUN: %cc %s -o %t -lm && %checked ARCHER_OPTIONS=shared_generator=0 %t && %checked ARCHER_OPTIONS=shared_generator=0 TZ=:/nonexistent %t
// RUN: %exits 66 %check WITHOUT=critical %t 2>&1 | FileCheck %s
// RUN: env ARCHER_CC=gcc %archer cc -O1 %s -o %t -lm && %checked ARCHER_OPTIONS=shared_generator=0 %t
// RUN: %exits 66 %check WITHOUT=critical %t 2>&1 | FileCheck %s
#include "control.h"
#include "schedule.h"
#include <math.h>
#include <search.h>
#include <time.h>

static double share_state(double x) {
  char words[] = "a b";
  time_t start = 0;
  // CHECK: libc-state.c:[[@LINE+2]]
  // CHECK: Location is global 'archer_state_of_strtok'
  x += *strtok(words, " ");
  // CHECK: #0 {{gmtime|localtime}}
  x += omp_get_thread_num() ? gmtime(&start)->tm_year : localtime(&start)->tm_year;
  // CHECK: Location is global 'archer_state_of_drand48'
  x += omp_get_thread_num() ? drand48() : (double)lrand48();
  static unsigned seed;
  static _Alignas(8) unsigned short long_seed[3];
  // CHECK: Location is global '{{(share_state.)?}}seed
  x += rand_r(&seed);
  // CHECK: Location is global '{{(share_state.)?}}long_seed
  x += erand48(long_seed);
  // CHECK: #0 lgamma
  return lgamma(x);
}

static double share_none(void) {
  char words[] = "a b", text[32], *rest;
  unsigned short seed[3] = {0};
  static _Alignas(8) unsigned neighbours[2];
  struct tm day = {.tm_year = 120, .tm_mday = 1};
  time_t stamp = mktime(&day);
  tzset();
  strftime(text, sizeof text, "%Z", localtime_r(&stamp, &day));
  return *strtok_r(words, " ", &rest) + erand48(seed) + (double)random() +
         rand_r(&neighbours[omp_get_thread_num()]) + !hsearch((ENTRY){text, NULL}, FIND);
}

int main(void) {
  double sum = 0;
  hcreate(1);
#pragma omp parallel num_threads(2) reduction(+ : sum)
  {
    wait_for_turn();
    sum += share_none();
    if (without("critical")) {
      sum += share_state(1);
    } else {
#pragma omp critical
      sum += share_state(1);
    }
    end_turn();
  }
  return sum < 0;
}
