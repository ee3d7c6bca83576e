// Explains a segmentation fault that comes from the end of a thread's stack. The crash then goes on
// as it would have.
#include "check/check.h"
#include "check/kernel.h"

OPTION(stack_overflow, 1, "say which frame overflowed a thread's stack, and what size would do");

enum { KIB = 1 << 10, MIB = 1 << 20, SIGNAL_STACK = 512 * KIB, GUARD = 256 * MIB };

// Written by its thread.
struct bounds {
  uintptr_t low, high;
  void *signal_stack;    // kept for the next thread with this record
  bool has_signal_stack; // ours: without it, an overflow runs no handler at all
  bool is_worker;
  volatile bool is_explaining; // a fault, in our handler
};

STATE(thread, struct bounds, bounds_of);
// What the kernel had, and what the program had set: TSan puts a handler of its own between them.
static struct sigaction earlier_action, programs_action;

struct survey {
  const struct bounds *bounds;
  struct stack stack;
  uintptr_t pointer;     // in the innermost frame
  uintptr_t last_bottom; // of the frame before
  const void *last_site;
  unsigned frames;
  size_t largest; // frame
  const void *largest_site;
  bool reaches_stack; // else the thread is on a stack of the program's own making
};

static bool visit(const void *site, uintptr_t bottom, void *context) {
  enum { MOST_FRAMES = 1 << 20 };
  struct survey *survey = context;
  if (!survey->frames++)
    survey->pointer = bottom;
  else if (bottom > survey->last_bottom && bottom - survey->last_bottom > survey->largest) {
    survey->largest = bottom - survey->last_bottom;
    survey->largest_site = survey->last_site;
  }
  survey->reaches_stack |= bottom >= survey->bounds->low && bottom <= survey->bounds->high;
  survey->last_bottom = bottom;
  survey->last_site = site;
  return survey->frames < MOST_FRAMES;
}

static const char *size_text(char text[24], size_t size) {
  if (size >= MIB)
    snprintf(text, 24, "%.3g MiB", (double)size / MIB);
  if (size >= 100 * (size_t)MIB)
    snprintf(text, 24, "%zu MiB", size / MIB);
  if (size < MIB)
    snprintf(text, 24, size < KIB ? "%zu bytes" : "%zu KiB", size < KIB ? size : size / KIB);
  return text;
}

static void advise(struct finding *finding, const struct bounds *bounds, size_t needed,
                   bool is_deep) {
  size_t enough = MIB;
  while (enough < (is_deep ? 4 * needed : needed + needed / 4 + MIB))
    enough *= 2;
  if (bounds->is_worker)
    finding_cure(finding, "Set OMP_STACKSIZE=%zuM", enough / MIB);
  else if (kernel_tid() == getpid())
    finding_cure(finding,
                 "Run `ulimit -s %zu` first (the sanitizer turns `unlimited` into 32 MiB), "
                 "and set OMP_STACKSIZE=%zuM if workers run the same code",
                 enough / KIB, enough / MIB);
  else
    finding_cure(finding, "Give the thread %zu MiB with pthread_attr_setstacksize", enough / MIB);
  finding_cure(finding, is_deep ? ", or more if the calls go deeper still; or make them end sooner."
                                : "; or move the large arrays to the heap (in Fortran, make them "
                                  "allocatable).");
}

static void report(const struct thread *thread, struct survey *survey) {
  const struct bounds *bounds = survey->bounds;
  struct finding *finding = finding_begin(KIND_STACK_OVERFLOW, NULL, NULL);
  if (!finding)
    return;
  size_t size = bounds->high - bounds->low, needed = bounds->high - survey->pointer;
  bool is_deep = survey->largest < needed / 8;
  char size_is[24], frame_is[24], needed_is[24];
  finding_detail(finding, "%s overflowed its stack of %s. ",
                 bounds->is_worker ? "A worker thread" : "The primary thread",
                 size_text(size_is, size));
  size_text(frame_is, survey->largest);
  if (is_deep)
    finding_detail(finding, "It was %u calls deep, with frames of up to %s.", survey->frames,
                   frame_is);
  else
    finding_detail(finding, "One frame takes %s, and the calls so far need %s.", frame_is,
                   size_text(needed_is, needed));
  advise(finding, bounds, needed > size ? needed : size, is_deep);
  unwind_interrupted(&survey->stack);
  stack_append_construct(&survey->stack, thread);
  finding_add_stack(finding, thread_number(thread), &survey->stack, "runs out of stack");
  if (!is_deep)
    finding_add_site(finding, thread_number(thread), survey->largest_site, "has a frame of %s",
                     frame_is);
  finding_end(finding);
}

// The fault lies below the stack, and among the frames that were meant to be on it.
static bool has_overflowed(struct survey *survey, uintptr_t address) {
  enum { BELOW_POINTER = 64 * KIB, ROUNDING = 2 * PAGE_BYTES };
  if (address >= survey->bounds->low + ROUNDING)
    return false;
  int saved_errno = tsan_unseen_begin();
  unwind_visit_interrupted(visit, survey);
  tsan_unseen_end(saved_errno);
  return survey->reaches_stack && address + BELOW_POINTER >= survey->pointer;
}

// The fault may have come while TSan or this library held a lock that the explanation needs. So a
// timer raises the signal again, and the program then crashes without one.
static bool explain_in_time(const struct thread *thread, uintptr_t address) {
  enum { PATIENCE_SECONDS = 20 };
  struct sigevent event = {
      .sigev_signo = SIGSEGV, .sigev_notify = SIGEV_THREAD_ID, ._sigev_un._tid = kernel_tid()};
  int timer = -1;
  bounds_of(thread)->is_explaining = true;
  kernel_signal_unblock(SIGSEGV);
  if (syscall(SYS_timer_create, CLOCK_MONOTONIC, &event, &timer) == 0)
    syscall(SYS_timer_settime, timer, 0, &(struct itimerspec){.it_value.tv_sec = PATIENCE_SECONDS},
            NULL);
  struct survey survey;
  survey.bounds = bounds_of(thread);
  survey.frames = survey.largest = survey.reaches_stack = 0;
  bool overflowed = has_overflowed(&survey, address);
  if (overflowed)
    report(thread, &survey);
  if (timer >= 0)
    syscall(SYS_timer_delete, timer);
  bounds_of(thread)->is_explaining = false;
  return overflowed;
}

// As the kernel would have.
static void pass_on(const struct sigaction *action, siginfo_t *info, ucontext_t *context) {
  static const struct sigaction by_default = {.sa_handler = SIG_DFL};
  if (action->sa_handler == SIG_DFL || action->sa_handler == SIG_IGN) {
    kernel_die_by(SIGSEGV);
    return;
  }
  if (action->sa_flags & SA_RESETHAND)
    libc.sigaction(SIGSEGV, &by_default, NULL);
  uint64_t mask = *(uint64_t *)&context->uc_sigmask | *(uint64_t *)&action->sa_mask |
                  (action->sa_flags & SA_NODEFER ? 0 : kernel_signal_bit(SIGSEGV));
  syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, NULL, sizeof mask);
  action->sa_sigaction(SIGSEGV, info, context); // one of one argument ignores the rest
}

static void on_fault(int signal, siginfo_t *info, void *context) {
  if (!kernel_signal_goes_to(signal, on_fault)) {
    // A later handler has called this one, perhaps with the signal's number alone.
    if (programs_action.sa_handler == SIG_DFL || programs_action.sa_handler == SIG_IGN)
      kernel_die_by(signal);
    else
      programs_action.sa_sigaction(signal, info, context);
    return;
  }
  const struct thread *thread = __archer_this_thread;
  if (thread && bounds_of(thread)->is_explaining)
    kernel_die_by(signal);
  bool overflowed =
      thread && info->si_code > 0 && explain_in_time(thread, (uintptr_t)info->si_addr);
  if (overflowed &&
      (bounds_of(thread)->has_signal_stack || !(earlier_action.sa_flags & SA_ONSTACK)))
    kernel_die_by(signal); // the earlier handler would have had no stack to run on
  else
    pass_on(&earlier_action, info, context);
}

ON(thread_begin, struct thread *thread) {
  struct bounds *bounds = bounds_of(thread);
  int saved_errno = tsan_unseen_begin();
  char *low;
  size_t size = thread_stack(&low);
  bounds->low = (uintptr_t)low;
  bounds->high = (uintptr_t)low + size;
  bounds->has_signal_stack = bounds->is_worker = bounds->is_explaining = false;
  stack_t present;
  bool lacks_one = syscall(SYS_sigaltstack, NULL, &present) == 0 && present.ss_flags & SS_DISABLE;
  if (lacks_one && !bounds->signal_stack)
    bounds->signal_stack = pages_get(SIGNAL_STACK);
  if (lacks_one && bounds->signal_stack) {
    stack_t own = {.ss_sp = bounds->signal_stack, .ss_size = SIGNAL_STACK};
    bounds->has_signal_stack = syscall(SYS_sigaltstack, &own, NULL) == 0;
  }
  tsan_unseen_end(saved_errno);
}

ON(thread_end, struct thread *thread) {
  const struct bounds *bounds = bounds_of(thread);
  stack_t none = {.ss_flags = SS_DISABLE};
  if (bounds->has_signal_stack)
    syscall(SYS_sigaltstack, &none, NULL);
}

ON(implicit_task_begin, struct thread *thread, struct member *member) {
  if (member->index)
    bounds_of(thread)->is_worker = true;
}

// A large frame would leap over a guard of one page, and overwrite another thread's stack.
HOOK_IF(&option_stack_overflow, HOOK_RUNTIME, int, pthread_attr_setstacksize,
        (pthread_attr_t * attributes, size_t size)) {
  enum { AMPLE_ADDRESS_BITS = 46 }; // with fewer, TSan leaves little room for mappings
  if ((uintptr_t)attributes >> AMPLE_ADDRESS_BITS)
    pthread_attr_setguardsize(attributes, GUARD);
  return real_pthread_attr_setstacksize(attributes, size);
}

FEATURE_START {
  if (!check_start(&option_stack_overflow))
    return false;
  sigaction(SIGSEGV, NULL, &programs_action);
  return kernel_signal_catch(SIGSEGV, on_fault, &earlier_action);
}
