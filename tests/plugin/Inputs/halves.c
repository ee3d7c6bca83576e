// Two threads fill halves of an array, which overlap if there is an argument.
#include "schedule.h"

void fill(long *to, int count);
long data[201];

int main(int argc, char **argv) {
  (void)argv;
  fill(data, 200);
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    fill(data + 100L * omp_get_thread_num(), 99 + argc);
    end_turn();
  }
  if (argc > 2) {
#pragma omp parallel num_threads(2)
    fill(data, 0);
  }
  return 0;
}
