// The note by which the library finds a module's bridge.
#include "abi/atomics.h"
#include "abi/marks.h"
#include "bridge/linkage.h"

IF_LINKED struct link ABI_LINK;
IF_LINKED extern struct slot __archer_slots[];

IF_LINKED struct bridge __archer_bridge = {&ABI_LINK, __archer_slots, &__archer_sanitizer};

// clang-format off
__asm__(".pushsection .note.archer, \"a\", %note\n"
        ".balign 4\n"
        ".long 7, 8, " ABI_TEXT(ABI_NOTE) "\n"
        ".asciz \"Archer\"\n"
        ".balign 4\n"
        ".long __archer_bridge - ., " ABI_TEXT(ABI_VERSION) "\n"
        ".popsection");
// clang-format on

__attribute__((weak)) int omp_get_max_threads(void);

// A mark may come before any call of the OpenMP runtime, which loads the library.
static uint64_t start_runtime(struct mark_site *site, const char *address, uint64_t value,
                              const char *other) {
  if (site->kind != MARK_SIMD_LOOP)
    return 0;
  ABI_LINK.mark = NULL;
  if (omp_get_max_threads)
    omp_get_max_threads();
  mark_function *mark = ABI_LINK.mark;
  return mark ? mark(site, address, value, other) : 0;
}

__attribute__((constructor(101))) static void start(void) {
  if (!ABI_LINK.mark)
    ABI_LINK.mark = start_runtime;
}
