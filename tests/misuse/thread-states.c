// RUN: %cc %s -o %t
// RUN: rm -rf %t.d && mkdir %t.d
// RUN: %exits 143 %check ARCHER_RECORD_DIR=%t.d %t stuck
// RUN: cat %t.d/*.record | FileCheck %s
// CHECK: finding thread-states
// CHECK-NEXT: detail When SIGTERM came, 1 of OpenMP's threads was running and 4 waiting.
// CHECK-NEXT: stack 0 is running
// CHECK-NEXT: frame
// CHECK: stack 1 waits for a lock held by thread 0
// CHECK: stack 0 has held a lock since
// CHECK: stack 2-4 waits for its team at the end of the parallel region

// The program's own handler runs as ever, even if it calls the one before. The watchdog takes no signal.
// RUN: %checked %t
#include "schedule.h"

#include <signal.h>
#include <unistd.h>

static volatile sig_atomic_t handled;

static void (*before)(int);

static void on_signal(int signal) {
  if (before != SIG_DFL)
    before(signal);
  handled = signal;
}

static int handle_signals(void) {
  sigset_t set;
  int taken = 0;
  sigemptyset(&set);
  sigaddset(&set, SIGUSR1);
  pthread_sigmask(SIG_BLOCK, &set, NULL);
#pragma omp parallel num_threads(2)
  sched_yield();
  kill(getpid(), SIGUSR1);
  sigwait(&set, &taken);
  before = signal(SIGTERM, on_signal);
  raise(SIGTERM);
  return handled != SIGTERM || taken != SIGUSR1;
}

int main(int argc, char **argv) {
  (void)argv;
  omp_lock_t lock;
  omp_init_lock(&lock);
  if (argc < 2)
    return handle_signals();
  int arrived = 0;
#pragma omp parallel num_threads(5)
  {
    if (omp_get_thread_num() == 0)
      omp_set_lock(&lock);
#pragma omp barrier
    post(&arrived);
    if (omp_get_thread_num() == 1)
      omp_set_lock(&lock);
    if (omp_get_thread_num() == 0) {
      await(&arrived, 5);
      usleep(500 * 1000); // for the others' few steps from here to their waits
      kill(getpid(), SIGTERM);
      sleep(100);
      _exit(0);
    }
  }
}
