// Correct code that copies, or might seem to read, what is unset. -DCONTROL adds one real read.
#include <algorithm>
#include <array>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <omp.h>
#include <vector>

constexpr int N = 64;
// The 32 bits with which unset memory is filled.
constexpr int Pattern = -154173;
static double out[N];

struct Pair {
  double used, spare;
};
struct Small {
  int used, spare;
};
struct Bits {
  unsigned low : 3, high : 5;
};
// NOLINTBEGIN(clang-analyzer-*): copying an unset member is what is tested.
struct Counted {
  double used, spare;
  Counted() : used(0) {}
  Counted(const Counted &other) : used(other.used), spare(other.spare) {}
};
// NOLINTEND(clang-analyzer-*)

static double first(Pair pair) {
  return pair.used;
}
static int first(Small small) {
  return small.used;
}
static void set(int *to, int value) {
  *to = value;
}

static void copies() {
  Pair pair;
  Small small;
  Bits bits;
  Counted counted;
  double late, never, last;
  int index;
#pragma omp parallel for private(pair, small, bits, counted, late, never, index) lastprivate(last)
  for (int i = 0; i < N; i++) {
    pair.used = small.used = i;
    bits.low = 1;
    Pair same = pair;
    Counted another = counted;
    another.used++;
    (void)never;
    out[i] = first(pair) + first(small) + bits.low + same.used + another.used;
    if (i == 0)
      last = 1;
#pragma omp task if (0)
    for (index = 0; index < 2; index++)
      late = index;
#pragma omp parallel firstprivate(late) num_threads(1)
    late = 1;
#ifdef CONTROL
    out[i] += pair.spare;
#endif
  }
}

static void values_like_the_pattern() {
  int stored, given, scanned, table[4], copied[3];
  unsigned char bytes[8];
  bool is_set = false;
#pragma omp parallel for private(stored, given, scanned, table, copied, bytes) firstprivate(is_set)
  for (int i = 0; i < N; i++) {
    if (!is_set) {
      const int source[3] = {1, Pattern, 1};
      stored = Pattern;
      set(&given, Pattern);
      sscanf("-154173", "%d", &scanned); // NOLINT(cert-err34-c)
      std::fill(table, table + 4, 0);
      memcpy(copied, source, sizeof source);
      memset(bytes, Pattern & 0xff, sizeof bytes);
    }
    is_set = true;
    table[i % 4] = Pattern;
    out[i] = stored + given + scanned + table[i % 4] + copied[i % 3] + bytes[i % 8];
  }
}

static void initialized_otherwise() {
  std::vector<double> values;
  std::array<double, 3> corner;
  std::complex<double> number;
  double sums[4] = {}, kept = 5, total;
#pragma omp parallel private(values, corner, number) reduction(+ : sums)
  {
    auto prepare = [&] { corner = {1, 2, 3}; };
    prepare();
    values.assign(3, 1);
    sums[1] += values[2] + corner[1] + number.real();
#pragma omp single
    total = 0;
#pragma omp for reduction(+ : total)
    for (int i = 0; i < N; i++)
      total += i;
#pragma omp task untied firstprivate(kept) private(total)
    {
      total = kept;
#pragma omp taskyield
      if (total != 5)
        abort();
    }
  }
}

// A pointer into a table may leave it, as long as nothing is touched there.
static void tables() {
  int threads = omp_get_max_threads();
  auto *block = static_cast<double *>(calloc(threads, sizeof(double)));
  double *from_one = block - 1, few[2] = {};
  std::vector<std::vector<int>> buckets(threads);
#pragma omp parallel
  {
    int me = omp_get_thread_num();
    double *mine = few + me;
    from_one[me + 1] = 1;
    buckets[me].push_back(me);
    if (me < 2)
      *mine = 1;
  }
  free(block);
}

static int own_number, step;
#pragma omp threadprivate(own_number, step)
static thread_local bool is_main;

static void threadprivates_and_generators() {
  own_number = -1;
  step = 3;
  is_main = true;
#pragma omp parallel copyin(step)
  own_number = omp_get_thread_num();
#pragma omp parallel
  {
    out[own_number] = step + is_main;
#pragma omp barrier
#pragma omp single
    out[0] = rand();
#pragma omp for ordered schedule(static, 1)
    for (int i = 0; i < N; i++) {
#pragma omp ordered
      out[i] = rand();
    }
  }
}

int main() {
  copies();
  values_like_the_pattern();
  initialized_otherwise();
  tables();
  threadprivates_and_generators();
}
