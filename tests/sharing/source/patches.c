// A clause that takes the place of a wrong one is a patch where it gives the serial result.
// REQUIRES: gcc
// RUN: %fresh && cp %s . && gcc patches.c -o serial && ./serial >expected
// RUN: export ARCHER_CC=gcc && %archer cc -O1 -w patches.c -o app
// RUN: %exits 66 %explain --fixes fixes.patch -- ./app both && git apply fixes.patch
// RUN: grep -F 'private(count, last)' patches.c
// RUN: %archer cc -O1 patches.c -o app && %explain -- ./app >output && diff expected output
#include <stdio.h>

static double a[64];

int main(int argc, char **argv __attribute__((unused))) {
  double scale = 2, sum = 1, count = 1, last = 2, t;
#pragma omp parallel for private(t, scale)
  for (int i = 0; i < 64; i++) {
    t = scale * i;
    a[i] = t;
  }
#pragma omp parallel for private(sum)
  for (int i = 0; i < 64; i++)
    sum += a[i];
  printf("%g\n", sum);
  if (argc == 1)
    return 0;
  // Each of two cures would change this line, so neither is a patch.
#pragma omp parallel for private(count, last)
  for (int i = 0; i < 64; i++)
    a[i] = count * last;
}
