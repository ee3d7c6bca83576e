#include "base/base.h"

uint64_t timing_now(void) {
  struct timespec now;
  libc.clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * SECOND + now.tv_nsec;
}

void timing_sleep(uint64_t nanoseconds) {
  int program_errno = errno;
  struct timespec span = {(time_t)(nanoseconds / SECOND), (long)(nanoseconds % SECOND)};
  syscall(SYS_nanosleep, &span, NULL);
  errno = program_errno;
}
