#include "model/feature.h"
#include "mpi/decode.h"

static _Thread_local enum hiding __archer_hiding __attribute__((tls_model("initial-exec")));
STATE(team, bool, is_hidden);

enum hiding hide(enum hiding hiding) {
  enum hiding old = __archer_hiding;
  if (old == HIDE_ALL)
    tsan_unseen_end(errno);
  else if (old == HIDE_ACCESSES)
    tsan_ignore_end();
  if (hiding == HIDE_ALL)
    tsan_unseen_begin();
  else if (hiding == HIDE_ACCESSES)
    tsan_ignore_begin();
  __archer_hiding = hiding;
  return old;
}

bool call_hidden(struct call *call, enum hiding hiding) {
  const long *v = call->values;
  hide(hiding);
  call->result = call->function(v[0], v[1], v[2], v[3], v[4], v[5], v[6], v[7], v[8], v[9], v[10],
                                v[11], v[12], v[13], v[14], v[15]);
  hide(OUTSIDE_MPI);
  const int *flag = call->routine->is_fortran ? NULL : (const int *)argument(call, "F");
  return (int)call->result == 0 && (!flag || *flag);
}

// An error handler may throw or exit, and then the call never returns.
__attribute__((destructor)) static void abandon_call(void) {
  hide(OUTSIDE_MPI);
  thread_level_leave();
}

HOOK(HOOK_PROGRAM, void *, __cxa_allocate_exception, (size_t size)) {
  abandon_call();
  return real___cxa_allocate_exception(size);
}

// A user-defined operator may open a region. Its workers then run inside MPI too.
ON(parallel_begin, struct thread *thread, struct team *team) {
  const struct member *outer = thread_member(thread);
  bool is_nested_inside = outer && *is_hidden(outer->team);
  *is_hidden(team) = team->kind != TEAM_ROOT && (__archer_hiding == HIDE_ALL || is_nested_inside);
}

ON(stretch_choose, struct thread *thread, struct member *member, const void *site) {
  member->unchecked |= *is_hidden(member->team);
}
