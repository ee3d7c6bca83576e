// The checks of MPI. They learn what a call does in terms that are the same for every library and
// language.
#pragma once

#include "model/clock.h"

struct mpi_call {
  const char *name;    // As in C.
  const void *site;    // The return address in the program.
  const void *routine; // An address inside MPI's routine, by which TSan's reports name it.
};

// thread_level.c: threads may call MPI only as far as its thread level allows.
enum level { LEVEL_UNKNOWN = -1, LEVEL_SINGLE, LEVEL_FUNNELED, LEVEL_SERIALIZED, LEVEL_MULTIPLE };
// The call is in progress until thread_level_leave. `has_lingered` is kept for each routine.
void thread_level_enter(const struct mpi_call *call, enum level level, bool is_main,
                        atomic_bool *has_lingered);
void thread_level_leave(void);

// spans.c: the bytes of buffers. A zeroed list is empty, and spans that meet become one.
struct spans {
  struct span {
    intptr_t start;
    size_t size;
    bool writes;
  } *items;
  size_t count;
};
void spans_add(struct spans *spans, struct span span);
// These have TSan check accesses, as made by the call.
void spans_access(const struct mpi_call *call, const struct spans *spans, intptr_t offset);
void span_access(const struct mpi_call *call, struct span span);

// handles.c: calls that no other thread may make at once with the same key. These are a collective
// on a communicator, window or file, a wait for a request, and a change of an info.
struct mpi_object {
  enum object_kind { COMMUNICATOR, WINDOW, FILE_HANDLE, REQUEST, INFO } kind;
  uintptr_t handle;
};
void handle_use_alone(const struct mpi_call *call, struct mpi_object object, uintptr_t key);
void handle_renew(struct mpi_object object); // From now on the handle stands for another.

// messages.c: the edges that messages add between the threads of one rank.
enum peer { PEER_NONE, PEER_SELF, PEER_OTHER, PEER_ANY = PEER_SELF | PEER_OTHER };
enum { ANY_TAG = -1 };
struct messages {
  uintptr_t communicator;
  struct envelope {
    enum peer peer;
    int tag;
  } sent, received;
  bool is_synchronous; // The send ends only after its receive has begun.
};
void messages_begin(const struct messages *messages); // Before they may leave or be matched.
void messages_end(const struct messages *messages);

// pending.c: an operation that outlives its call holds its buffers until it is completed.
struct operation {
  struct mpi_call call;
  struct spans spans; // Of the first partition, if it has any.
  struct messages messages;
  intptr_t partition_extent, started_at_once; // MPI_Start takes so many partitions.
  bool is_persistent;
};
// What one call can complete: the one-sided operations on one target of a window, the split
// collective on a file, a partition, or the request that MPI has put in a variable at this address.
struct part {
  struct mpi_object object;
  intptr_t number;
};
enum { ALL_PARTS = -1 };
// Takes the operation's spans. If it is `also` part of a window's, then either may complete it.
void pending_add(const struct operation *operation, struct part part, const struct part *also);
void pending_start(const void *site, struct part partition); // Of a persistent request.
void pending_complete(struct part part, bool is_gone);       // Whether the handle is.
void pending_use(const struct mpi_call *call, struct mpi_object request); // For a wait or test.

// fibers.c: the TSan fibers on which pending operations use their buffers. Such a use follows what
// the starting thread has done, and precedes nothing until one of the two `clocks` is acquired.
// `busy` has a bit for each fiber that a part keeps busy. pending.c keeps these calls apart.
void fibers_access(const struct operation *operation, intptr_t offset, uint64_t *busy,
                   struct clock *const clocks[2]);
void fibers_give_back(uint64_t *busy);
