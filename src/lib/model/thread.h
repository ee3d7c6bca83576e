/* Native threads. */
#pragma once

#include "model/records.h"

/* The calling thread's record, if it has one. The initial-exec model never allocates. */
extern _Thread_local struct thread *__archer_this_thread __attribute__((tls_model("initial-exec")));

struct thread *thread_adopt(void);

/* Returns NULL when the thread cannot be followed. */
static inline struct thread *thread_current(void) {
  return __archer_this_thread ? __archer_this_thread : thread_adopt();
}

bool threads_start(void);

/* All records, through `older`. */
struct thread *threads_newest(void);

/* The number of records that the model has not given back, or -1 while a task is running. */
long threads_leaked_records(void);

/* The size of the calling thread's stack, or 0, and its lowest address. */
size_t thread_stack(char **low);

/* Leaves the calling thread in a state in which TSan lets it end. */
void thread_prepare_exit(void);
