// Each mode makes an access that TSan's own pass skips. The other thread writes one element: the
// access touches it if the second argument is 1, and just misses it otherwise.
// REQUIRES: avx2
// RUN: for level in 0 2; do %wrapper -O$level -mavx2 %s -o %t || exit 1; for mode in wide stream load store gather bytes copy; do \
// RUN:   %checked %t $mode 0 && %exits 66 %check %t $mode 1 2>%t.report && grep -q ' access .*widths.c' %t.report || exit 1; done; done
#include "schedule.h"
#include <string.h>

#ifdef __AVX2__
#include <immintrin.h>

_Alignas(32) double cells[16];
volatile double sink;
volatile long long live = -1;

struct triple {
  double parts[3];
};

__attribute__((noinline)) void take(struct triple value) {
  sink = value.parts[0];
}

// Each touches cells[3]. Returns the index of a neighbour that it leaves alone.
__attribute__((noinline)) static int access(const char *mode) {
  __m256i mask = _mm256_set_epi64x(live, live + 1, live, live + 1);
  if (!strcmp(mode, "wide"))
    return _mm256_store_pd(cells, _mm256_set1_pd(sink)), 4;
  if (!strcmp(mode, "stream"))
    return _mm256_stream_pd(cells, _mm256_set1_pd(sink)), 4;
  if (!strcmp(mode, "copy"))
    return take(*(struct triple *)&cells[1]), 4;
  __m256d read = {0};
  if (!strcmp(mode, "load"))
    read = _mm256_maskload_pd(cells, _mm256_set_epi64x(-1, 0, -1, 0));
  else if (!strcmp(mode, "store"))
    _mm256_maskstore_pd(cells, mask, read);
  else if (!strcmp(mode, "gather"))
    read = _mm256_mask_i32gather_pd(read, cells, _mm_set_epi32(3, 2, 9, 4), (__m256d)mask, 8);
  else
    _mm_maskmoveu_si128(_mm_setzero_si128(), _mm256_castsi256_si128(mask), (char *)&cells[2]);
  sink = read[0] + read[1] + read[2] + read[3];
  return 2;
}

int main(int argc, char **argv) {
  int untouched = access(argv[1]);
#pragma omp parallel num_threads(2)
  {
    wait_for_turn();
    if (omp_get_thread_num() == 0)
      access(argv[1]);
    else
      cells[*argv[argc - 1] == '1' ? 3 : untouched] = 1;
    end_turn();
  }
  return 0;
}
#endif
