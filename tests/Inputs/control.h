/* Negative controls. A test that expects silence runs again with WITHOUT=EDGE in its environment.
   It then makes an access that this edge does not order, and the race must be reported. */
#pragma once

#include <stdlib.h>
#include <string.h>

static inline int without(const char *edge) {
  const char *removed = getenv("WITHOUT");
  return removed && strcmp(removed, edge) == 0;
}
