// With "relock" a thread takes a lock that its waiting teammate holds; otherwise all spin on one line.
#include "schedule.h"
#include <omp.h>
#include <string.h>

int never;

int main(int argc, char **argv) {
  omp_lock_t lock;
  omp_init_lock(&lock);
  // "crowd" deadlocks only in a team of three or more, which a deep check tries.
  int blocker = strcmp(argv[argc - 1], "crowd") == 0 ? 2 : 1;
#pragma omp parallel
  {
    if (strcmp(argv[argc - 1], "spin") == 0)
      while (!__atomic_load_n(&never, __ATOMIC_RELAXED)) {
      }
#pragma omp master
    omp_set_lock(&lock);
#pragma omp barrier
    if (omp_get_thread_num() == blocker)
      omp_set_lock(&lock); // waits
#pragma omp barrier
#pragma omp master
    omp_unset_lock(&lock);
  }
  return 0;
}
