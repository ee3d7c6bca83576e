// Each twin takes the locks in the same opposite orders, but cannot deadlock.
// RUN: %cc %s -o %t
// RUN: %checked %t
// RUN: %scenarios %t gate barrier test flag guarded_flag event tasks dependent_tasks ring new_lock critical | FileCheck %s
// RUN: %checked ARCHER_OPTIONS=lock_order=0 %t gate
#include "Inputs/scenario.h"

static omp_lock_t locks[4];

APART static void take(int first, int second) {
  omp_set_lock(&locks[first]);
  omp_set_lock(&locks[second]);
  omp_unset_lock(&locks[second]);
  omp_unset_lock(&locks[first]);
}

// CHECK-LABEL: begin gate
// CHECK: Thread 1 takes lock B while it holds lock A
// CHECK-NEXT: lock-order.c:[[#@LINE-7]]
// CHECK: Thread 1 took lock A
// CHECK-NEXT: lock-order.c:[[#@LINE-10]]
// CHECK: Thread 0 takes lock A while it holds lock B
// CHECK: end gate 66
static void gate(bool fault) {
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    wait_for_turn();
    omp_set_lock(&locks[2 + fault * me]);
    take(me, 1 - me);
    omp_unset_lock(&locks[2 + fault * me]);
    end_turn();
  }
}

// CHECK: end barrier 66
static void barrier(bool fault) {
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    if (me == 0 || fault) {
      wait_for_turn();
      take(me, 1 - me);
      end_turn();
    }
#pragma omp barrier
    if (me == 1) {
      take(1, 0);
      end_turn();
    }
  }
}

// CHECK: end test 66
static void test(bool fault) {
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    wait_for_turn();
    omp_set_lock(&locks[me]);
    if (me == 0 || fault)
      omp_set_lock(&locks[1 - me]);
    else if (!omp_test_lock(&locks[0]))
      __builtin_trap();
    omp_unset_lock(&locks[1 - me]);
    omp_unset_lock(&locks[me]);
    end_turn();
  }
}

// CHECK: end flag 66
static void flag(bool fault) {
  int done = 0;
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    wait_for_turn();
    for (int seen = fault || me == 0; !seen;) {
#pragma omp atomic read seq_cst
      seen = done;
    }
    take(me, 1 - me);
#pragma omp atomic write seq_cst
    done = 1;
    end_turn();
  }
}

// Only a program that the command has built shows its C11 atomics to the library.
#ifdef WITH_BRIDGE
static void c11_flag(bool fault) {
  int done = 0;
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    wait_for_turn();
    while (!fault && __atomic_load_n(&done, __ATOMIC_ACQUIRE) < me)
      sched_yield();
    take(me, 1 - me);
    __atomic_store_n(&done, 1, __ATOMIC_RELEASE);
    end_turn();
  }
}
#endif

// CHECK: end guarded_flag 66
static void guarded_flag(bool fault) {
  int done = 0;
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    wait_for_turn();
    for (int seen = fault || me == 0; !seen;) {
#pragma omp critical
      seen = done;
    }
    take(me, 1 - me);
#pragma omp critical
    done = 1;
    end_turn();
  }
}

// CHECK: end event 66
static void event(bool fault) {
  omp_event_handle_t shared = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    omp_event_handle_t done = 0;
#pragma omp task detach(done)
    work();
    __atomic_store_n(&shared, done, __ATOMIC_RELEASE);
    end_turn();
    wait_for_turn();
    if (!fault) {
#pragma omp taskwait
    }
    take(0, 1);
    if (fault)
      omp_fulfill_event(done);
  } else {
    wait_for_turn();
    omp_event_handle_t done = __atomic_load_n(&shared, __ATOMIC_ACQUIRE);
    take(1, 0);
    end_turn();
    if (!fault)
      omp_fulfill_event(done);
  }
}

// One thread runs both tasks.
// CHECK: end tasks 66
static void tasks(bool fault) {
  int done = 0;
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
#pragma omp task
    take(0, 1);
    if (!fault) {
#pragma omp taskwait
    }
#pragma omp task
    take(1, 0);
#pragma omp taskwait
    post(&done);
  } else {
    await(&done, 1);
  }
}

// CHECK: end dependent_tasks 66
static void dependent_tasks(bool fault) {
  int done = 0;
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    await(&done, me);
    for (int first = 0; first < 2; first++) {
      if (me == fault * first) {
#pragma omp task depend(inout : locks)
        take(first, 1 - first);
      }
    }
#pragma omp taskwait
    post(&done);
  }
}

// In the twin, one thread makes two of the three steps.
// CHECK-LABEL: begin ring
// CHECK: 3 locks or criticals are taken in a circular order
// CHECK: end ring 66
static void ring(bool fault) {
  int turn = 0;
#pragma omp parallel num_threads(3)
  for (int step = 0; step < 3; step++) {
    if (omp_get_thread_num() == (fault ? step : step % 2)) {
      await(&turn, step);
      take(step, (step + 1) % 3);
      post(&turn);
    }
  }
}

// CHECK: end new_lock 66
static void new_lock(bool fault) {
#pragma omp parallel num_threads(2)
  {
    int me = omp_get_thread_num();
    wait_for_turn();
    take(me, 1 - me);
    if (!fault) {
      omp_destroy_lock(&locks[1]);
      omp_init_lock(&locks[1]);
    }
    end_turn();
  }
}

APART static void enter_critical(void) {
#pragma omp critical(inner)
  work();
}

// CHECK-LABEL: begin critical
// CHECK: takes lock B while it holds critical A
// CHECK: end critical 66
static void critical(bool fault) {
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    if (fault && omp_get_thread_num() == 1) {
#pragma omp critical(inner)
      take(0, 1);
    } else {
      omp_set_lock(&locks[0]);
      enter_critical();
      omp_unset_lock(&locks[0]);
    }
    end_turn();
  }
}

int main(int argc, char **argv) {
  for (int i = 0; i < 4; i++)
    omp_init_lock(&locks[i]);
  SCENARIO(gate);
  SCENARIO(barrier);
  SCENARIO(test);
  SCENARIO(flag);
#ifdef WITH_BRIDGE
  SCENARIO(c11_flag);
#endif
  SCENARIO(guarded_flag);
  SCENARIO(event);
  SCENARIO(tasks);
  SCENARIO(dependent_tasks);
  SCENARIO(ring);
  SCENARIO(new_lock);
  SCENARIO(critical);
}
