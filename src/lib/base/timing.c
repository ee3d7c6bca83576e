#include "base/base.h"

static uint64_t read_clock(clockid_t clock) {
  struct timespec now;
  libc.clock_gettime(clock, &now);
  return (uint64_t)now.tv_sec * SECOND + now.tv_nsec;
}

uint64_t timing_now(void) {
  return read_clock(CLOCK_MONOTONIC);
}

uint64_t timing_thread_time(void) {
  return read_clock(CLOCK_THREAD_CPUTIME_ID);
}

void timing_sleep(uint64_t nanoseconds) {
  int program_errno = errno;
  struct timespec span = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
  syscall(SYS_nanosleep, &span, NULL);
  errno = program_errno;
}
