/* libstdc++'s ctype<char> fills its tables for widen and narrow with no lock, as streams and
   std::regex use them. Every thread stores the same values. */
#include "model/feature.h"

#include <dlfcn.h>

static void on_modules_changed(unsigned long long loaded) {
  enum { FACET_SIZE = 576 }; /* fixed by the ABI */
  static atomic_bool done;
  (void)loaded;
  void *library = done ? NULL : dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD);
  if (library && !atomic_exchange(&done, true)) {
    void *(*classic)(void) = (void *(*)(void))(uintptr_t)dlsym(library, "_ZNSt6locale7classicEv");
    void *(*use_facet)(void *) =
        (void *(*)(void *))(uintptr_t)dlsym(library, "_ZSt9use_facetISt5ctypeIcEERKT_RKSt6locale");
    if (classic && use_facet)
      tsan_allow_races(use_facet(classic()), FACET_SIZE, "the tables of std::ctype<char>");
  }
  dlerror(); /* a failed look-up is not the program's error */
}

FEATURE = {.on = {.modules_changed = on_modules_changed}};
