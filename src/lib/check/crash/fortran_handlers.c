// gfortran's runtime catches the fatal signals to print a backtrace, which never reaches the log.
// Where TSan would report such a signal, with its stack, it is left to TSan.
#include "check/kernel.h"
#include "elf/elf.h"
#include "tsan/tsan.h"

static struct dl_phdr_info fortran_runtime;

// TSan wraps each handler of the program's, and its sigaction hides that. Its own it does not wrap.
static bool is_reported_by_tsan(int number) {
  struct sigaction shown, actual;
  if (sigaction(number, NULL, &shown) != 0 || libc.sigaction(number, NULL, &actual) != 0)
    return false;
  bool is_caught = actual.sa_handler != SIG_DFL && actual.sa_handler != SIG_IGN;
  return is_caught && actual.sa_handler == shown.sa_handler;
}

// `call abort` asks for the default action first, and `call signal` passes the user's own handler.
static sighandler_t set_handler(int number, sighandler_t handler) {
  bool is_fatal = handler == SIG_DFL || module_holds(&fortran_runtime, (void *)(uintptr_t)handler);
  return is_fatal && is_reported_by_tsan(number) ? SIG_DFL : signal(number, handler);
}

static void *replacement(MAYBE_UNUSED(const char *name, void *unused)) {
  return strcmp(name, "signal") == 0 ? (void *)(uintptr_t)set_handler : NULL;
}

// If it is linked into the executable, its handlers cannot be told from the program's.
static void rebind(const struct dl_phdr_info *module, void *function) {
  if (module_holds(module, function) && !module_holds(module, (void *)getauxval(AT_PHDR))) {
    fortran_runtime = *module;
    imports_rebind(module, false, replacement, NULL);
  }
}

// The main program sets those handlers before it starts OpenMP.
__attribute__((constructor)) static void start(void) {
  void *function = dlsym(RTLD_DEFAULT, "_gfortran_set_options");
  dlerror(); // A failed look-up is not the program's error.
  if (function && tsan_presence() == TSAN_USABLE)
    modules_visit(0, rebind, function);
}
