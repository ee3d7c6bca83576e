/* TSan orders all that one thread does. A task that runs on a fiber of its own is ordered by
   OpenMP's edges alone. The first tasks of each construct get one, and with tasking=1 all do.

   A fiber cannot forget what it has acquired, and a new one is slow to make and displaces older
   ones. So each thread reuses a bounded set in turn: two tasks stay unordered unless they share a
   fiber. */
#include "memory/access.h"
#include "schedule/schedule.h"
#include "tsan/private/runtimes.h"

OPTION(tasking, 0, "check all tasks as if each had its own thread, not only a construct's first");

enum {
  FIBERS_PER_THREAD = 48,
  FIBERS_PER_TEAM = 128,
  FIBERS_AND_MEMBERS = 208, /* TSan tells only 256 threads and fibers apart */
  FIRST_TASKS = 64,         /* of one construct on one thread */
  DEEPEST_STACK = 1 << 30,
};

/* Code that asks which thread it is on may use data that belongs to that thread. All such code on
   a thread is then ordered, as it is without fibers. */
enum identity { BY_THREAD_NUMBER, BY_NATIVE_THREAD, IDENTITIES };

/* A language's runtime may ask in a call whose synchronization TSan ignores, such as Fortran's
   output. So only a question from the program's own code spares the later ones their acquire. */
enum asker { NOBODY, ANY_CODE, PROGRAM };

struct fiber {
  void *tsan;
  fiber_id id;
  bool is_busy;
  uint64_t interval; /* in which it was last taken */
  enum asker asked[IDENTITIES];
};

/* Written by its own thread. */
struct fibers {
  struct fiber *current; /* NULL until the thread first needs a fiber */
  struct fiber native, made[FIBERS_PER_THREAD];
  unsigned made_count, turn;
  struct clock clocks[IDENTITIES];
  const char *stack_low, *stack_high;
  fiber_id first_encountering; /* what opened the first region in which it was a worker */
  struct visits visits;
};

/* Of an activation that has a fiber of its own. */
struct switched {
  struct fiber *left;
  const char *stack_top; /* above all of the task's frames; NULL for the whole stack */
  const void *region_frame, *wait_frame;
};

STATE(thread, struct fibers, fibers_of);
STATE(activation, struct switched, switched_of);
static atomic_int fibers_alive;
static atomic_bool has_thread_locals;
static _Atomic unsigned long long modules_approved;

/* A thread-local pointer or index can lead a task to any memory that its thread owns, and only the
   plugin's code tells when a task may read one. */
ON(modules_changed, unsigned long long loaded) {
  has_thread_locals = thread_locals_in_program();
  if (tsan_has_fibers() && !status.limits[LIMIT_IMPORTS])
    modules_approved = loaded;
}

/* Fibers share the thread's stack and errno. How deep the last one went is unknown, so all of the
   unused stack is erased; the shadow of the part nearby is kept mapped, as it is needed at once.
   TSan stores the caller's stack, so this runs on the task's fiber, where that is empty. */
static void forget_shared_memory(const struct fibers *fibers, const char *stack_top) {
  enum { NEARBY = 16 * 1024 };
  uint64_t start = timing_now();
  int saved_errno = tsan_unseen_begin();
  const char *low = fibers->stack_low;
  if (!stack_top)
    stack_top = fibers->stack_high;
  const char *nearby = stack_top - low > NEARBY ? stack_top - NEARBY : low;
  tsan_forget(low, nearby - low);
  tsan_forget(nearby, stack_top - nearby);
  thread_locals_forget(has_thread_locals);
  tsan_unseen_end(saved_errno);
  budget_spend(timing_now() - start);
}

static void switch_to(struct thread *thread, struct fiber *next) {
  struct fibers *fibers = fibers_of(thread);
  ignore_stop(thread); /* TSan keeps that state for each fiber */
  const struct fiber *last = fibers->current;
  for (int identity = 0; identity < IDENTITIES; identity++)
    if (last->asked[identity])
      clock_release(&fibers->clocks[identity], last->id);
  tsan_fiber_switch(next->tsan);
  fibers->current = next;
  thread->fiber = next->id;
  thread->fiber_switches++;
  for (int identity = 0; identity < IDENTITIES; identity++)
    if (next->asked[identity])
      clock_acquire(&fibers->clocks[identity], next->id);
}

static void prepare(struct fibers *fibers, fiber_id me) {
  fibers->current = &fibers->native;
  fibers->native.tsan = tsan_fiber_current();
  fibers->native.id = me;
  for (int identity = 0; identity < IDENTITIES; identity++) {
    fibers->native.asked[identity] = PROGRAM;
    clock_clear(&fibers->clocks[identity]);
  }
  char *low;
  size_t size = thread_stack(&low);
  fibers->stack_high = low + size;
  fibers->stack_low = size > DEEPEST_STACK ? fibers->stack_high - DEEPEST_STACK : low;
}

/* A switch costs as much as many tiny tasks. So later tasks leave most of the budget to the first
   ones of other constructs, and to the waits. */
static bool can_afford(bool is_among_first) {
  enum { KEPT_FOR_OTHERS = 900 * MILLISECOND };
  uint64_t left = budget_left();
  if (is_among_first || left > KEPT_FOR_OTHERS)
    return left;
  status_limit(LIMIT_FIBER_TIME);
  return false;
}

static struct fiber *take(struct thread *thread, unsigned team_size) {
  struct fibers *fibers = fibers_of(thread);
  bool has_its_share = fibers->made_count == FIBERS_PER_THREAD ||
                       (!option_tasking && fibers->made_count * team_size >= FIBERS_PER_TEAM);
  if (!has_its_share && fibers_alive + team_size < FIBERS_AND_MEMBERS) {
    fibers_alive++;
    fibers->made[fibers->made_count] =
        (struct fiber){.tsan = tsan_fiber_create("OpenMP task"), .id = unique_number(thread)};
    return &fibers->made[fibers->made_count++];
  }
  for (unsigned tried = 0; tried < fibers->made_count; tried++) {
    struct fiber *fiber = &fibers->made[fibers->turn++ % fibers->made_count];
    if (!fiber->is_busy)
      return fiber;
  }
  return NULL;
}

/* The runtime lends a worker to unordered teams in turn. It serves the first encountering thread's
   as itself and others' on fibers; its stack holds nothing of the program then. An untied task gets
   no fiber: it is switched out from within its own code, and its end may raise no event. */
static bool wants_fiber(struct fibers *fibers, const struct activation *activation,
                        const char **stack_top) {
  const struct task *task = activation->task;
  if (task->implicit) {
    if (!option_tasking || activation->member->index == 0)
      return false;
    if (fibers->first_encountering == FIBER_NONE)
      fibers->first_encountering = task->team->fork.releaser;
    return fibers->first_encountering != task->team->fork.releaser && !activation->below;
  }
  ompt_frame_t *frame = NULL;
  if (task->deferral == TASK_DEFERRABLE && !task->untied && !task->discarded)
    runtime_get_task_info(0, NULL, NULL, &frame, NULL, NULL);
  *stack_top = frame ? frame->exit_frame.ptr : NULL;
  return *stack_top;
}

ON(activation_begin, struct thread *thread, struct activation *activation) {
  struct fibers *fibers = fibers_of(thread);
  struct switched *switched = switched_of(activation);
  const struct member *member = activation->member;
  if (!member || member->unchecked)
    return;
  bool is_among_first = visits_add(&fibers->visits, activation->frame, 0) < FIRST_TASKS;
  if (!(is_among_first || option_tasking) || !wants_fiber(fibers, activation, &switched->stack_top))
    return;
  if (modules_approved != modules_loaded() ||
      (has_thread_locals && !accesses_are_all_described())) {
    status_limit(LIMIT_NO_FIBERS);
    return;
  }
  if (!can_afford(is_among_first))
    return;
  if (!fibers->current)
    prepare(fibers, thread->fiber);
  /* The program may have moved to a stack of its own making. */
  const char *here = __builtin_frame_address(0);
  bool is_on_stack = here > fibers->stack_low && here <= fibers->stack_high;
  struct fiber *fiber = is_on_stack ? take(thread, member->team_size) : NULL;
  /* After a barrier everything so far is ordered, so reusing a fiber then loses nothing. */
  uint64_t interval = table_hash(member->team_number, member->barriers - member->in_barrier);
  if (option_tasking && is_on_stack && (!fiber || fiber->interval == interval))
    status_limit(LIMIT_FIBER_COUNT);
  if (!fiber)
    return;
  switched->left = fibers->current;
  fiber->interval = interval;
  fiber->is_busy = true;
  fiber->asked[BY_THREAD_NUMBER] = fiber->asked[BY_NATIVE_THREAD] = NOBODY;
  switch_to(thread, fiber);
  forget_shared_memory(fibers, switched->stack_top);
  if (activation->task->implicit) { /* its number is in a team that owes nothing to the last one */
    clock_clear(&fibers->clocks[BY_THREAD_NUMBER]);
    fiber->asked[BY_THREAD_NUMBER] = PROGRAM;
    return;
  }
  /* A fiber has a call stack of its own, which would not show where the task ran. */
  switched->region_frame = member->team->site;
  switched->wait_frame = activation->below->wait_frame;
  tsan_push_frame(switched->region_frame);
  tsan_push_frame(switched->wait_frame);
}

ON(activation_end, struct thread *thread, struct activation *activation) {
  struct fibers *fibers = fibers_of(thread);
  const struct switched *switched = switched_of(activation);
  if (!switched->left)
    return;
  fibers->current->is_busy = false;
  tsan_pop_frame(switched->wait_frame);
  tsan_pop_frame(switched->region_frame);
  forget_shared_memory(fibers, switched->stack_top);
  switch_to(thread, switched->left);
}

/* TSan sleeps for a second at exit while it sees other threads, and a fiber is one. */
ON(thread_end, struct thread *thread) {
  struct fibers *fibers = fibers_of(thread);
  fibers->first_encountering = FIBER_NONE;
  if (fibers->current != &fibers->native)
    return;
  for (; fibers->made_count; fibers_alive--)
    tsan_fiber_destroy(fibers->made[--fibers->made_count].tsan);
  fibers->current = NULL;
}

static void note_asked(enum identity identity, enum asker asker, const void *caller) {
  struct fibers *fibers = __archer_this_thread ? fibers_of(__archer_this_thread) : NULL;
  struct fiber *fiber = fibers ? fibers->current : NULL;
  /* TSan itself asks for the thread while it prints a report, with its own locks held. */
  if (fiber && fiber->asked[identity] != PROGRAM && !sanitizer_holds(caller)) {
    fiber->asked[identity] = asker;
    clock_acquire(&fibers->clocks[identity], fiber->id);
  }
}

ON(mark, struct thread *thread, struct mark *mark) {
  if (mark->known->kind != MARK_THREAD_LOCAL)
    return;
  mark->is_wanted = true;
  note_asked(BY_NATIVE_THREAD, PROGRAM, NULL);
}

/* None of these takes more than five words, or returns more than one. */
#define IDENTITY_HOOK(identity, asker, name)                                                       \
  HOOK_IF(&feature_is_on, HOOK_PROGRAM, long, name, (long a, long b, long c, long d, long e)) {    \
    note_asked(identity, asker, __builtin_return_address(0));                                      \
    return real_##name(a, b, c, d, e);                                                             \
  }

IDENTITY_HOOK(BY_THREAD_NUMBER, PROGRAM, omp_get_thread_num)
IDENTITY_HOOK(BY_THREAD_NUMBER, PROGRAM, omp_get_thread_num_)
IDENTITY_HOOK(BY_THREAD_NUMBER, PROGRAM, omp_get_ancestor_thread_num)
IDENTITY_HOOK(BY_THREAD_NUMBER, PROGRAM, omp_get_ancestor_thread_num_)
IDENTITY_HOOK(BY_THREAD_NUMBER, PROGRAM, __kmpc_task_reduction_get_th_data)
IDENTITY_HOOK(BY_THREAD_NUMBER, PROGRAM, GOMP_task_reduction_remap)
IDENTITY_HOOK(BY_NATIVE_THREAD, PROGRAM, __kmpc_threadprivate_cached)
IDENTITY_HOOK(BY_NATIVE_THREAD, ANY_CODE, pthread_self)
IDENTITY_HOOK(BY_NATIVE_THREAD, ANY_CODE, gettid)
IDENTITY_HOOK(BY_NATIVE_THREAD, ANY_CODE, pthread_getspecific)
IDENTITY_HOOK(BY_NATIVE_THREAD, ANY_CODE, pthread_setspecific)

/* A library that is not instrumented can hand the program memory that it keeps for each thread. */
HOOK_IF(&feature_is_on, HOOK_LIBC, void *, __tls_get_addr, (void *variable)) {
  note_asked(BY_NATIVE_THREAD, ANY_CODE, NULL);
  return real___tls_get_addr(variable);
}

HOOK_IF(&feature_is_on, HOOK_PROGRAM, long, syscall,
        (long number, long a, long b, long c, long d, long e, long f)) {
  if (number == SYS_gettid)
    note_asked(BY_NATIVE_THREAD, ANY_CODE, __builtin_return_address(0));
  return real_syscall(number, a, b, c, d, e, f);
}

FEATURE_START {
  if (!budget_is_granted())
    return false;
  if (option_tasking)
    budget_widen();
  return fibers_in_use = true;
}

LISTENER(thread_exiting, on_thread_end);
