// A thread runs the plugin's unchecked clones while TSan ignores its accesses anyway, and while it
// is alone. It is alone in serial code if the process has no threads but the runtime's workers,
// which are idle, and no tasks: all that others did precedes it, and it precedes all they will do.
#include "memory/parts.h"

OPTION(check_serial, 0, "also check code from the plugin while no other thread can run");

// Nothing is skipped under this view. It is never written, and so costs no memory.
static struct page_slot no_pages[PAGE_SET_SLOTS];

static _Thread_local struct page_slot *__archer_view __attribute__((tls_model("initial-exec"))) =
    no_pages;
static _Thread_local bool __archer_has_been_member __attribute__((tls_model("initial-exec")));
_Thread_local int __archer_observers __attribute__((tls_model("initial-exec")));

static const struct sanitizer_link *_Atomic sanitizer;
static atomic_uint workers;
// Tasks outside any region may be left running, or be checked on fibers of their own.
static atomic_bool has_serial_tasks;

static bool is_serial(const struct thread *thread) {
  const struct member *member = thread_member(thread);
  return member && member->team->kind == TEAM_ROOT && thread->opened == member->team;
}

bool view_has_only_teams(void) {
  const struct sanitizer_link *link = sanitizer;
  return link && link->counts_threads && link->threads_started == workers && !has_serial_tasks;
}

static bool is_alone(const struct thread *thread) {
  // A worker's team may be gone, so is_serial is asked only of a thread that has opened a region.
  return thread->opened && !thread->exiting && is_serial(thread) && view_has_only_teams() &&
         !option_check_serial && !footprints.mpi_operations && !view_is_observed();
}

void view_update(const struct thread *thread) {
  if (__archer_footprint) {
    __archer_footprint->touched.generation += view_is_observed();
    __archer_footprint->quick_at = NEVER_QUICK;
  }
  if (thread->ignoring || is_alone(thread))
    __archer_view = NULL;
  else if (__archer_footprint && !view_is_observed())
    __archer_view = __archer_footprint->touched.view;
  else
    __archer_view = no_pages;
}

void accesses_meet_mpi(bool begins) {
  footprints.mpi_operations += begins ? 1 : -1;
  if (__archer_this_thread)
    view_update(__archer_this_thread);
}

void view_check_all(void) {
  __archer_view = no_pages;
}

void view_connect(const struct bridge *bridge, bool is_executable) {
  if (is_executable)
    sanitizer = bridge->sanitizer;
  // Code that is running may still hold the first view, which has no slots to select from.
  bridge->link->view_offset = view_offset_of(&__archer_view);
  atomic_thread_fence(memory_order_release);
  bridge->link->slot_mask = PAGE_SET_SLOTS - 1;
}

ON(ignoring, struct thread *thread, bool ignored) {
  view_update(thread);
}

static void on_parallel(struct thread *thread, struct team *team) {
  if (team->kind != TEAM_ROOT)
    view_update(thread);
  else
    __archer_view = thread->ignoring ? NULL : no_pages;
}

ON(implicit_task_begin, struct thread *thread, struct member *member) {
  if (!__archer_has_been_member && member->team->kind != TEAM_ROOT)
    workers++;
  __archer_has_been_member = true;
  if (member->team->kind == TEAM_ROOT)
    view_update(thread);
}

ON(task_create, struct thread *thread, struct task *task) {
  if (task->team && task->team->kind == TEAM_ROOT && !has_serial_tasks) {
    has_serial_tasks = true;
    view_update(thread);
  }
}

LISTENER(parallel_begin, on_parallel);
LISTENER(parallel_end, on_parallel);
