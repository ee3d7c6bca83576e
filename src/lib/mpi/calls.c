#include "mpi/decode.h"

static int int_at(const struct call *call, const char *letters, long index) {
  return (int)number_at(argument(call, letters), false, index);
}

// Has TSan check `count` of the program's handles from `index` on, and returns their address.
// Fortran's binding may pass a copy to C, and its own handles are integers.
static long use_variables(const struct call *call, const long *pointer, long index, long count,
                          bool writes) {
  long size = (long)(call->in_fortran ? sizeof(int) : mpi.abi.handle_size);
  long start =
      (call->in_fortran ? call->in_fortran[pointer - call->values] : *pointer) + index * size;
  span_access(&call->place, (struct span){start, count * size, writes});
  return start;
}

// MPI_STATUS_IGNORE is no address, and so is left alone.
static void write_statuses(const struct call *call, long count) {
  span_access(&call->place, (struct span){argument(call, "S"), count * mpi.abi.status_size, true});
}

// The first kind of object that it takes, with the target or partition.
static struct part part_of(const struct call *call) {
  static const char *const letters_of[] = {
      [COMMUNICATOR] = "cC", [WINDOW] = "wW", [FILE_HANDLE] = "hH", [REQUEST] = "QR", [INFO] = "i"};
  enum object_kind kind = 0;
  while (kind < INFO && !find_argument(call, letters_of[kind]))
    kind++;
  long value = argument(call, letters_of[kind]);
  bool is_pointer = call->routine->action == ACTION_FREE && value;
  return (struct part){{kind, is_pointer ? handle_at(value, 0) : handle_from(value)},
                       find_argument(call, "ka") ? (int)argument(call, "ka") : ALL_PARTS};
}

// The operation is part of its window's or file's epoch, or has a request, or both.
static void hold(const struct call *call, const struct operation *operation, struct part epoch) {
  const long *request = find_argument(call, "q");
  struct part part = epoch;
  if (request)
    part =
        (struct part){{REQUEST, handle_at(*request, 0)}, use_variables(call, request, 0, 1, true)};
  pending_add(operation, part, request && epoch.object.kind == WINDOW ? &epoch : NULL);
}

// A blocking receive fills only as much as arrives, which its status tells afterwards.
static void transfer(struct call *call, struct part part) {
  struct operation operation = {call->place, .started_at_once = 1,
                                .is_persistent = call->routine->is_persistent};
  bool blocks = !find_argument(call, "q") && call->routine->action != ACTION_UNTIL_FLUSH;
  long spare_status[8], *status = find_argument(call, "ru") ? find_argument(call, "S") : NULL;
  buffers_add(&operation, call, false, 0);
  if (!status)
    buffers_add(&operation, call, true, 0);
  if (blocks)
    spans_access(&call->place, &operation.spans, 0);
  write_statuses(call, 1);
  if (status && *status == mpi.abi.status_ignore)
    *status = (long)spare_status;
  if (!operation.is_persistent)
    messages_begin(&operation.messages);
  bool is_done = call_hidden(call, HIDE_ALL);
  if (is_done && !blocks) {
    hold(call, &operation, part);
    return;
  }
  operation.spans.count = 0;
  if (is_done && status)
    buffers_add(&operation, call, true, *status);
  spans_access(&call->place, &operation.spans, 0);
  free(operation.spans.items);
  if (is_done)
    messages_end(&operation.messages);
}

// How many requests or partitions it names.
static int count_of(const struct call *call) {
  if (find_argument(call, "b"))
    return (int)argument(call, "b") - (int)argument(call, "a") + 1;
  if (find_argument(call, "Q") && !argument(call, "Q"))
    return 0;
  return find_argument(call, "n") ? (int)argument(call, "n") : 1;
}

static void start_requests(const struct call *call, struct part part) {
  for (int i = 0; i < count_of(call); i++) {
    if (find_argument(call, "Q"))
      part.object.handle = handle_at(argument(call, "Q"), i);
    else
      part.number = find_argument(call, "A") ? int_at(call, "A", i) : (int)argument(call, "a") + i;
    pending_start(call->place.site, part);
  }
}

// MPI overwrites the requests that it completes, so they are copied first. After an error it is not
// known what is still pending, and so nothing is taken to be.
static void wait_for_requests(struct call *call, struct part part, int count) {
  enum { FEW = 64 }; // Only so many are watched for other threads, since a poll must be quick.
  mpi_handle few[FEW], *requests = count > FEW ? pages_get(count * sizeof *requests) : few;
  const long *array = find_argument(call, "Q");
  if (array)
    use_variables(call, array, 0, count, false);
  for (int i = 0; i < count; i++) {
    requests[i] = array ? handle_at(*array, i) : part.object.handle;
    if (array && call->has_threads && i < FEW)
      pending_use(&call->place, (struct mpi_object){REQUEST, requests[i]});
  }
  bool is_done = call_hidden(call, HIDE_ALL), has_indices = is_done && find_argument(call, "I");
  int done = is_done || (int)call->result ? count : 0;
  if (has_indices)
    done = find_argument(call, "M") ? int_at(call, "M", 0) : int_at(call, "I", 0) >= 0;
  write_statuses(call, is_done && done > 0 ? done : 0);
  for (int i = 0; i < done; i++) {
    int index = has_indices ? int_at(call, "I", i) : i;
    bool is_gone = array && handle_at(*array, index) != requests[index];
    intptr_t number = is_gone ? use_variables(call, array, index, 1, true) : part.number;
    pending_complete((struct part){{REQUEST, requests[index]}, number}, is_gone);
  }
  if (count > FEW)
    pages_put(requests, count * sizeof *requests);
}

// Another thread's wait may return as soon as MPI has been told, so the checks are told first. After
// MPI_Request_free a program may learn from an answer that its operation is over, so that ends it.
static void announce_and_call(struct call *call, enum action action, struct part part) {
  if (action == ACTION_START) {
    start_requests(call, part);
  } else if (action == ACTION_FLUSH) {
    pending_complete(part, false);
  } else if (action == ACTION_FREE) {
    handle_renew(part.object);
    part.number = use_variables(call, call->values, 0, 1, true);
    pending_complete(part, true);
  } else if (action == ACTION_FINALIZE) { // It ends whatever is still pending.
    tsan_acquire_everything();
  }
  // MPI's own threads begin and end in these, and must be ordered with the thread that makes them.
  bool manages_threads = action == ACTION_INIT || action == ACTION_FINALIZE;
  call_hidden(call, manages_threads ? HIDE_ACCESSES : HIDE_ALL);
}

void call_and_check(struct call *call) {
  enum action action = call->routine->action;
  struct part part = part_of(call);
  uintptr_t key = 0;
  for (const char *text = (const char *)argument(call, "K"); text && *text; text++)
    key = table_hash(key, *text);
  if (call->has_threads && find_argument(call, "CWHK"))
    handle_use_alone(&call->place, part.object, key);
  if (action >= ACTION_TRANSFER)
    transfer(call, part);
  else if (action == ACTION_WAIT && count_of(call) > 0)
    wait_for_requests(call, part, count_of(call));
  else
    announce_and_call(call, action, part);
}
