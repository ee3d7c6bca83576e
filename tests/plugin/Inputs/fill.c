void fill(long *to, int count) {
  for (int i = 0; i < count; i++)
    to[i] = i;
}
