// Runs as the library is loaded. `archer run` preloads it, so that this precedes the program.
#include "tsan/private/native.h"

TSAN_IMPORT void __tsan_init(void);

// What libomp opens is not in the global scope.
static bool is_loaded_with_program(void) {
  return dlsym(dlopen(NULL, RTLD_LAZY), "archer_state_of_strtok");
}

static bool is_in_executable(const void *address) {
  Dl_info module, executable;
  return dladdr(address, &module) && dladdr((void *)getauxval(AT_PHDR), &executable) &&
         module.dli_fbase == executable.dli_fbase;
}

// The priority puts it before a program's own constructors, which may start OpenMP.
__attribute__((constructor(101))) static void start(void) {
  if (tsan_presence() != TSAN_USABLE)
    return;
  // A preloaded TSan may not have started yet. The bridge would count the call as one more unit.
  if (!is_in_executable(tsan_runtime_address()))
    __tsan_init();
  int saved_errno = tsan_unseen_begin();
  libc_start();
  runtimes_identify();
  fast_path_set(FAST_PATH_ALLOCATOR, allocator_start());
  fast_path_set(FAST_PATH_DEEP_CALLS, shadow_stack_start(is_loaded_with_program()));
  fast_path_set(FAST_PATH_SIGNALS, signals_start());
  dlerror(); // A failed look-up is not the program's error.
  tsan_unseen_end(saved_errno);
}
