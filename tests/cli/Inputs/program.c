// Does what its arguments say, in order.
#include "schedule.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

long counter, other;

static void race(void) {
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    counter += 1;
    end_turn();
  }
}

static void second_race(void) {
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    other += 2;
    end_turn();
  }
}

static void work(void) {
  int threads = 0;
#pragma omp parallel reduction(+ : threads)
  threads++;
  printf("team of %d\n", threads);
}

static void hang(void) {
  puts("waiting");
  fflush(stdout);
  for (;;)
    pause();
}

int main(int argc, char **argv) {
  for (int i = 1; i < argc; i++) {
    const char *step = argv[i];
    if (!strcmp(step, "race"))
      race();
    else if (!strcmp(step, "second"))
      second_race();
    else if (!strcmp(step, "work"))
      work();
    else if (!strcmp(step, "hang"))
      hang();
    else if (!strcmp(step, "crash"))
      *(volatile int *)(size_t)argc = 0;
    else if (!strcmp(step, "abort"))
      abort();
    else if (!strcmp(step, "kill"))
      raise(SIGKILL);
    else if (!strcmp(step, "pause"))
      omp_pause_resource_all(omp_pause_hard);
    else if (!strcmp(step, "quit"))
      _exit(0);
    else
      return atoi(step);
  }
  return 0;
}
