// A correct region that calls `helper`, and with -DEXTENDED or -DWIDE makes accesses that clang skips.
#include <omp.h>

void helper(void);

#if defined(EXTENDED)
long double cells[2];
#elif defined(WIDE)
double __attribute__((vector_size(32))) cells[2];
#else
double cells[2];
#endif

__attribute__((noinline)) static int square(int number) {
  return number * number;
}

int main(void) {
#pragma omp parallel num_threads(2)
  {
    cells[square(omp_get_thread_num())] += 1;
    helper();
  }
  return 0;
}
