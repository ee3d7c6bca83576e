// A thread that sleeps in the runtime still runs its signal handlers.
// RUN: %cc %s -o %t && %checked OMP_WAIT_POLICY=passive %t
#include "schedule.h"
#include <omp.h>

#include <pthread.h>
#include <signal.h>
#include <unistd.h>

int handled, leaving;

static void handler(int number) {
  (void)number;
  post(&handled);
}

int main(void) {
  pthread_t primary = pthread_self();
  signal(SIGUSR1, handler);
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1) {
    await(&leaving, 1);
    usleep(100000); // the test passes, but shows less, if the primary is not yet asleep
    pthread_kill(primary, SIGUSR1);
    await(&handled, 1);
  } else {
    post(&leaving);
  }
  return 0;
}
