#include "check/mpi/checks.h"
#include "model/feature.h"

enum event { SEND_BEGAN, RECEIVE_BEGAN };

// Whether the thread has sent to another rank in this barrier interval.
static _Thread_local bool __archer_awaits_answer __attribute__((tls_model("initial-exec")));
static struct clock sent_to_others;

// Envelopes that share a clock only order more than they must.
static void *clock_for(const struct messages *messages, enum event event, int tag) {
  static uint64_t clocks[1 << 12];
  uint64_t hash = table_hash(table_hash(messages->communicator, event), (uintptr_t)tag);
  return &clocks[hash % (sizeof clocks / sizeof *clocks)];
}

// A send precedes the end of its receive, and a receive's start precedes the end of a synchronous
// send. Both are acquired in messages_end.
void messages_begin(const struct messages *messages) {
  if (messages->sent.peer == PEER_SELF) {
    tsan_release(clock_for(messages, SEND_BEGAN, messages->sent.tag));
    tsan_release(clock_for(messages, SEND_BEGAN, ANY_TAG));
  } else if (messages->sent.peer == PEER_OTHER) {
    clock_release(&sent_to_others, (fiber_id)__builtin_thread_pointer());
    __archer_awaits_answer = true;
  }
  if (messages->received.peer & PEER_SELF)
    tsan_release(clock_for(messages, RECEIVE_BEGAN, messages->received.tag));
}

// Thread A may ask another rank, and thread B receive the answer. That orders A before B, but nothing
// in this process shows what a message answers. So a thread that has asked nothing itself is taken
// to hear the answer to all that the others have sent.
void messages_end(const struct messages *messages) {
  if (messages->received.peer & PEER_SELF)
    tsan_acquire(clock_for(messages, SEND_BEGAN, messages->received.tag));
  if (messages->sent.peer == PEER_SELF && messages->is_synchronous) {
    tsan_acquire(clock_for(messages, RECEIVE_BEGAN, messages->sent.tag));
    tsan_acquire(clock_for(messages, RECEIVE_BEGAN, ANY_TAG));
  }
  fiber_id sender = sent_to_others.releaser;
  bool others_have_sent = sender != FIBER_NONE && sender != (fiber_id)__builtin_thread_pointer();
  if (messages->received.peer & PEER_OTHER && others_have_sent && !__archer_awaits_answer) {
    clock_acquire(&sent_to_others, FIBER_NONE);
    status_limit(LIMIT_MPI_ANSWERS);
  }
}

ON(stretch_begin, struct thread *thread, struct member *member, const void *site) {
  __archer_awaits_answer = false;
}
