#include "finding.h"

#include "record.h"
#include "tsan/tsan.h"

enum { MOST_FINDINGS = 512, SEEN_SLOTS = 2 * MOST_FINDINGS };

static struct {
  _Atomic uint64_t seen[SEEN_SLOTS];
  atomic_uint count, in_progress;
  struct spin lock; // for adding to the record's, and to keep printed findings apart
  const struct finding *recorded[SEEN_SLOTS];
  atomic_uint recorded_count;
  _Atomic pid_t printed_by;
} findings;

// Counts a new one as in progress.
static bool is_new(enum kind kind, const void *site, const void *other_site) {
  uint64_t key = (table_hash((uintptr_t)site, kind) + table_hash((uintptr_t)other_site, kind)) | 1;
  enum kind_role role = kind_row(kind)->role;
  bool ends_program =
      role == ROLE_EXPLAINS_CRASH || role == ROLE_EXPLAINS_STOP || kind == KIND_DEADLOCK;
  // Warnings must leave room for what fails the run.
  unsigned most = role == ROLE_WARNS ? MOST_FINDINGS / 2 : MOST_FINDINGS;
  for (size_t slot = key / 2 % SEEN_SLOTS;; slot = (slot + 1) % SEEN_SLOTS) {
    uint64_t found = findings.seen[slot];
    if (!found) {
      if (findings.count >= most && !ends_program)
        return false;
      findings.in_progress++;
      if (atomic_compare_exchange_strong(&findings.seen[slot], &found, key))
        return ++findings.count;
      findings.in_progress--;
    }
    if (found == key)
      return false;
  }
}

bool findings_in_progress(void) {
  return findings.in_progress;
}

struct finding *finding_begin(enum kind kind, const void *site, const void *other_site) {
  if (!is_new(kind, site, other_site)) {
    // This thread may be about to crash for the reason that another is still writing down.
    enum { PATIENCE_MILLISECONDS = 5000 };
    for (unsigned waited = 0; findings.in_progress && waited < PATIENCE_MILLISECONDS; waited++)
      timing_sleep(MILLISECOND);
    return NULL;
  }
  struct finding *finding = pages_get(sizeof *finding);
  finding->kind = kind;
  finding->saved_errno = tsan_unseen_begin();
  return finding;
}

static void append(finding_text text, const char *format, va_list arguments) {
  size_t length = strlen(text);
  vsnprintf(text + length, sizeof(finding_text) - length, format, arguments);
  for (char *at = text + length; *at; at++)
    if (*at == '\n' || *at == '\\') // the record would need them escaped
      *at = ' ';
}

void finding_append(finding_text text, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  append(text, format, arguments);
  va_end(arguments);
}

void finding_add_stack(struct finding *finding, int thread, const struct stack *stack,
                       const char *format, ...) {
  finding_text action = "";
  va_list arguments;
  va_start(arguments, format);
  append(action, format, arguments);
  va_end(arguments);
  struct finding_stack *entry = finding->stacks, *end = entry + finding->stack_count;
  while (entry < end && (strcmp(entry->action, action) != 0 || !stack_agrees(&entry->stack, stack)))
    entry++;
  if (entry == finding->stacks + FINDING_STACKS)
    return;
  if (entry == end) {
    finding->stack_count++;
    memcpy(entry->action, action, sizeof action);
  }
  if (stack->depth > entry->stack.depth)
    entry->stack = *stack;
  for (unsigned depth = 0; depth < entry->stack.depth; depth++)
    entry->modules[depth] = module_of(entry->stack.frames[depth]);
  if (thread >= 0 && thread < FINDING_THREADS)
    entry->threads[thread] = true;
}

static void write_stack(FILE *file, const struct finding_stack *entry) {
  char threads[128];
  finding_list_threads(entry, threads, sizeof threads);
  fprintf(file, "stack %s %s\n", threads, entry->action);
  for (unsigned depth = 0; depth < entry->stack.depth; depth++) {
    const struct module *module = entry->modules[depth];
    if (module)
      fprintf(file, "frame %u 0x%" PRIxPTR "\n", module->index,
              (uintptr_t)entry->stack.frames[depth] - module->bias);
  }
}

static void write_findings(FILE *file) {
  for (unsigned i = 0; i < findings.recorded_count; i++) {
    const struct finding *finding = findings.recorded[i];
    fprintf(file, "finding %s\ndetail %s\n", kind_row(finding->kind)->id, finding->detail);
    if (kind_row(finding->kind)->role == ROLE_WARNS)
      fputs("warning\n", file);
    if (*finding->variable)
      fprintf(file, "variable %s\n", finding->variable);
    if (*finding->cure)
      fprintf(file, "cure %s\n", finding->cure);
    for (unsigned stack = 0; stack < finding->stack_count; stack++)
      write_stack(file, &finding->stacks[stack]);
  }
}

RECORD_WRITER(write_findings);

void findings_forget(void) {
  spin_unlock(&findings.lock);
  findings.recorded_count = 0;
  findings.in_progress = 0;
}

void finding_end(struct finding *finding) {
  spin_lock(&findings.lock);
  findings.recorded[findings.recorded_count] = finding;
  if (record_is_kept())
    findings.recorded_count++;
  else if (finding_print(finding) && kind_row(finding->kind)->role == ROLE_FAILS_RUN)
    findings.printed_by = getpid();
  spin_unlock(&findings.lock);
  record_save();
  findings.in_progress--;
  tsan_unseen_end(finding->saved_errno);
}

int findings_exit_status(void) {
  char value[16];
  bool given = !record_is_kept() && tsan_option("exitcode", value, sizeof value);
  return given ? (int)strtol(value, NULL, 10) : FINDING_STATUS;
}

static void fail(MAYBE_UNUSED(void *argument)) {
  fflush(NULL);
  _exit(findings_exit_status());
}

// A handler that is registered now runs once every module's destructors have.
void findings_set_exit_status(void) {
  typedef int registrar(void (*handler)(void *), void *argument, void *module);
  if (findings.printed_by != getpid() || findings_exit_status() == 0)
    return;
  registrar *at_exit = (registrar *)(uintptr_t)imports_from_libc("__cxa_atexit");
  if (!at_exit || at_exit(fail, NULL, NULL) != 0)
    fail(NULL);
}
