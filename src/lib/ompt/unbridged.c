// gcc's code that no wrapper linked has no gcc-bridge.o, and libomp then gets some of its calls
// wrong. The program does not do what it would natively, so its run is not called clean.
#include "model/feature.h"

static void refuse(const char *name) {
  static atomic_bool told;
  if (!atomic_exchange(&told, true))
    log_line("libomp does not do what gcc's code asks of %s", name);
  status_limit(LIMIT_UNBRIDGED);
}

// These may be called before the library has started, so it is enough that they are imported.
static void *refuse_import(MAYBE_UNUSED(const char *name, void *unused)) {
  static const char *const names[] = {"GOMP_interop",
                                      "GOMP_scope_start",
                                      "GOMP_target_ext",
                                      "GOMP_target_update_ext",
                                      "GOMP_target_enter_exit_data",
                                      "GOMP_taskwait_depend_nowait",
                                      "omp_pause_resource_",
                                      "omp_pause_resource_all_",
                                      "omp_get_place_proc_ids_",
                                      "omp_get_place_num_procs_"};
  bool is_wrong = strncmp(name, "omp_", 4) == 0 && (strstr(name, "_8_") || strstr(name, "_async"));
  for (size_t i = 0; i < sizeof names / sizeof *names; i++)
    is_wrong = is_wrong || strcmp(name, names[i]) == 0;
  if (is_wrong)
    refuse(name);
  return NULL;
}

// The wrappers always link libomp.
static void examine(const struct dl_phdr_info *module, void *unused) {
  if (imports_mention(module, "libgomp") && !imports_mention(module, "libomp") &&
      imports_mention(module, TSAN_INSTRUMENTATION_SYMBOL))
    imports_rebind(module, false, refuse_import, unused);
}

ON(modules_changed, unsigned long long loaded) {
  modules_visit(loaded, examine, NULL);
}

// The rest are wrong only for some arguments, which the bridge never passes on. A loop has six or
// seven arguments.
#define COUNTS_UP(name)                                                                            \
  HOOK(HOOK_PROGRAM, bool, name, (bool up, long a, long b, long c, long d, long e, long f)) {      \
    if (!up)                                                                                       \
      refuse(#name);                                                                               \
    return real_##name(up, a, b, c, d, e, f);                                                      \
  }

COUNTS_UP(GOMP_loop_ull_dynamic_start)
COUNTS_UP(GOMP_loop_ull_guided_start)
COUNTS_UP(GOMP_loop_ull_nonmonotonic_dynamic_start)
COUNTS_UP(GOMP_loop_ull_nonmonotonic_guided_start)
COUNTS_UP(GOMP_loop_ull_ordered_dynamic_start)
COUNTS_UP(GOMP_loop_ull_ordered_static_start)
COUNTS_UP(GOMP_loop_ull_ordered_guided_start)
COUNTS_UP(GOMP_loop_ull_ordered_runtime_start)
COUNTS_UP(GOMP_loop_ull_runtime_start)
COUNTS_UP(GOMP_loop_ull_nonmonotonic_runtime_start)
COUNTS_UP(GOMP_loop_ull_maybe_nonmonotonic_runtime_start)
