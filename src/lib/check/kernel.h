// What Linux says of this process's threads, and its signals as they are below TSan's interceptors.
// Nothing here allocates.
#pragma once

#include "base/base.h"

struct kernel_thread {
  bool asleep;
  uint64_t processor_time;  // in nanoseconds
  uint64_t switches;        // how often it has lost its processor while it could run
  uint64_t blocked, caught; // signals, as by kernel_signal_bit
};

static inline uint64_t kernel_signal_bit(int signal) {
  return (uint64_t)1 << (signal - 1);
}

// Whatever cannot be read is zero.
void kernel_thread_read(pid_t tid, struct kernel_thread *thread);

// Visits each thread but the caller and TSan's own. False if they cannot be listed.
bool kernel_threads_visit(void (*visit)(pid_t tid, void *context), void *context);

// Installs a handler that TSan does not delay. It runs on the alternate stack if there is one, with
// all signals blocked. A handler that the program sets later may pass the signal on to it.
typedef void kernel_handler(int signal, siginfo_t *info, void *context);
bool kernel_signal_catch(int signal, kernel_handler *handler, struct sigaction *before);

// Whether the kernel itself calls this handler.
bool kernel_signal_goes_to(int signal, kernel_handler *handler);

void kernel_signal_unblock(int signal);

// Ends the process by the signal's default action.
void kernel_die_by(int signal);
