// TSan only notes a signal, and runs the program's handler at the thread's next atomic operation or
// intercepted call. A loop that polls a flag, or that the handler is to end, may have neither. So a
// signal also starts a timer, whose own signal has TSan run the handler where that is safe.
//
// The timer counts the thread's processor time, so that it interrupts no blocking call. Its signal
// is ignored by default, so that it ends no process.
#include "tsan/private/native.h"

#if defined(__x86_64__)
TSAN_IMPORT int __tsan_atomic32_load(const volatile void *address, int order);

enum { TIMER_SIGNAL = SIGURG, TIMER_NANOSECONDS = 1000 * 1000 };

typedef void handler(int signal, siginfo_t *info, void *context);
static int (*real_sigaction)(int signal, const struct sigaction *action, struct sigaction *before);

// What TSan would have installed, or NULL for the default. Written by callers of sigaction.
static handler *_Atomic tsans_handlers[NSIG];

// The pointer through which TSan calls libc's sigaction.
static __typeof__(real_sigaction) *tsans_sigaction;
INTERNAL(tsans_sigaction, "_ZN14__interception14real_sigactionE", NULL);

static void (*real_run_handlers)(void *thread);
INTERNAL(real_run_handlers, "_ZN6__tsan25ProcessPendingSignalsImplEPNS_11ThreadStateE", NULL);

enum { NO_TIMER = -1 };
static _Thread_local _Atomic int __archer_timer __attribute__((tls_model("initial-exec"))) =
    NO_TIMER;

// Modules whose code may run while TSan or this library holds a lock: the library itself, libc, the
// loader and the vDSO.
static const struct module *unsafe_modules[4];

static bool may_run_handlers_at(const void *code) {
  for (size_t i = 0; i < sizeof unsafe_modules / sizeof(void *); i++)
    if (module_contains(unsafe_modules[i], code))
      return false;
  return !sanitizer_holds(code);
}

static void arm(int timer) {
  syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_nsec = TIMER_NANOSECONDS},
          NULL);
}

static void stop_timer(void) {
  int timer = atomic_exchange(&__archer_timer, NO_TIMER);
  if (timer != NO_TIMER)
    syscall(SYS_timer_delete, timer);
}

// TSan's ProcessPendingSignalsImpl. A needless timer could send the next signal to another thread.
static void run_handlers(void *thread) {
  stop_timer();
  real_run_handlers(thread);
}

static void on_timer(int timer, const ucontext_t *context) {
  if (!may_run_handlers_at((void *)context->uc_mcontext.gregs[REG_RIP])) {
    arm(timer);
    return;
  }
  stop_timer();
  static int unused;
  __tsan_atomic32_load(&unused, __ATOMIC_RELAXED);
}

static handler on_signal;

static void start_timer(void) {
  static const struct sigaction ours = {.sa_sigaction = on_signal,
                                        .sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER};
  struct sigaction present;
  if (real_sigaction(TIMER_SIGNAL, NULL, &present) == 0 && present.sa_handler == SIG_DFL) {
    tsans_handlers[TIMER_SIGNAL] = NULL;
    real_sigaction(TIMER_SIGNAL, &ours, NULL);
  } else if (present.sa_sigaction != on_signal) {
    return;
  }
  struct sigevent event = {.sigev_value.sival_ptr = unsafe_modules,
                           .sigev_signo = TIMER_SIGNAL,
                           .sigev_notify = SIGEV_THREAD_ID,
                           ._sigev_un._tid = (pid_t)syscall(SYS_gettid)};
  int timer;
  if (syscall(SYS_timer_create, CLOCK_THREAD_CPUTIME_ID, &event, &timer) != 0)
    return;
  __archer_timer = timer;
  arm(timer);
}

static void on_signal(int signal, siginfo_t *info, void *context) {
  int program_errno = errno;
  handler *tsans = tsans_handlers[signal];
  if (info->si_code == SI_TIMER && info->si_value.sival_ptr == unsafe_modules) {
    on_timer(info->si_timerid, context);
  } else if (tsans) {
    tsans(signal, info, context);
    if (__archer_timer == NO_TIMER)
      start_timer();
  }
  errno = program_errno;
}

// TSan runs the handlers of these at once.
static bool is_synchronous(int signal) {
  return signal == SIGSEGV || signal == SIGBUS || signal == SIGILL || signal == SIGTRAP ||
         signal == SIGABRT || signal == SIGFPE || signal == SIGPIPE || signal == SIGSYS;
}

// Stands between TSan's sigaction and libc's. TSan must read back what it has installed.
static int install(int signal, const struct sigaction *action, struct sigaction *before) {
  if (signal <= 0 || signal >= NSIG || is_synchronous(signal))
    return real_sigaction(signal, action, before);
  handler *earlier = tsans_handlers[signal];
  struct sigaction ours;
  if (action && sanitizer_holds((void *)(uintptr_t)action->sa_sigaction)) {
    tsans_handlers[signal] = action->sa_sigaction;
    ours = *action;
    ours.sa_sigaction = on_signal;
    ours.sa_flags |= SA_SIGINFO;
    action = &ours;
  }
  int result = real_sigaction(signal, action, before);
  if (result == 0 && before && before->sa_sigaction == on_signal)
    before->sa_sigaction = earlier;
  return result;
}

static void on_fork_child(void) {
  __archer_timer = NO_TIMER;
}

bool signals_start(void) {
  unsafe_modules[0] = module_of(unsafe_modules);
  // If the library is linked into the program, its code cannot be told from the program's.
  if (!tsans_sigaction || !*tsans_sigaction ||
      unsafe_modules[0] == module_of((void *)getauxval(AT_PHDR)))
    return false;
  unsafe_modules[1] = module_of((void *)(uintptr_t)*tsans_sigaction);
  unsafe_modules[2] = module_of((void *)getauxval(AT_BASE));
  unsafe_modules[3] = module_of((void *)getauxval(AT_SYSINFO_EHDR));
  REDIRECT(real_run_handlers, run_handlers); // gcc 11 has none.
  real_sigaction = *tsans_sigaction;
  *tsans_sigaction = install;
  pthread_atfork(NULL, NULL, on_fork_child);
  for (int signal = 1; signal < NSIG; signal++) {
    struct sigaction present;
    if (real_sigaction(signal, NULL, &present) == 0 &&
        sanitizer_holds((void *)(uintptr_t)present.sa_sigaction))
      install(signal, &present, NULL);
  }
  return true;
}
#else
bool signals_start(void) {
  return false;
}
#endif
