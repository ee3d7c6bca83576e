// -fopenmp puts Fortran's local arrays on the stack, which often overflows before the first construct.
// gfortran's own handler then dies without a word. So start the runtime, and with it the library that
// explains such a crash, as soon as that handler is set.
#include <stddef.h>

// Weak, as C and C++ programs are linked with this too.
__attribute__((weak)) void __real__gfortran_set_options(int count, int *options);
__attribute__((weak)) int __kmpc_global_thread_num(void *location);

__attribute__((weak, visibility("default"))) void __wrap__gfortran_set_options(int count,
                                                                               int *options) {
  if (__real__gfortran_set_options)
    __real__gfortran_set_options(count, options);
  if (__kmpc_global_thread_num)
    __kmpc_global_thread_num(NULL);
}
