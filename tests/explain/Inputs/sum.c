#include <stdio.h>

static long sum(int count) {
  long total = 0;
#pragma omp parallel for
  for (int i = 0; i < count; i++)
    total += i;
  return total;
}

int main(int argc, char **argv) {
  (void)argv;
  if (argc == 1)
    printf("%ld\n", sum(100));
#pragma omp parallel
  fflush(stdout);
}
