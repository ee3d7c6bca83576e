#include "check/deadlock/deadlock.h"

#include <linux/futex.h>
#include <sys/prctl.h>

enum { PERIOD_NANOSECONDS = 200 * 1000 * 1000 };

static struct {
  atomic_bool is_running;
  bool is_in_child, has_thread;
  atomic_int wakings;
  struct spin lock; // for starting and dismissing it
  unsigned watched; // threads
  pthread_t thread;
} watchdog;

bool watchdog_wake(void) {
  watchdog.wakings++;
  syscall(SYS_futex, &watchdog.wakings, FUTEX_WAKE_PRIVATE, 1, NULL, NULL, 0);
  return watchdog.is_running;
}

static void *watch(void *unused) {
  tsan_declare_unknown_thread();
  syscall(SYS_prctl, PR_SET_NAME, "archer-watchdog", 0L, 0L, 0L);
  for (int seen = 0; watchdog.is_running;) {
    struct timespec period = {0, PERIOD_NANOSECONDS};
    syscall(SYS_futex, &watchdog.wakings, FUTEX_WAIT_PRIVATE, seen, &period, NULL, 0);
    seen = watchdog.wakings;
    EMIT(watch, );
  }
  return unused;
}

// The first region is the one around the serial code.
ON(parallel_begin, struct thread *thread, struct team *team) {
  // A forked child gets a new one only if it goes on to use OpenMP, and not if it just calls exec.
  if (watchdog.is_running || !listeners->watch || (watchdog.is_in_child && team->kind == TEAM_ROOT))
    return;
  int saved_errno = tsan_unseen_begin();
  sigset_t all, before;
  sigfillset(&all);
  spin_lock(&watchdog.lock);
  libc.pthread_sigmask(SIG_SETMASK, &all, &before);
  if (!atomic_exchange(&watchdog.is_running, true))
    watchdog.has_thread = libc.pthread_create(&watchdog.thread, NULL, watch, NULL) == 0;
  libc.pthread_sigmask(SIG_SETMASK, &before, NULL);
  spin_unlock(&watchdog.lock);
  tsan_unseen_end(saved_errno);
}

ON(thread_begin, struct thread *thread) {
  spin_lock(&watchdog.lock);
  watchdog.watched++;
  spin_unlock(&watchdog.lock);
}

// It must not keep a process alive whose main thread has called pthread_exit.
ON(thread_end, struct thread *thread) {
  spin_lock(&watchdog.lock);
  if (--watchdog.watched == 0 && watchdog.is_running && watchdog.has_thread) {
    int saved_errno = tsan_unseen_begin();
    watchdog.is_running = false;
    watchdog_wake();
    libc.pthread_join(watchdog.thread, NULL);
    tsan_unseen_end(saved_errno);
  }
  spin_unlock(&watchdog.lock);
}

ON(fork_child, void) {
  spin_unlock(&watchdog.lock);
  watchdog.is_running = false;
  watchdog.is_in_child = true;
}

FEATURE_IF(checks_wanted());
