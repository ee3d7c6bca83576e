// One rank uses MPI rightly, in many ways. With an argument it also makes each mistake that is
// marked BUG. The call that such a mistake conflicts with is marked CALL.
#include "schedule.h"

#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 64, LARGE = 1 << 15, THREADS = 2 };

#define SELF MPI_COMM_SELF
#define IGNORE MPI_STATUS_IGNORE

static bool faulty;
static volatile int sink;

static void receive_elsewhere(int count, int tag) {
  static _Thread_local int inbox[LARGE];
  MPI_Recv(inbox, count, MPI_INT, 0, tag, SELF, IGNORE);
}

static void send_zeros(int count, int tag) {
  static int zeros[N];
  MPI_Send(zeros, count, MPI_INT, 0, tag, SELF);
}

// OpenMP has not started yet, and there is one thread.
static void before_any_region(void) {
  static int halo[N];
  MPI_Request request;
  MPI_Irecv(halo, N, MPI_INT, 0, 0, SELF, &request); // CALL
  send_zeros(N, 0);
  if (faulty)
    sink = halo[N - 1]; // BUG
  MPI_Wait(&request, IGNORE);
  sink = halo[0];
}

// Both sends are over at once, so MPI may give them one handle.
static void waits_for_the_other_request(void) {
  static int first[N], second[N], inbox[2][N];
  MPI_Request sends[2], receives[2];
  for (int i = 0; i < 2; i++)
    MPI_Irecv(inbox[i], N, MPI_INT, 0, i, SELF, &receives[i]);
  MPI_Isend(first, N, MPI_INT, 0, 0, SELF, &sends[0]); // CALL
  MPI_Isend(second, N, MPI_INT, 0, 1, SELF, &sends[1]);
  MPI_Wait(&sends[1], IGNORE);
  second[0] = first[1];
  if (faulty)
    first[0] = 1; // BUG
  MPI_Wait(&sends[0], IGNORE);
  first[N - 1] = 1;
  MPI_Waitall(2, receives, MPI_STATUSES_IGNORE);
}

static void waits_for_any(void) {
  static int inbox[2][N];
  MPI_Request requests[2];
  int index, count;
  for (int i = 0; i < 2; i++)
    MPI_Irecv(inbox[i], N, MPI_INT, 0, i, SELF, &requests[i]); // CALL
  send_zeros(N, 1);
  MPI_Waitany(2, requests, &index, IGNORE);
  sink = inbox[index][0];
  MPI_Testall(2, requests, &count, MPI_STATUSES_IGNORE);
  if (faulty)
    sink = inbox[0][0]; // BUG
  send_zeros(N, 0);
  MPI_Waitsome(2, requests, &count, &index, MPI_STATUSES_IGNORE);
  sink = inbox[0][N - 1];
}

static void receives_twice_into_one_buffer(void) {
  static int inbox[2 * N];
  MPI_Request requests[2];
  MPI_Irecv(inbox, N, MPI_INT, 0, 0, SELF, &requests[0]);              // CALL
  MPI_Irecv(inbox + N - faulty, N, MPI_INT, 0, 1, SELF, &requests[1]); // BUG
  send_zeros(N, 0);
  send_zeros(N, 1);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
}

static void frees_a_large_block(void) {
  int *block = calloc(LARGE, sizeof *block);
  MPI_Request requests[2];
  static int inbox[N];
  MPI_Irecv(inbox, N, MPI_INT, 0, 0, SELF, &requests[0]);
  MPI_Isend(block + LARGE / 2, N, MPI_INT, 0, 0, SELF, &requests[1]); // CALL
  MPI_Wait(&requests[0], IGNORE);
  if (faulty)
    free(block); // BUG
  MPI_Wait(&requests[1], IGNORE);
  if (!faulty)
    free(block);
}

static void restarts_a_strided_receive(void) {
  static int grid[N][2];
  MPI_Datatype column;
  MPI_Request request;
  MPI_Type_vector(N, 1, 2, MPI_INT, &column);
  MPI_Type_commit(&column);
  MPI_Recv_init(grid, 1, column, 0, 0, SELF, &request);
  MPI_Type_free(&column);
  for (int step = 0; step < 2; step++) {
    grid[0][0] = step;
    MPI_Startall(1, &request); // CALL
    grid[N - 1][1] = step;
    if (faulty && step == 1)
      grid[N - 1][0] = step; // BUG
    send_zeros(N, 0);
    MPI_Wait(&request, IGNORE);
  }
  MPI_Request_free(&request);
}

static void unpacks_early(void) {
  static char packed[N * sizeof(int)];
  static int values[N];
  MPI_Request request;
  int position = 0;
  MPI_Irecv(packed, sizeof packed, MPI_PACKED, 0, 0, SELF, &request); // CALL
  send_zeros(N, 0);
  if (faulty)
    MPI_Unpack(packed, sizeof packed, &position, values, N / 2, MPI_INT, SELF); // BUG
  MPI_Wait(&request, IGNORE);
  MPI_Unpack(packed, sizeof packed, &position, values, N / 2, MPI_INT, SELF);
}

// The second type gets the handle of the first, and must not get its bytes.
static void receives_at_absolute_addresses(void) {
  static int rows[4][N];
  for (int first = 0; first < 2; first++) {
    MPI_Aint addresses[2];
    MPI_Datatype both;
    MPI_Request request;
    MPI_Get_address(rows[first], &addresses[0]);
    MPI_Get_address(rows[first + 2], &addresses[1]);
    MPI_Type_create_hindexed_block(2, N, addresses, MPI_INT, &both);
    MPI_Type_commit(&both);
    MPI_Irecv(MPI_BOTTOM, 1, both, 0, 0, SELF, &request); // CALL
    rows[!first][0] = 1;
    if (faulty && first == 1)
      sink = rows[3][N - 1]; // BUG
    send_zeros(N, 0);
    MPI_Wait(&request, IGNORE);
    MPI_Type_free(&both);
  }
}

static void ends_without_a_wait(void) {
  static int buffer[N], inbox[N];
  MPI_Request request;
  MPI_Irecv(buffer, N, MPI_INT, MPI_PROC_NULL, 0, SELF, &request);
  buffer[0] = 1;
  MPI_Wait(&request, IGNORE);
  MPI_Isend(buffer, N, MPI_INT, 0, 0, SELF, &request);
  MPI_Request_free(&request);
  receive_elsewhere(N, 0);
  buffer[0] = 2;
  MPI_Irecv(inbox, N, MPI_INT, 0, 0, SELF, &request);
  send_zeros(N, 0);
  for (int done = 0; !done;)
    MPI_Request_get_status(request, &done, IGNORE);
  sink = inbox[0];
  MPI_Wait(&request, IGNORE);
}

static void reduces_in_the_background(void) {
  static int totals[N];
  MPI_Request request;
  MPI_Iallreduce(MPI_IN_PLACE, totals, N, MPI_INT, MPI_SUM, SELF, &request); // CALL
  if (faulty)
    sink = totals[0]; // BUG
  MPI_Wait(&request, IGNORE);
  sink = totals[N - 1];
}

static void uses_a_window(void) {
  static int source[N], fetched[N], early[N];
  int *exposed;
  MPI_Win window;
  MPI_Request requests[2];
  MPI_Win_allocate(4L * N * sizeof(int), sizeof(int), MPI_INFO_NULL, SELF, &exposed, &window);
  MPI_Win_lock_all(0, window);
  MPI_Put(source, N, MPI_INT, 0, 0, N, MPI_INT, window); // CALL
  MPI_Rget(fetched, N, MPI_INT, 0, N, N, MPI_INT, window, &requests[0]);
  MPI_Rget(early, N, MPI_INT, 0, N, N, MPI_INT, window, &requests[1]);
  MPI_Wait(&requests[1], IGNORE);
  sink = early[0] + source[0];
  if (faulty)
    source[0] = 1; // BUG
  MPI_Win_flush_local(0, window);
  source[N - 1] = fetched[0];
  MPI_Wait(&requests[0], IGNORE);
  MPI_Fetch_and_op(source, fetched, MPI_INT, 0, 2L * N, MPI_NO_OP, window);
  source[1] = source[0] = 2;
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

static void uses_a_file(void) {
  static int written[N], read[N];
  MPI_File file;
  MPI_Request request;
  MPI_File_open(SELF, "data", MPI_MODE_CREATE | MPI_MODE_RDWR, MPI_INFO_NULL, &file);
  MPI_File_write_at_all_begin(file, 0, written, N, MPI_INT); // CALL
  if (faulty)
    written[0] = 1; // BUG
  MPI_File_write_at_all_end(file, written, IGNORE);
  written[N - 1] = 1;
  MPI_File_iread_at(file, 0, read, N, MPI_INT, &request); // CALL
  if (faulty)
    sink = read[0]; // BUG
  MPI_Wait(&request, IGNORE);
  sink = read[N - 1];
  MPI_File_close(&file);
}

// Only what arrives is written, however much the call has room for.
static void receives_less_than_it_could(void) {
  static int inbox[LARGE], outbox[LARGE];
#pragma omp parallel num_threads(THREADS)
  if (omp_get_thread_num() == 0) {
    MPI_Sendrecv(outbox, LARGE / 2, MPI_INT, 0, 0, // CALL
                 inbox, LARGE, MPI_INT, 0, 0, SELF, IGNORE);
  } else {
    inbox[LARGE / 2] = outbox[LARGE / 2] = 1;
    if (faulty)
      outbox[LARGE / 2 - 1] = 1; // BUG
  }
}

// A message orders its own two threads. MPI's locks, and messages with other tags, do not.
static void signals_another_thread(void) {
  static long before, after;
  static _Alignas(8) int turn;
#pragma omp parallel num_threads(THREADS)
  if (omp_get_thread_num() == 0) {
    MPI_Request requests[2];
    before = 1;
    MPI_Isend(NULL, 0, MPI_INT, 0, 1, SELF, &requests[0]);
    after = 1; // CALL
    MPI_Isend(NULL, 0, MPI_INT, 0, 2, SELF, &requests[1]);
    post(&turn);
    await(&turn, 2);
    MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  } else {
    await(&turn, 1);
    receive_elsewhere(0, 1);
    before++;
    if (faulty)
      after++; // BUG
    receive_elsewhere(0, 2);
    post(&turn);
  }
}

// MPI hands the same few requests to both threads, again and again.
static void exchanges_on_each_thread(void) {
  enum { ROUNDS = 500 };
  static int outbox[THREADS], inbox[THREADS];
#pragma omp parallel num_threads(THREADS)
  for (int round = 0, me = omp_get_thread_num(); round < ROUNDS; round++) {
    MPI_Request requests[2];
    outbox[me] = inbox[me] + 1;
    MPI_Irecv(&inbox[me], 1, MPI_INT, 0, me, SELF, &requests[0]);
    MPI_Isend(&outbox[me], 1, MPI_INT, 0, me, SELF, &requests[1]);
    for (int i = 0; i < 2; i++)
      for (int done = 0; !done;)
        MPI_Test(&requests[i], &done, IGNORE);
  }
}

static int query(void *state, MPI_Status *status) {
  (void)state;
  MPI_Status_set_cancelled(status, 0);
  return MPI_Status_set_elements(status, MPI_BYTE, 0);
}

static int release(void *state) {
  (void)state;
  return MPI_SUCCESS;
}

static int cancel(void *state, int is_complete) {
  (void)is_complete;
  return release(state);
}

static void completes_its_own_request(void) {
  static long result;
  MPI_Request request;
  MPI_Grequest_start(query, release, cancel, NULL, &request);
#pragma omp parallel num_threads(THREADS) firstprivate(request)
  if (omp_get_thread_num() == 0) {
    result = 1;
    MPI_Grequest_complete(request);
  } else {
    for (int done = 0; !done;)
      MPI_Test(&request, &done, IGNORE);
    result++;
  }
}

static void shares_objects(void) {
  MPI_Comm shared;
  MPI_Request request;
  MPI_Info hints;
  MPI_Info_create(&hints);
  MPI_Comm_dup(SELF, &shared);
  MPI_Irecv(NULL, 0, MPI_INT, 0, 0, SELF, &request);
#pragma omp parallel num_threads(THREADS) firstprivate(shared, request)
  {
    MPI_Info info;
    MPI_Comm own;
    int me = omp_get_thread_num(), value;
    wait_for_turn();
    MPI_Info_create(&info);
    MPI_Info_set(info, "key", "value");
    MPI_Info_free(&info);
    if (faulty || me == 0) {
      MPI_Comm_dup(shared, &own); // BUG
      MPI_Comm_free(&own);
      MPI_Test(&request, &value, IGNORE); // BUG
    }
    MPI_Comm_size(shared, &value);
    MPI_Info_set(hints, faulty || me == 0 ? "key" : "other", "value"); // BUG
    end_turn();
  }
  send_zeros(0, 0);
  MPI_Wait(&request, IGNORE);
}

static void add_in_parallel(void *from, void *into, int *count, MPI_Datatype *type) {
  (void)type;
#pragma omp parallel for num_threads(THREADS)
  for (int i = 0; i < *count; i++)
    ((int *)into)[i] += ((int *)from)[i];
}

static void has_an_operator_with_a_region(void) {
  static int from[N], into[N];
  MPI_Op add;
  MPI_Op_create(add_in_parallel, 1, &add);
  for (int i = 0; i < N; i++)
    from[i] = into[i] = i;
  MPI_Reduce_local(from, into, N, MPI_INT, add);
  for (int i = 0; i < N; i++)
    from[i] = into[i];
  MPI_Op_free(&add);
}

// The requests are copied, and the routine is reached through a table.
static void keeps_requests_in_a_list(void) {
  static int (*volatile waits[])(MPI_Request *, MPI_Status *) = {MPI_Wait};
  static int outbox[3][N];
  MPI_Request list[3], request;
  for (int i = 0; i < 3; i++) {
    MPI_Isend(outbox[i], N, MPI_INT, 0, 0, SELF, &request);
    list[i] = request;
    receive_elsewhere(N, 0);
  }
  for (int i = 2; i >= 0; i--) {
    waits[0](&list[i], IGNORE);
    outbox[i][0] = 1;
  }
}

int main(int argc, char **argv) {
  int provided;
  faulty = argc > 1;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &provided);
  before_any_region();
  waits_for_the_other_request();
  waits_for_any();
  receives_twice_into_one_buffer();
  frees_a_large_block();
  restarts_a_strided_receive();
  unpacks_early();
  receives_at_absolute_addresses();
  ends_without_a_wait();
  reduces_in_the_background();
  uses_a_window();
  uses_a_file();
  receives_less_than_it_could();
  signals_another_thread();
  exchanges_on_each_thread();
  shares_objects();
  has_an_operator_with_a_region();
  keeps_requests_in_a_list();
  completes_its_own_request();
  return MPI_Finalize();
}
