// C++: members, containers, lambdas, and names too long for a line.
#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <vector>

template <typename Value, typename Table> class Mesh {
public:
  Value &force(int node) { return forces[node]; }

  void scatter(const Table &, const Table &) {
    // CHECK: data race on `force(i % 4)`
    // CHECK: from Mesh<...>::scatter(
    // CHECK: cure: make the update at line [[@LINE+3]] `atomic`
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      force(i % 4) += 1;
  }

  void count() {
    // CHECK: data race on `visits`
    // CHECK: `visits` is a member, and the threads share `this`
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      visits++;
  }

private:
  std::vector<Value> forces = std::vector<Value>(4);
  long visits = 0;
};

int main() {
  using Table = std::map<std::vector<int>, std::vector<double>>;
  Mesh<double, Table> mesh;
  mesh.scatter({}, {});
  mesh.count();

  std::vector<long> found;
  found.reserve(256);
  // CHECK: data race on `found`
  // CHECK: cure: fill one container for each thread
  // CHECK-NEXT: because `push_back` at line [[@LINE+3]] grows `found`
#pragma omp parallel for
  for (long i = 0; i < 64; i++)
    found.push_back(i);

  std::vector<bool> marks(64);
  // CHECK: data race on `marks[i]`
  // CHECK: cure: make `marks` a `vector<char>`
#pragma omp parallel for
  for (int i = 0; i < 64; i++)
    marks[i] = true;

  std::vector<double> work(4), out(64);
  // CHECK: data race on `work[k]`
  // CHECK: allocated at objects.cpp:[[@LINE-2]]
  // CHECK: cure: give each thread its own buffer in place of `work`
#pragma omp parallel for
  for (int i = 0; i < 64; i++) {
    for (int k = 0; k < 4; k++)
      work[k] = i * k;
    out[i] = work[3];
  }

  auto largest = [&](double least) {
    double most = least;
    // CHECK: data race on `most`
    // CHECK: cure: add `reduction(max: most)`
#pragma omp parallel for
    for (int i = 0; i < 64; i++)
      most = std::max(most, 1.0 * i);
    return most;
  };
  std::printf("%g\n", largest(-1));
}
