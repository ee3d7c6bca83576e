// Plain MPI_Init forbids threads altogether, but passes while the main thread alone calls MPI: that
// is common, and no implementation minds.
#include "check/check.h"
#include "check/kernel.h"
#include "check/mpi/checks.h"

OPTION(mpi_thread_level, 1, "report a call of MPI from a thread that its thread level forbids");

// Under MPI_THREAD_SERIALIZED, the call in progress. It is begun under the lock.
static struct spin lock;
static void *_Atomic caller;
static struct inside {
  struct mpi_call call;
  int thread;
} inside;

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

static void check_funneled(const struct mpi_call *call, enum level level, bool is_main) {
  const struct thread *thread = __archer_this_thread;
  const struct member *member = thread && checks_follow_events() ? thread_member(thread) : NULL;
  bool is_in_single = member && has_teammates(member) && nesting_single_site(thread);
  if (is_main && !is_in_single)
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

static void enter_serialized(const struct mpi_call *call, atomic_bool *has_lingered) {
  spin_lock(&lock);
  struct inside other = inside;
  bool is_alone =
      atomic_compare_exchange_strong(&caller, &(void *){NULL}, __builtin_thread_pointer());
  if (is_alone)
    inside = (struct inside){*call, thread_number(__archer_this_thread)};
  spin_unlock(&lock);
  struct finding *finding = is_alone ? NULL : begin(call, LEVEL_SERIALIZED, "MPI_THREAD_MULTIPLE");
  if (finding) {
    finding_detail(finding, "while another thread is inside MPI.");
    finding_cure(finding, "; or put every call of MPI into one critical region.");
    finding_add_site(finding, other.thread, other.call.site, "is inside %s", other.call.name);
    finding_end(finding);
  }
  // A short call seldom meets another. So a routine's first one in a team gives others time to.
  enum { LINGER_TIME = 30 * MILLISECOND };
  const struct member *member = __archer_this_thread ? thread_member(__archer_this_thread) : NULL;
  if (is_alone && member && has_teammates(member) && !atomic_exchange(has_lingered, true))
    timing_sleep(LINGER_TIME);
}

void thread_level_enter(const struct mpi_call *call, enum level level, bool is_main,
                        atomic_bool *has_lingered) {
  if (!option_mpi_thread_level || level == LEVEL_UNKNOWN || level == LEVEL_MULTIPLE)
    return;
  if (level == LEVEL_SERIALIZED)
    enter_serialized(call, has_lingered);
  else
    check_funneled(call, level, is_main);
}

void thread_level_leave(void) {
  if (caller == __builtin_thread_pointer())
    caller = NULL;
}

FEATURE_IF(check_start(&option_mpi_thread_level));
