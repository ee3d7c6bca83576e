// flush_shadow=1 gives back the shadow memory of a region, and still finds races inside one.
// RUN: %cc %s -o %t
// RUN: %checked ARCHER_OPTIONS=flush_shadow=1 %t | FileCheck %s --check-prefix=FLUSHED
// RUN: %checked %t | FileCheck %s --check-prefix=KEPT
// RUN: %cc %S/../Inputs/racy.c -o %t && %exits 66 %check ARCHER_OPTIONS=flush_shadow=1 %t
// FLUSHED: shadow dropped
// KEPT: shadow kept
#include <omp.h>

#include <stdio.h>

enum { CELLS = 8 << 20 };
long cells[CELLS];

int main(void) {
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < CELLS; i += 128)
    cells[i] = i;
  long size = 0, resident = 0;
  FILE *file = fopen("/proc/self/statm", "r");
  if (!file || fscanf(file, "%ld %ld", &size, &resident) != 2)
    return 1;
  // The shadow of the cells is twice their size.
  printf("shadow %s\n", resident * 4096 > 5 * (long)sizeof cells / 2 ? "kept" : "dropped");
  return fclose(file);
}
