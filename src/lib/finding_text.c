#include "finding_text.h"

#include "tsan/tsan.h"

void finding_list_threads(const struct finding_stack *entry, char *text, size_t size) {
  size_t length = 0;
  snprintf(text, size, "-");
  for (int first = 0; first < FINDING_THREADS && length + 16 < size; first++) {
    if (!entry->threads[first])
      continue;
    int last = first;
    while (last + 1 < FINDING_THREADS && entry->threads[last + 1])
      last++;
    length += snprintf(text + length, size - length, length ? ",%d" : "%d", first);
    if (last > first)
      length += snprintf(text + length, size - length, "-%d", last);
    first = last;
  }
}

struct frame {
  unsigned number;
  const char *function, *module;
  char *place; // "file:line:column", or empty
  uintptr_t offset;
};

// Visits each frame, those of inlined functions too, until `visit` returns true.
static bool visit_frames(const struct stack *stack, bool (*visit)(struct frame *, enum kind),
                         enum kind kind) {
  struct frame frame = {0};
  for (unsigned depth = 0; depth < stack->depth; depth++) {
    const struct module *module = module_of(stack->frames[depth]);
    frame.module = module ? module->path : "?";
    frame.offset = (uintptr_t)stack->frames[depth] - (module ? module->bias : 0);
    char text[4096] = ""; // a string for each function, and then an empty one
    tsan_describe(stack->frames[depth], text, sizeof text - 2);
    char *entry = text;
    do {
      char *end = entry + strlen(entry), *tab = strchrnul(entry, '\t');
      frame.function = entry;
      frame.place = tab < end && !strstr(tab, "<null>") ? tab + 1 : end;
      *tab = '\0';
      if (visit(&frame, kind))
        return true;
      frame.number++;
      entry = end + 1;
    } while (*entry);
  }
  return false;
}

static bool is_suppressed(struct frame *frame, enum kind kind) {
  *strchrnul(frame->place, ':') = '\0';
  const char *names[] = {frame->function, frame->place, frame->module};
  return tsan_suppresses(kind_row(kind)->suppression, names, sizeof names / sizeof *names);
}

static bool print_frame(MAYBE_UNUSED(struct frame *frame, enum kind kind)) {
  const char *slash = strrchr(frame->module, '/');
  log_plain("    #%u %s %s (%s+0x%" PRIxPTR ")", frame->number, frame->function, frame->place,
            slash ? slash + 1 : frame->module, frame->offset);
  return false;
}

bool finding_print(const struct finding *finding) {
  const struct finding_stack *first = finding->stacks, *end = first + finding->stack_count;
  for (const struct finding_stack *entry = first; entry < end; entry++)
    if (visit_frames(&entry->stack, is_suppressed, finding->kind))
      return false;
  const struct kind_row *row = kind_row(finding->kind);
  const char *variable = finding->variable;
  if (tsan_suppresses(row->suppression, &variable, 1))
    return false;
  log_plain("==================\nWARNING: Archer: %s%s (pid=%d)\n  %s",
            row->role == ROLE_WARNS ? "warning: " : "", row->title, getpid(), finding->detail);
  if (*finding->variable)
    log_plain("  Variable: %s", finding->variable);
  for (const struct finding_stack *entry = first; entry < end; entry++) {
    char threads[128];
    finding_list_threads(entry, threads, sizeof threads);
    if (*threads == '-')
      log_plain("  %s:", entry->action);
    else
      log_plain("  Thread %s %s:", threads, entry->action);
    visit_frames(&entry->stack, print_frame, finding->kind);
  }
  log_plain("  Rule: %s", row->rule);
  log_plain("  Cure: %s", *finding->cure ? finding->cure : row->help);
  log_plain("SUMMARY: Archer: %s\n==================", row->id);
  return true;
}
