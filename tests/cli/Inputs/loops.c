// A region with two dynamic loops, of one iteration and of as many as the argument says.
#include <stdlib.h>

long cells[64];

int main(int argc, char **argv) {
  long count = strtol(argv[argc - 1], NULL, 10);
#pragma omp parallel num_threads(2)
  {
#pragma omp for schedule(dynamic, 16)
    for (long i = 0; i < (count + 15) / 16; i += 16)
      cells[i]++;
#pragma omp for schedule(dynamic, 16)
    for (long i = 0; i < count; i++)
      cells[i]++;
  }
  return 0;
}
