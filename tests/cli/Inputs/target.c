int main(void) {
  int squares[64];
#ifdef OFFLOADS
#pragma omp target map(from : squares)
#endif
#pragma omp parallel for num_threads(2)
  for (int i = 0; i < 64; i++)
    squares[i] = i * i;
  return squares[3] != 9;
}
