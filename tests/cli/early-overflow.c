// A stack that overflows before OpenMP has started keeps its status, and gets a cure.
// RUN: %cc %s -o %t && ulimit -s 8192 && %exits 139 %archer run -- %t 2>&1 | FileCheck %s
// CHECK: crash: stack-overflow
// CHECK: cure: {{.*}}ulimit -s

int main(void) {
  volatile char large[16 << 20];
  for (long i = sizeof large - 1; i >= 0; i -= 1024)
    large[i] = 1;
  return 0;
}
