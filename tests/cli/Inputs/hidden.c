// Three races that an optimizing or hardened build hides: in a loop that is worth vectorizing, in a
// fill of a known size, and in a copy into a buffer of a known size.
#include "schedule.h"
#include <omp.h>
#include <string.h>

double field[4096], scratch[128];
char name[256];
volatile size_t length = 200;
int turn;

int main(void) {
#pragma omp parallel num_threads(2)
  {
    char mine[256];
    memset(mine, omp_get_thread_num(), sizeof mine);
    await(&turn, omp_get_thread_num());
    for (int i = 0; i < 4096; i++)
      field[i] = field[i] * 0.5 + 1;
    memset(scratch, 0, sizeof scratch);
    memcpy(name, mine, length);
    post(&turn);
  }
  return 0;
}
