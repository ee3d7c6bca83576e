// RUN: %cxx %s -o %t
// RUN: ulimit -s 8192
// RUN: export OMP_STACKSIZE=4M
// RUN: %checked %t
// RUN: %scenarios %t worker_array primary_array recursion null_pointer throw_in_region throw_in_task > %t.on
// RUN: FileCheck %s < %t.on

// The cure works, and each exit status is what it is without the checks.
// RUN: %checked OMP_STACKSIZE=32M %t worker_array
// RUN: env ARCHER_OPTIONS=checks=0 %scenarios %t primary_array recursion null_pointer throw_in_region throw_in_task | grep '^end' > %t.off
// RUN: grep '^end' %t.on | grep -v worker_array | diff - %t.off
#include "Inputs/scenario.h"

#include <stdexcept>
#include <vector>

APART static void use_stack(long bytes) {
  volatile char *block = static_cast<char *>(__builtin_alloca(bytes));
  for (long at = bytes - 1; at >= 0; at -= 4096)
    block[at] = 1;
}

// CHECK-LABEL: begin worker_array
// CHECK: A worker thread overflowed its stack of 4{{(\.0.)?}} MiB. One frame takes 20 MiB
// CHECK: Thread 1 has a frame of 20 MiB
// CHECK-NEXT: use_stack
// CHECK: Set OMP_STACKSIZE=32M
// CHECK: end worker_array 139
static void worker_array(bool fault) {
#pragma omp parallel num_threads(2)
  use_stack(fault && omp_get_thread_num() ? 20 << 20 : 1 << 20);
}

// CHECK-LABEL: begin primary_array
// CHECK: The primary thread overflowed its stack of {{7.99|8}} MiB. One frame takes 20 MiB
// CHECK: ulimit -s 32768
static void primary_array(bool fault) {
  use_stack(fault ? 20 << 20 : 1 << 20);
}

APART static int descend(int levels) {
  volatile char block[1000];
  block[levels % 1000] = 1;
  return levels ? descend(levels - 1) + block[levels % 1000] : 0;
}

// CHECK-LABEL: begin recursion
// CHECK: It was {{[0-9]+}} calls deep
// CHECK: descend
// CHECK: end recursion 139
static void recursion(bool fault) {
#pragma omp parallel num_threads(2)
  descend(fault && omp_get_thread_num() ? 10000 : 10);
}

// CHECK-LABEL: begin null_pointer
// CHECK-NOT: Archer
// CHECK: ThreadSanitizer: SEGV
// CHECK: end null_pointer
static void null_pointer(bool fault) {
  int word = 0;
  volatile int *volatile pointer = fault ? nullptr : &word;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 1)
    *pointer = 1; // NOLINT(clang-analyzer-core.NullDereference)
}

APART static void fail(bool escapes) {
  try {
    throw std::range_error("caught");
  } catch (const std::range_error &) {
    if (escapes)
      throw std::domain_error("not caught");
  }
}

// CHECK-LABEL: begin throw_in_region
// CHECK: An exception of type std::domain_error was thrown in a parallel region
// CHECK: Thread 1 throws the exception
// CHECK-NEXT: crashes.cpp:[[#@LINE-7]]
// CHECK: is inside this parallel region
// CHECK-NEXT: crashes.cpp:[[#@LINE+4]]
// CHECK: what(): not caught
// CHECK: end throw_in_region 134
static void throw_in_region(bool fault) {
#pragma omp parallel num_threads(2)
  fail(fault && omp_get_thread_num() == 1);
}

// The throw is inside the C++ library.
// CHECK-LABEL: begin throw_in_task
// CHECK: std::out_of_range was thrown in a task
// CHECK: crashes.cpp:[[#@LINE+7]]
// CHECK: is inside this task
// CHECK: end throw_in_task 134
static void throw_in_task(bool fault) {
#pragma omp parallel num_threads(2)
#pragma omp single
#pragma omp task
  std::vector<int>(1).at(fault) = 1;
}

int main(int argc, char **argv) {
#pragma omp parallel num_threads(2) // starts the library
  work();
  SCENARIO(worker_array);
  SCENARIO(primary_array);
  SCENARIO(recursion);
  SCENARIO(null_pointer);
  SCENARIO(throw_in_region);
  SCENARIO(throw_in_task);
}
