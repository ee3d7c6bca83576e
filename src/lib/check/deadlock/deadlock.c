// Reports threads that can never go on, and ends the program. A thread that has been woken seems to
// wait until it gets a processor, however long that takes. So each must also be asleep in the kernel,
// or have run for a while without leaving its wait.
#include "check/deadlock/deadlock.h"

OPTION(deadlock, 1, "report threads that wait for each other, and end the program");

enum { ENOUGH_NANOSECONDS = 2 * 1000 * 1000, ENOUGH_SWITCHES = 16, ENOUGH_LOOKS = 2 };

STATE(thread, bool, was_suspect);
STATE(thread, struct kernel_thread, since_suspect);

// The wait that says most about the cause: the kinds are in that order.
static const struct thread *first_cause(void) {
  const struct thread *first = NULL;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    if (is_deadlocked(thread) && (!first || wait_of(thread)->kind <= wait_of(first)->kind))
      first = thread;
  // Others may only be queueing behind the threads that are at fault.
  for (const struct thread *step = threads_newest(); first && step; step = step->older) {
    const struct holder *holder = &wait_of(first)->holder;
    if (holder->owner && holder->thread && wait_of(holder->thread)->holder.owner)
      first = holder->thread;
  }
  return first;
}

static void explain_lock(struct finding *finding, const struct thread *thread) {
  const struct wait *wait = wait_of(thread);
  const char *what = wait->kind == WAIT_LOCK ? "lock" : "critical region";
  enum wait_kind holder = wait->holder.thread ? wait_of(wait->holder.thread)->kind : WAIT_NONE;
  if (wait->holder.thread == thread) {
    finding_detail(finding, "A thread waits for a %s that it already holds.", what);
    finding_cure(finding,
                 wait->kind == WAIT_LOCK
                     ? "Unset the lock on every path before it is set again, and before "
                       "the thread may run another task that needs it."
                     : "Leave the critical region before the call, or give the inner one a "
                       "name of its own; all unnamed ones are the same.");
  } else if (holder == WAIT_LOCK || holder == WAIT_CRITICAL) {
    finding_detail(finding, "Threads wait for locks or critical regions that are held by threads "
                            "that wait in the same way.");
    finding_cure(finding, "Take locks and criticals in one order everywhere, such as by index or "
                          "address, and release each on every path.");
  } else {
    finding_detail(finding, "A thread waits for a %s whose holder %s.", what,
                   holder == WAIT_IDLE || holder == WAIT_REGION_END
                       ? "has finished without releasing it"
                       : "waits for that thread in turn");
    finding_cure(finding, "Release it on every path, and before any barrier or wait for tasks.");
  }
}

static void explain(struct finding *finding, const struct thread *thread) {
  enum wait_kind kind = wait_of(thread)->kind;
  const void *event;
  if (kind == WAIT_LOCK || kind == WAIT_CRITICAL) {
    explain_lock(finding, thread);
  } else if (wait_unfulfilled_event(&event)) {
    finding_detail(finding, "Every thread waits, and none is left to fulfil the event of a "
                            "detached task.");
    finding_cure(finding, "Call omp_fulfill_event on every path, before the wait for the task or "
                          "from a thread that does not wait.");
  } else if (kind == WAIT_ORDERED || kind == WAIT_DOACROSS) {
    finding_detail(finding, "A thread waits for an iteration of an ordered loop that never comes "
                            "to let it pass.");
    finding_cure(finding, "Have every iteration reach its `source`, name only earlier iterations "
                          "in a `sink`, and enter at most one ordered region in each.");
  } else {
    finding_detail(finding, "Threads wait at a barrier that the rest of their team never reaches.");
    finding_cure(finding, "Have every thread of the team meet the same barriers. A worksharing "
                          "construct without `nowait` ends in one.");
    if (wait_of(thread)->member->team->has_cancelled)
      finding_cure(finding, " This team has cancelled a construct, and libomp can lose count of "
                            "barriers when `cancel parallel` closely follows one.");
  }
}

static void report(void) {
  struct finding *finding = finding_begin(KIND_DEADLOCK, NULL, NULL);
  if (!finding)
    return;
  explain(finding, first_cause());
  waits_describe(finding, true);
  finding_end(finding);
}

static void flush_output(void) {
  tsan_unseen_begin();
  fflush(NULL);
}

// TSan's symbolizer needs a thread that TSan knows. Exit handlers would wait for the stuck ones.
static void end_program(void) {
  const uint64_t report_time = UINT64_C(20) * SECOND, flush_time = UINT64_C(300) * MILLISECOND;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    if (is_deadlocked(thread))
      freeze_request(wait_of(thread)->tid);
  freeze_await();
  if (!freeze_run(report, report_time))
    report();
  freeze_run(flush_output, flush_time);
  int exit_status = findings_exit_status();
  syscall(SYS_exit_group, exit_status ? exit_status : FINDING_STATUS);
}

static bool has_had_its_chance(const struct thread *thread) {
  const struct kernel_thread *since = since_suspect(thread);
  struct kernel_thread now;
  kernel_thread_read(wait_of(thread)->tid, &now);
  return now.asleep || now.processor_time >= since->processor_time + ENOUGH_NANOSECONDS ||
         now.switches >= since->switches + ENOUGH_SWITCHES;
}

static bool is_suspect(const struct thread *thread, enum stuck_threads stuck) {
  return stuck == STUCK_ALL ? wait_of(thread)->tid != 0 : is_deadlocked(thread);
}

ON(watch, void) {
  static unsigned confirmations;
  if (!checks_follow_events() || findings_in_progress())
    return;
  enum stuck_threads stuck = stuck_find();
  bool same = stuck != STUCK_NONE, confirmed = true;
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    same &= *was_suspect(thread) == is_suspect(thread, stuck);
    *was_suspect(thread) = is_suspect(thread, stuck);
  }
  if (same && confirmations >= ENOUGH_LOOKS)
    end_program();
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    if (is_suspect(thread, stuck) && same)
      confirmed &= has_had_its_chance(thread);
    else if (is_suspect(thread, stuck))
      kernel_thread_read(wait_of(thread)->tid, since_suspect(thread));
  }
  confirmations = same ? confirmations + confirmed : 0;
}

FEATURE_IF(check_start(&option_deadlock));
