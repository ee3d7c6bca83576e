// Worksharing constructs.
#include "ompt/runtime.h"

// What older headers lack. From libomp 19 on, a loop's kind names its schedule.
enum { WORK_LOOP_STATIC = 10, WORK_LOOP_OTHER = 13 };
enum { DISPATCH_SECTION = 2, DISPATCH_LOOP_CHUNK = 3 };
struct dispatch_chunk {
  uint64_t start, iterations;
};

ON_OMPT(work, ompt_work_t kind, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel_data,
        ompt_data_t *task_data, uint64_t count, const void *code) {
  if (kind == ompt_work_taskloop && !runtime.has_taskloops)
    runtime.has_taskloops = true;
  struct thread *thread = kind == ompt_work_taskloop ? NULL : runtime_thread_in(task_data);
  if (!thread)
    return;
  struct member *member = thread->running->member;
  if (endpoint == ompt_scope_end) {
    EMIT(work_end, thread, member);
    return;
  }
  bool scheduled = (int)kind >= WORK_LOOP_STATIC && (int)kind <= WORK_LOOP_OTHER;
  member->work.kind = scheduled ? ompt_work_loop : kind;
  member->work.schedule =
      scheduled ? (int)kind - WORK_LOOP_STATIC + SCHEDULE_STATIC : SCHEDULE_UNKNOWN;
  member->work.site = runtime_site(code);
  member->work.count = count;
  member->work.dispatched = 0;
  member->loops += member->work.kind == ompt_work_loop;
  EMIT(work_begin, thread, member);
}

static void dispatch(struct thread *thread, uint64_t iterations) {
  thread->running->member->work.dispatched += iterations;
  EMIT(dispatch, thread, thread->running->member, iterations);
}

ON_OMPT_IF_RAISED(dispatch, ompt_data_t *parallel_data, ompt_data_t *task_data, int kind,
                  ompt_data_t instance) {
  struct thread *thread = runtime_thread_in(task_data);
  if (thread && kind == DISPATCH_LOOP_CHUNK)
    dispatch(thread, ((const struct dispatch_chunk *)instance.ptr)->iterations);
  else if (thread && kind == DISPATCH_SECTION)
    dispatch(thread, 0);
}

// In place of that event, for the dynamic loops of clang's code, which count upwards by one.
#define NEXT_CHUNK_HOOK(name, type)                                                                \
  HOOK_IF(                                                                                         \
      &runtime.lacks_dispatch, HOOK_PROGRAM, int, name,                                            \
      (void *location, int id, int *is_last, const type *first, const type *last, void *step)) {   \
    int has_chunk = real_##name(location, id, is_last, first, last, step);                         \
    if (has_chunk && thread_member(__archer_this_thread))                                          \
      dispatch(__archer_this_thread, *last - *first + 1);                                          \
    return has_chunk;                                                                              \
  }

NEXT_CHUNK_HOOK(__kmpc_dispatch_next_4, uint32_t)
NEXT_CHUNK_HOOK(__kmpc_dispatch_next_4u, uint32_t)
NEXT_CHUNK_HOOK(__kmpc_dispatch_next_8, uint64_t)
NEXT_CHUNK_HOOK(__kmpc_dispatch_next_8u, uint64_t)

ON_OMPT_IF_RAISED(masked, ompt_scope_endpoint_t endpoint, ompt_data_t *parallel_data,
                  ompt_data_t *task_data, const void *code) {
  struct thread *thread = runtime_thread_in(task_data);
  if (thread)
    EMIT(masked, thread, endpoint == ompt_scope_begin, runtime_site(code));
}
