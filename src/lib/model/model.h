// OpenMP's ordering rules. Each has a file of its own, and a section here.
#pragma once

#include "model/records.h"

// Native threads.

// The calling thread's record, if it has one. The initial-exec model never allocates.
extern _Thread_local struct thread *__archer_this_thread __attribute__((tls_model("initial-exec")));

struct thread *thread_adopt(void);

// Returns NULL when the thread cannot be followed.
static inline struct thread *thread_current(void) {
  return __archer_this_thread ? __archer_this_thread : thread_adopt();
}

bool threads_start(void);

// A large number that no other call returns. Threads seldom meet to get one.
uint64_t unique_number(struct thread *thread);

// All records, through `older`.
struct thread *threads_newest(void);

uint64_t threads_total(enum count count);

// The number of records that the model has not given back, or -1 while a task is running.
long threads_leaked_records(void);

// The size of the calling thread's stack, or 0, and its lowest address.
size_t thread_stack(char **low);

// Leaves the calling thread in a state in which TSan lets it end.
void thread_prepare_exit(void);

// Parallel regions, leagues and barriers.

// Every call is matched by one of team_end.
struct team *team_begin(struct thread *thread, const void *site, enum team_kind kind);
void team_end(struct thread *thread);

// Bracket an implicit or an initial task.
void team_member_begin(struct thread *thread, struct team *team, unsigned team_size,
                       unsigned index);
void team_member_end(struct thread *thread);

// The running thread's part in `team`, or else in its innermost team.
struct member *team_member_of(struct thread *thread, const struct team *team);

void team_barrier_begin(struct thread *thread, const struct team *team, const void *site,
                        enum barrier_kind kind);
void team_barrier_end(struct thread *thread, bool closing);

// Whether the barrier that the member is leaving was only the runtime's, for a tree reduction.
bool team_barrier_serves_tree(const struct member *member);

// Task dependences. The siblings that name one address form a sequence of sets: a run of `in`
// tasks, a run of `inoutset` tasks, a run of `mutexinoutset` tasks, or one `out` task. Each task
// follows the whole set before its own.

enum depend_kind { DEPENDENCE_OUT, DEPENDENCE_IN, DEPENDENCE_INOUTSET, DEPENDENCE_MUTEXINOUTSET };

// Gives `task`, a new child of the running task, a dependence. With a NULL task, it is the running
// task itself that will wait, until depend_waited.
void depend_add(struct thread *thread, struct task *task, const void *address,
                enum depend_kind kind);

// The same for omp_all_memory. If not `certain`, the runtime may enforce nothing, so no other
// dependence is taken to be implied by this one.
void depend_add_all_memory(struct thread *thread, struct task *task, bool certain);

void depend_waited(struct thread *thread);

// With nowait, the wait stands for an empty task. It orders nothing for the running task, but later
// children that depend on it follow what it waited for.
void depend_waited_nowait(struct thread *thread);

void depend_acquire(struct thread *thread, const struct depend_link *links);
void depend_release(struct thread *thread, const struct depend_link *links);

// All of the task's children have been waited for, so later ones need nothing of them.
void depend_forget_children(struct thread *thread, struct task *task);

// Gives back all of a finished task's records.
void depend_discard(struct thread *thread, struct task *task);

// The combining step of a reduction, where the runtime reports one. Reductions made of atomics
// need nothing.

void reduction_begin(struct thread *thread, const struct team *team);
void reduction_end(struct thread *thread);

// The same for a user-defined reduction in a small team, which combines in a critical region.
void reduction_lock_acquired(struct thread *thread, struct lock *lock);
void reduction_lock_released(struct thread *thread, struct lock *lock);

// Flushes and cancellation: what threads tell each other outside any construct.

void flush_pass(struct thread *thread);

// The running task, if there is one, is about to cancel a construct or has found one cancelled.
void flush_before_cancel(struct thread *thread);
void flush_after_cancel(struct thread *thread);

// When TSan ignores a thread's accesses. It follows the thread's ordering all the same.

// Has TSan check or ignore the thread's accesses, as its state now demands.
void ignore_update(struct thread *thread);

// The same, after taking over the latest setting of omp_control_tool.
void ignore_follow_pause(struct thread *thread);

// Has TSan check the thread's accesses until the next update.
void ignore_stop(struct thread *thread);

// Each thread's stack of running tasks. Every switch between tasks is a push or a pop.

static inline void task_hold(struct task *task) {
  atomic_fetch_add_explicit(&task->references, 1, memory_order_relaxed);
}

static inline void task_drop(struct thread *thread, struct task *task) {
  // Only a holder adds references, so the last holder needs no read-modify-write.
  if (atomic_load_explicit(&task->references, memory_order_acquire) == 1 ||
      atomic_fetch_sub_explicit(&task->references, 1, memory_order_acq_rel) == 1)
    pool_put(&thread->pools[RECORD_TASK], task);
}

void activation_push(struct thread *thread, struct task *task, struct member *member,
                     const void *frame);
void activation_pop(struct thread *thread);

// Bracket a wait of the running task, during which its thread may run other tasks.
void activation_wait_begin(struct thread *thread, enum wait_kind kind, const void *site);
void activation_wait_end(struct thread *thread);

// The runtime may not report the end of an untied task's last part on the thread that ran it. This
// drops such parts from above `task`, and returns whether `task` is then the running one.
bool task_return_to(struct thread *thread, const struct task *task);

// Tasks and taskwaits.

// `parent` differs from the running task only where the runtime splits a taskloop among helper tasks.
struct task *task_create(struct thread *thread, struct task *parent, const void *site,
                         enum task_deferral deferral, bool untied);

void task_begin_implicit(struct thread *thread, struct member *member, const void *frame);
void task_end_implicit(struct thread *thread);

void task_switch_in(struct thread *thread, struct task *task);

// The running task will go on later, perhaps on another thread.
void task_switch_out(struct thread *thread);

// The task's code has ended.
void task_leave(struct thread *thread, struct task *task);

// What the calling thread has done precedes the task's completion.
void task_fulfil(struct thread *thread, struct task *task);

// Drops a completed task.
void task_retire(struct thread *thread, struct task *task);

// Bracket a wait for other tasks.
void task_wait_begin(struct thread *thread, enum wait_kind kind, const void *site);
void task_wait_end(struct thread *thread);

// The running task has waited for all of its children.
void task_waited(struct thread *thread);

// Taskgroups, those of taskloops and task reductions included.

// These act on the running task's innermost taskgroup.
void taskgroup_begin(struct thread *thread, const void *site);
void taskgroup_waited(struct thread *thread);
void taskgroup_end(struct thread *thread);

// The taskgroup that has just begun is one member's part in a reduction with the task modifier.
void taskgroup_join_team_reduction(struct thread *thread);

// Retires a task of a cancelled taskgroup when the group ends. May be called again.
void taskgroup_retire_later(struct task *task);

// Ordering between the iterations of one worksharing loop: ordered regions and doacross.

void loop_ordered_begin(struct thread *thread);
void loop_ordered_end(struct thread *thread);
void loop_doacross(struct thread *thread, bool is_source, uint64_t iteration);

// Locks and critical regions. A lock is its runtime's id within a scope: see team.critical_scope.

// The record, which is made if need be.
struct lock *lock_find(struct thread *thread, uintptr_t id, unsigned scope);

// Threads that use different locks must not meet, so each keeps a cache. A stale entry still points
// into a pool of locks, where its key gives it away.
static inline struct lock **lock_cached(struct thread *thread, uintptr_t id) {
  uintptr_t word = id / sizeof(void *);
  return &thread->lock_cache[(word ^ word / LOCK_CACHE_SIZE) % LOCK_CACHE_SIZE];
}

// The same through the cache, for the running task.
static inline struct lock *lock_of(struct thread *thread, ompt_mutex_t kind, uintptr_t id) {
  const struct activation *running = kind == ompt_mutex_critical ? thread->running : NULL;
  unsigned scope = running ? running->task->team->critical_scope : 0;
  struct lock **cached = lock_cached(thread, id);
  if (!*cached || __atomic_load_n(&(*cached)->entry.key, __ATOMIC_RELAXED) != id ||
      (*cached)->entry.subkey != scope)
    *cached = lock_find(thread, id, scope);
  return *cached;
}

// For another thread: the record, or NULL if there is none yet.
const struct lock *lock_peek(uintptr_t id, unsigned scope);

// The owner of what the thread sets now.
static inline uint64_t lock_owner(const struct thread *thread) {
  const struct task *task = thread->running ? thread->running->task : NULL;
  return task && !task->untied ? task->number : OWNER_UNCERTAIN;
}

// Whether a thread has unset another's lock. If so, anybody may end a wait for one.
extern atomic_bool lock_holders_are_disregarded;

void lock_request(struct thread *thread, enum wait_kind kind, uintptr_t id, const void *site);
void lock_acquired(struct thread *thread, struct lock *lock, bool is_critical, const void *site);
void lock_released(struct thread *thread, struct lock *lock);

// A lock at this address is made or destroyed, so it owes nothing to an earlier one.
void lock_forget(struct thread *thread, uintptr_t id);
