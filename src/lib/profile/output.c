#include "profile/timer.h"

#include "record.h"
#include "tsan/tsan.h"

static const char *const kind_names[] = {
    [TIMER_PARALLEL] = "parallel", [TIMER_TEAMS] = "teams",
    [TIMER_TASK] = "task",         [TIMER_LOOP] = "loop",
    [TIMER_SECTIONS] = "sections", [TIMER_SINGLE] = "single",
    [TIMER_BARRIER] = "barrier",   [TIMER_IMPLICIT_BARRIER] = "implicit_barrier",
    [TIMER_TASKWAIT] = "taskwait", [TIMER_TASKGROUP] = "taskgroup",
    [TIMER_LOCK] = "lock",         [TIMER_CRITICAL] = "critical",
    [TIMER_ORDERED] = "ordered",
};

void profile_write(FILE *file, const struct timer *timer) {
  for (; timer; timer = timer->next_sibling) {
    fprintf(file, "timer %" PRIu64 " %" PRIu64 " %s", timer->number,
            timer->parent ? timer->parent->number : 0, kind_names[timer->what.kind]);
    record_place(file, timer->module, timer->what.site);
    fprintf(file, " %u %" PRIu64 " %" PRIu64 " %" PRIu64 " %" PRIu64, timer->what.team_size,
            timer->count, timer->inclusive, timer->exclusive, timer->imbalance);
    fprintf(file, " %s %" PRIu64 " %" PRIu64 "\n", timer->schedule ? timer->schedule : "-",
            timer->iterations, timer->chunk);
    profile_write(file, timer->first_child);
  }
}

static void print_timer(const struct timer *timer, int depth) {
  char text[768] = "", size[16] = "", imbalance[48] = "";
  if (timer->what.site)
    tsan_describe(timer->what.site, text, sizeof text);
  char *tab = strchr(text, '\t');
  const char *function = tab ? text : "?", *place = tab ? tab + 1 : "?";
  if (tab) {
    *tab = '\0';
    char *outlined = strstr(text, ".omp_outlined");
    outlined = outlined ? outlined : strstr(text, "._omp_fn");
    if (outlined > text)
      *outlined = '\0';
  }
  if (timer->what.team_size)
    snprintf(size, sizeof size, ":%u", timer->what.team_size);
  if (timer->imbalance)
    snprintf(imbalance, sizeof imbalance, " (imbalance %.6f s)", (double)timer->imbalance / SECOND);
  log_plain("%10" PRIu64 " %12.6f %12.6f %s  %*s%s$omp$%s%s@%s%s", timer->count,
            (double)timer->inclusive / SECOND, (double)timer->exclusive / SECOND,
            timer->what.kind >= TIMER_BARRIER ? "wait" : "work", 2 * depth, "", function,
            kind_names[timer->what.kind], size, place, imbalance);
  for (const struct timer *child = timer->first_child; child; child = child->next_sibling)
    print_timer(child, depth + 1);
}

void profile_print(const struct timer *outermost) {
  int saved_errno = tsan_unseen_begin();
  log_line("profile. Seconds are summed over threads, so they exceed the wall clock.");
  log_plain("%10s %12s %12s", "count", "inclusive", "exclusive");
  for (const struct timer *timer = outermost; timer; timer = timer->next_sibling)
    print_timer(timer, 0);
  tsan_unseen_end(saved_errno);
}
