// With tasking=1, unordered tasks on one thread reuse the storage of each other's taskloop patterns.
// RUN: %cxx %s -o %t && %checked ARCHER_OPTIONS=tasking=1,report_data_leak=1 %t
#include "schedule.h"
#include <omp.h>
#include <string>

constexpr int TASKS = 8, ITERATIONS = 50;
size_t lengths[TASKS][ITERATIONS];
int done;

int main() {
#pragma omp parallel num_threads(2)
  if (omp_get_thread_num() == 0) {
    for (int task = 0; task < TASKS; task++) {
#pragma omp task
      {
        std::string text(40, 'x');
#pragma omp taskloop grainsize(1) firstprivate(text)
        for (int i = 0; i < ITERATIONS; i++)
          lengths[task][i] = text.size();
      }
    }
#pragma omp taskwait
    post(&done);
  } else {
    await(&done, 1);
  }
  return lengths[TASKS - 1][0] != 40;
}
