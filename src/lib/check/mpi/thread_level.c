// Plain MPI_Init forbids threads altogether, but passes while the main thread alone calls MPI: that
// is common, and no implementation minds.
#include "check/kernel.h"
#include "check/mpi/checks.h"
#include "check/team/team.h"

OPTION(mpi_thread_level, 1, "report a call of MPI from a thread that its thread level forbids");

// Under MPI_THREAD_SERIALIZED, the call in progress. Written under the lock.
static struct spin lock;
static struct inside {
  const char *name;
  const void *site;
  int thread;
} inside;
static _Thread_local bool __archer_is_in_progress __attribute__((tls_model("initial-exec")));

static struct finding *begin(const struct mpi_call *call, enum level level, const char *needed) {
  static const char *const names[] = {"MPI_THREAD_SINGLE, as from plain MPI_Init",
                                      "MPI_THREAD_FUNNELED", "MPI_THREAD_SERIALIZED"};
  struct finding *finding = finding_begin(KIND_MPI_THREAD_LEVEL, call->site, NULL);
  if (!finding)
    return NULL;
  finding_detail(finding, "The thread level is %s, but %s is called ", names[level], call->name);
  finding_cure(finding, "Ask MPI_Init_thread for %s, and check the level that it provides", needed);
  finding_add_here(finding, call->site, "calls %s", call->name);
  return finding;
}

void thread_level_check_funneled(const struct mpi_call *call, enum level level, bool is_main) {
  const struct thread *thread = __archer_this_thread;
  const struct member *member = thread && checks_follow_events() ? thread_member(thread) : NULL;
  bool is_in_single =
      option_mpi_thread_level && member && has_teammates(member) && nesting_single_site(thread);
  if (!option_mpi_thread_level || (is_main && !is_in_single))
    return;
  struct finding *finding =
      begin(call, level, "MPI_THREAD_SERIALIZED (MPI_THREAD_MULTIPLE if threads call MPI at once)");
  if (!finding)
    return;
  finding_detail(finding, is_main ? "in a single construct, which any thread may come to run."
                                  : "by a thread other than the one that initialized MPI.");
  finding_cure(finding, "; or call MPI only outside parallel regions, or in `master` or `masked`.");
  finding_end(finding);
}

void thread_level_enter_serialized(const struct mpi_call *call, atomic_bool *has_lingered) {
  if (!option_mpi_thread_level)
    return;
  spin_lock(&lock);
  struct inside other = inside;
  if (!other.name)
    inside = (struct inside){call->name, call->site, thread_number(__archer_this_thread)};
  spin_unlock(&lock);
  struct finding *finding =
      other.name ? begin(call, LEVEL_SERIALIZED, "MPI_THREAD_MULTIPLE") : NULL;
  if (finding) {
    finding_detail(finding, "while another thread is inside MPI.");
    finding_cure(finding, "; or put every call of MPI into one critical region.");
    finding_add_site(finding, other.thread, other.site, "is inside %s", other.name);
    finding_end(finding);
  }
  // A short call seldom meets another. So a routine's first one in a team gives others time to.
  enum { LINGER_MILLISECONDS = 30 };
  const struct member *member = __archer_this_thread ? thread_member(__archer_this_thread) : NULL;
  if (!other.name && member && has_teammates(member) && !atomic_exchange(has_lingered, true))
    kernel_sleep(LINGER_MILLISECONDS);
  __archer_is_in_progress = !other.name;
}

void thread_level_leave(void) {
  if (!__archer_is_in_progress)
    return;
  __archer_is_in_progress = false;
  spin_lock(&lock);
  inside.name = NULL;
  spin_unlock(&lock);
}

FEATURE_IF(check_start(&option_mpi_thread_level));
