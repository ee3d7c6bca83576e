// Memory that libomp's allocator reuses is clean, in a module loaded late and with read-only imports.
// RUN: %cc -shared -fPIC %S/../Inputs/allocating.c -o %t.lazy.so
// RUN: %cc -shared -fPIC -fno-plt -Wl,-z,relro,-z,now %S/../Inputs/allocating.c -o %t.now.so
// RUN: %cc %s -o %t && %checked %t %t.lazy.so && %checked %t %t.now.so
// RUN: %exits 66 %check WITHOUT=free %t %t.now.so 2>&1 | FileCheck %s
// CHECK: SUMMARY: {{.*}}data race {{.*}}allocating.c
#include <omp.h>

#include <dlfcn.h>

int main(int argc, char **argv) {
  omp_get_num_procs();
  void *module = argc > 1 ? dlopen(argv[1], RTLD_LAZY) : 0;
  int (*reuse_block)(void) = (int (*)(void))dlsym(module, "reuse_block");
  return !reuse_block();
}
