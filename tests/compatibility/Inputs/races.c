// The files in 1.0.0 describe this text: an edit would change their fingerprints.
#include "schedule.h"

#include <stdlib.h>
#include <string.h>

long counter, cells[64];
char name[256];

static void add(long *total, long amount) {
  *total += amount;
}

int main(int argc, char **argv) {
  long *total = calloc(1, sizeof *total);
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    counter += 1;
    add(total, argc);
    memset(name, argv[0][0], 100 + argc);
    end_turn();
  }
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
#pragma omp for schedule(static) nowait
    for (int i = 0; i < 62; i++)
      cells[i] = cells[i + 1] + 1;
    end_turn();
  }
  free(total);
  return 0;
}
