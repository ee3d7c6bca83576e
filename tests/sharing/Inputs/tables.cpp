// Each table has SLOTS elements, and the last of four threads reads the fourth.
#include <array>
#include <cstdlib>
#include <omp.h>
#include <vector>

#ifndef SLOTS
#define SLOTS 4
#endif

static double global[SLOTS], seen[4];

struct Workspace {
  double *rows;
};

static double row_of(const Workspace &workspace, int thread) {
  const double *row = workspace.rows + 2L * thread;
  return row[1];
}

int main() {
  int slots = SLOTS + omp_get_num_threads() - 1;
  double fixed[SLOTS] = {}, sized[slots];
  auto *heap = static_cast<double *>(calloc(slots, sizeof(double)));
  std::vector<double> vector(slots);
  std::array<double, SLOTS> array = {};
  Workspace workspace = {new double[2L * slots]()};
  vector.reserve(8);
  for (int i = 0; i < slots; i++)
    sized[i] = 0;
#pragma omp parallel num_threads(4)
  {
    int me = 0;
    me = omp_get_thread_num();
    double sum = global[me];
    sum += fixed[me];
    sum += sized[me];
    sum += heap[me];
    sum += vector[me];
    sum += array[me];
    sum += row_of(workspace, me);
    seen[me] = sum;
  }
  free(heap);
  delete[] workspace.rows;
}
