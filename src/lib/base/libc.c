#include "base/base.h"

#include <gnu/lib-names.h>

#define AS_LINKED(name) name,
struct libc libc = {LIBC_FUNCTIONS(AS_LINKED)};

static void *library;

void libc_start(void) {
  library = dlopen(LIBPTHREAD_SO, RTLD_LAZY | RTLD_NOLOAD); // separate before glibc 2.34
  library = library ? library : dlopen(LIBC_SO, RTLD_LAZY | RTLD_NOLOAD);
#define LOOK_UP(name) SET_FUNCTION(libc.name, imports_from_libc(#name));
  LIBC_FUNCTIONS(LOOK_UP)
}

void *imports_from_libc(const char *name) {
  return dlsym(library, name);
}
