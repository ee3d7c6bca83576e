// Reads routines' names, and prints the letters of their parameters as the library has them.
#include "mpi/decode.h"

#include <stdio.h>

int main(void) {
  struct routine routine;
  for (char name[80]; scanf("%79s", name) == 1;)
    if (routine_describe(name, &routine))
      printf("%s %s\n", name, routine.action != ACTION_UNKNOWN ? routine.parameters : "?");
  return 0;
}
