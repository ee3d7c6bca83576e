#include "status.h"

#include "tsan/tsan.h"

struct status status;
void (*status_on_change)(void);

const struct stop_row stop_rows[] = {
    [STOP_NO_TSAN] = {"no-tsan", false, "the program was not built with -fsanitize=thread"},
    [STOP_NO_ANNOTATIONS] = {"no-annotations", true,
                             "the sanitizer runtime exports no annotations; link without "
                             "-static-libtsan"},
    [STOP_DISABLED] = {"disabled", false, "ARCHER_OPTIONS has enable=0"},
    [STOP_MISSING_CALLBACK] = {"missing-callback", true,
                               "the OpenMP runtime does not raise an event that checking needs; "
                               "use LLVM's libomp, built with OMPT"},
    [STOP_HARD_PAUSE] = {"hard-pause", true,
                         "the OpenMP runtime raises no events after a hard pause; use "
                         "omp_pause_soft"},
    [STOP_OUT_OF_MEMORY] = {"out-of-memory", true, "out of memory"},
    [STOP_FORKED] = {"forked", true,
                     "the sanitizer checks nothing in a child that is forked while other threads "
                     "exist; fork before the first parallel region"},
    [STOP_ENDED] = {"ended", false, "the program ended checking through omp_control_tool"},
};

void status_stop(enum stop_cause cause) {
  // Without edges, what TSan reports next would be false. With enable=0 the user wants just that:
  // TSan alone.
  if (status.stopped == STOP_NONE && cause != STOP_DISABLED)
    tsan_mute();
  enum stop_cause none = STOP_NONE;
  if (!atomic_compare_exchange_strong(&status.stopped, &none, cause))
    return;
  if (stop_rows[cause].is_told)
    log_line("checking has stopped, and the rest of this run is not checked: %s",
             stop_rows[cause].text);
  if (status_on_change)
    status_on_change();
}

void status_limit(enum limit_id limit) {
  if (status.limits[limit] || atomic_exchange(&status.limits[limit], true))
    return;
  if (!limit_row(limit)->is_quiet)
    log_line("%s", limit_row(limit)->text);
  if (status_on_change)
    status_on_change();
}
