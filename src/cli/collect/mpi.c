// The reports that come from the accesses which the library makes on MPI's behalf.
#include "collect/collect.h"

// The library puts the routine on top of the stack, and twice for a pending operation.
static bool take_routine(struct site *site) {
  struct frame *top = site->stack.items;
  if (!site->stack.count || !string_after(path_name(top->module), "libmpi") ||
      !string_starts_any(top->function, STRING_ARRAY("MPI", "PMPI")))
    return false;
  site->via = string_keep(strchr(top->function, 'M'));
  memmove(top, top + 1, --site->stack.count * sizeof *top);
  return true;
}

static void describe_pending(struct finding *report, struct access *pending) {
  const char *routine = pending->site.via;
  const char *end =
      string_ends(routine, "_begin") ? "_end routine" : "MPI_Wait or successful MPI_Test";
  if (string_starts_any(routine,
                        STRING_ARRAY("MPI_Put", "MPI_Get", "MPI_Acc", "MPI_Fetch", "MPI_Comp")))
    end = "fence, flush or unlock";
  pending->thread = "while the operation is pending";
  report->title = "conflict with a pending MPI operation";
  report->detail = string_format("%s may %s its buffer at any time until the %s that completes it.",
                                 routine, pending->action, end);
  report->help = string_format(
      "Use or free the buffer only after that %s, or give the call a buffer of its own. "
      "Another thread than MPI's caller also needs a barrier between the two.",
      end);
}

void mpi_describe_report(struct finding *report) {
  const char *array = string_after(report->variable.name, LIBC_STATE_PREFIX "MPI_");
  LIST_EACH (access, report->accesses) {
    if (access->site.via || !take_routine(&access->site))
      continue;
    if (array)
      *access = (struct access){"call", .thread = access->thread, .site = access->site};
    else if (take_routine(&access->site))
      describe_pending(report, access);
    else if (!report->help)
      report->detail =
          string_format("%s may %s this memory at any time during the call. Another thread "
                        "needs its own, or a barrier between its use and the call.",
                        access->site.via, access->action);
  }
  if (array) {
    const struct kind_row *kind =
        kind_row(string_is(array, "handles") ? KIND_MPI_HANDLE : KIND_MPI_COLLECTIVES);
    *report =
        (struct finding){kind->id, kind->title, .help = kind->help, .accesses = report->accesses};
  }
}
