// What the parts of the bridge for gcc's code share.
#pragma once

#include "bridge/linkage.h"

#include <stdlib.h>
#include <string.h>

// libomp's.
int __kmpc_global_thread_num(void *location);
void GOMP_taskgroup_start(void);
void GOMP_taskgroup_end(void);

// A task as gcc describes it. `copy`, if given, makes the task's own `size` bytes of `data`.
struct gcc_task {
  int (*body)(void *data);
  void *data;
  void (*copy)(void *to, void *from);
  long size, alignment;
  bool deferrable, final;
  uintptr_t *dependences; // NULL for none.
  void **event;           // Where `detach` wants its handle; NULL without that clause.
};

// Creates the task as clang's code would.
__attribute__((visibility("hidden"))) void __archer_create_task(const struct gcc_task *wanted);
