/* A program of scenarios, each of which has a fault or is its correct twin. With a scenario's name as
   its argument it runs that one with the fault, and with none it runs every twin. */
#pragma once

#include "schedule.h"

#include <stdbool.h>
#include <string.h>

#define SCENARIO(name)                                                                             \
  do {                                                                                             \
    if (argc < 2 || strcmp(argv[1], #name) == 0)                                                   \
      name(argc > 1);                                                                              \
  } while (0)

/* Keeps the compiler from seeing a nested construct, and from dropping an empty one. */
#define APART __attribute__((noinline))

APART static void work(void) {
  __asm__ volatile("");
}
