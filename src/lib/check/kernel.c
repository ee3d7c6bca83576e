#include "check/kernel.h"

#include "elf/elf.h"
#include "tsan/tsan.h"

#include <dirent.h>

static void read_task_file(pid_t tid, const char *name, char *text, size_t size) {
  char path[64];
  snprintf(path, sizeof path, "/proc/self/task/%d/%s", tid, name);
  long file = syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC);
  long length = file < 0 ? 0 : syscall(SYS_read, file, text, size - 1);
  text[length < 0 ? 0 : length] = '\0';
  if (file >= 0)
    syscall(SYS_close, file);
}

static uint64_t field(const char *text, const char *name, int base) {
  const char *found = strstr(text, name);
  return found ? strtoull(found + strlen(name), NULL, base) : 0;
}

void kernel_thread_read(pid_t tid, struct kernel_thread *thread) {
  enum { THREAD_SCHEDULER_CLOCK = 6 };
  char text[8192];
  read_task_file(tid, "status", text, sizeof text);
  struct timespec used = {0, 0};
  syscall(SYS_clock_gettime, (clockid_t)(~(unsigned)tid << 3 | THREAD_SCHEDULER_CLOCK), &used);
  thread->asleep = strstr(text, "\nState:\tS");
  thread->processor_time = (uint64_t)used.tv_sec * SECOND + used.tv_nsec;
  thread->switches = field(text, "\nnonvoluntary_ctxt_switches:", 10);
  thread->blocked = field(text, "\nSigBlk:", 16);
  thread->caught = field(text, "\nSigCgt:", 16);
}

// TSan's background thread sleeps by a system call of its own, where a program's goes by libc.
static bool is_tsans(pid_t tid) {
  char text[256];
  read_task_file(tid, "syscall", text, sizeof text);
  const char *address = strrchr(text, ' ');
  return address && strtol(text, NULL, 10) == SYS_nanosleep &&
         module_of((void *)(uintptr_t)strtoull(address, NULL, 16)) ==
             module_of(tsan_runtime_address());
}

bool kernel_threads_visit(void (*visit)(pid_t tid, void *context), void *context) {
  long folder = syscall(SYS_openat, AT_FDCWD, "/proc/self/task", O_RDONLY | O_CLOEXEC), length = -1;
  _Alignas(struct dirent64) char entries[4096];
  bool has_caller = false; // if not, /proc is that of another namespace
  while (folder >= 0 && (length = syscall(SYS_getdents64, folder, entries, sizeof entries)) > 0) {
    for (long at = 0; at < length; at += ((struct dirent64 *)(entries + at))->d_reclen) {
      pid_t tid = (pid_t)strtol(((struct dirent64 *)(entries + at))->d_name, NULL, 10);
      if (tid == kernel_tid())
        has_caller = true;
      else if (tid > 0 && !is_tsans(tid))
        visit(tid, context);
    }
  }
  if (folder >= 0)
    syscall(SYS_close, folder);
  return length == 0 && has_caller;
}

bool kernel_signal_catch(int signal, kernel_handler *handler, struct sigaction *before) {
  struct sigaction action = {.sa_sigaction = handler,
                             .sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART};
  sigfillset(&action.sa_mask);
  return libc.sigaction(signal, &action, before) == 0;
}

bool kernel_signal_goes_to(int signal, kernel_handler *handler) {
  struct sigaction present;
  return libc.sigaction(signal, NULL, &present) == 0 && present.sa_sigaction == handler;
}

void kernel_signal_unblock(int signal) {
  uint64_t set = kernel_signal_bit(signal);
  syscall(SYS_rt_sigprocmask, SIG_UNBLOCK, &set, NULL, sizeof set);
}

void kernel_die_by(int signal) {
  static const struct sigaction by_default = {.sa_handler = SIG_DFL};
  libc.sigaction(signal, &by_default, NULL);
  kernel_signal_unblock(signal);
  syscall(SYS_tgkill, getpid(), kernel_tid(), signal);
}
