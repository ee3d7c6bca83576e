// A block from omp_alloc is written and freed by one thread, then handed out again to another.
#include "control.h"
#include "schedule.h"
#include <omp.h>

static int turn;

int reuse_block(void) {
  long *block = omp_alloc(4096, omp_default_mem_alloc), *again = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
    block[100] = 1;
    if (!without("free"))
      omp_free(block, omp_default_mem_alloc);
    post(&turn);
  } else {
    await(&turn, 1);
    again = without("free") ? block : omp_alloc(4096, omp_default_mem_alloc);
    again[100] = 2;
  }
  return again == block;
}
