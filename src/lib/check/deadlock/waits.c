#include "check/deadlock/deadlock.h"

STATE(thread, struct wait, wait_in);
STATE(task, bool, is_detached);

// The detached tasks whose events are not yet fulfilled, counted by a hash of their site.
enum { DETACHING_SITES = 1021 };
static struct unfulfilled {
  const void *_Atomic site;
  atomic_uint count;
} unfulfilled[DETACHING_SITES];

struct wait *wait_of(const struct thread *thread) {
  return wait_in(thread);
}

static void read_request(const struct request *request, struct wait *wait) {
  wait->kind = request->kind;
  wait->site = request->site;
  const struct team *team = wait->kind == WAIT_CRITICAL ? wait->task->team : NULL;
  const struct lock *lock = lock_peek(request->id, team ? team->critical_scope : 0);
  if (lock && wait->kind <= WAIT_CRITICAL)
    wait->holder = lock->holder;
}

// A worker hears only much later that its region has ended.
static bool is_between_regions(const struct wait *wait) {
  const struct member *member = wait->member;
  bool is_over = member->team_number != member->team->number || !has_teammates(member);
  return member->index != 0 && is_over && wait->kind <= WAIT_REGION_END && wait->task->implicit;
}

static void read_wait(const struct thread *thread, struct wait *wait) {
  *wait = (struct wait){.tid = thread->tid, .progress = thread->progress};
  atomic_thread_fence(memory_order_acquire);
  const struct activation *running = __atomic_load_n(&thread->running, __ATOMIC_RELAXED);
  wait->member = running ? __atomic_load_n(&running->member, __ATOMIC_RELAXED) : NULL;
  wait->task = running ? __atomic_load_n(&running->task, __ATOMIC_RELAXED) : NULL;
  if (!wait->tid) {
    wait->kind = WAIT_IDLE;
  } else if (!wait->member || !wait->task || !wait->member->team || thread->combining) {
    wait->kind = WAIT_NONE;
  } else if (thread->request.kind) {
    read_request(&thread->request, wait);
  } else {
    wait->kind = running->waits_for;
    wait->site = running->wait_frame;
    if (wait->kind && is_between_regions(wait))
      wait->kind = WAIT_IDLE;
  }
}

void waits_look(void) {
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
    struct wait *wait = wait_of(thread), before = *wait;
    read_wait(thread, wait);
    wait->is_stuck = wait->kind && wait->kind == before.kind && wait->progress == before.progress;
  }
}

bool wait_unfulfilled_event(const void **site) {
  for (const struct unfulfilled *each = unfulfilled; each < unfulfilled + DETACHING_SITES; each++)
    if (each->count) {
      *site = each->site;
      return true;
    }
  return false;
}

static void describe_wait(struct finding *finding, const struct thread *thread) {
  static const char *const actions[] = {
      [WAIT_NONE] = "is running",
      [WAIT_LOCK] = "waits for a lock",
      [WAIT_CRITICAL] = "waits for a critical region",
      [WAIT_ORDERED] = "waits for its turn at an ordered region",
      [WAIT_DOACROSS] = "waits for an earlier iteration of a doacross loop",
      [WAIT_BARRIER] = "waits for its team at a barrier",
      [WAIT_REGION_END] = "waits for its team at the end of the parallel region",
      [WAIT_TASKWAIT] = "waits for its child tasks at a taskwait",
      [WAIT_TASKGROUP] = "waits for the tasks of a taskgroup",
      [WAIT_DEPENDENCES] = "waits for the tasks that it depends on",
  };
  const struct wait *wait = wait_of(thread);
  struct stack stack;
  freeze_stack(wait->tid, &stack);
  char holder[48] = "";
  if (wait->holder.owner && wait->holder.thread == thread)
    snprintf(holder, sizeof holder, " that it already holds");
  else if (wait->holder.owner)
    snprintf(holder, sizeof holder, " held by thread %d", thread_number(wait->holder.thread));
  if (wait->kind == WAIT_REGION_END) {
    stack.depth = 0; // the same for every member, so that they are grouped
    stack_append(&stack, wait->member->team->site);
  } else {
    if (wait->kind != WAIT_NONE)
      stack_drop_waiting(&stack);
    if (!stack.depth)
      stack_append(&stack, wait->site);
    stack_append_construct(&stack, thread);
  }
  finding_add_stack(finding, thread_number(thread), &stack, "%s%s", actions[wait->kind], holder);
}

static void describe_holder(struct finding *finding, const struct wait *wait) {
  if (wait->holder.owner && wait->holder.site)
    finding_add_site(finding, thread_number(wait->holder.thread), wait->holder.site,
                     wait->kind == WAIT_LOCK ? "has held a lock since"
                                             : "has been in a critical region since");
}

void waits_describe(struct finding *finding, bool only_stuck) {
  for (enum wait_kind kind = WAIT_NONE; kind < WAIT_IDLE; kind++)
    for (const struct thread *thread = threads_newest(); thread; thread = thread->older) {
      if (wait_of(thread)->kind != kind || (only_stuck && !is_deadlocked(thread)))
        continue;
      describe_wait(finding, thread);
      if (!only_stuck)
        describe_holder(finding, wait_of(thread));
    }
  // A deadlock is known by its first stacks, which must be those of its waits.
  for (const struct thread *thread = threads_newest(); thread; thread = thread->older)
    if (only_stuck && is_deadlocked(thread))
      describe_holder(finding, wait_of(thread));
  const void *site;
  if (wait_unfulfilled_event(&site))
    finding_add_site(finding, FINDING_NO_THREAD, site,
                     "a detached task, whose event is not fulfilled, was created");
}

ON(task_status, struct thread *thread, struct task *task, ompt_task_status_t status) {
  bool detaches = status == ompt_task_detach;
  if (detaches == *is_detached(task))
    return;
  *is_detached(task) = detaches;
  struct unfulfilled *alike = &unfulfilled[(uintptr_t)task->site % DETACHING_SITES];
  alike->site = task->site;
  alike->count += detaches ? 1 : -1;
}

// A doacross wait has an event only at its end.
static void set_doacross_site(const void *site) {
  if (__archer_this_thread)
    lock_request(__archer_this_thread, site ? WAIT_DOACROSS : WAIT_NONE, 0, site);
}

// gcc passes a word for each loop of the nest. Sixteen are passed on, however many there are.
#define DOACROSS_HOOK(name)                                                                        \
  HOOK_IF(&feature_is_on, HOOK_PROGRAM, void, name,                                                \
          (long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, \
           long l, long m, long n, long o, long p)) {                                              \
    set_doacross_site(__builtin_return_address(0));                                                \
    real_##name(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p);                                   \
    set_doacross_site(NULL);                                                                       \
  }

DOACROSS_HOOK(__kmpc_doacross_wait)
DOACROSS_HOOK(GOMP_doacross_wait)
DOACROSS_HOOK(GOMP_doacross_ull_wait)

FEATURE_IF(checks_wanted());
