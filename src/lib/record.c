#include "record.h"

#include "abi/launchers.h"
#include "status.h"
#include "tsan/tsan.h"

#include <stdio_ext.h>

SECTION_DECLARE(record_writer, archer_writers);

static struct {
  char folder[PATH_MAX], program[PATH_MAX], host[HOST_NAME_MAX + 1];
  FILE *stream; // writes to `descriptor`, so that saving allocates nothing
  int descriptor;
  uint64_t start;
  bool finished;
  const struct module *newest_written;
  pid_t written_by; // differs in a forked child, until that has something of its own to tell
  struct spin lock;
} record;

static void record_text(FILE *file, const char *key, const char *text) {
  fprintf(file, "%s ", key);
  for (; *text; text++) {
    if (*text == '\\' || *text == '\n')
      fputc('\\', file);
    fputc(*text == '\n' ? 'n' : *text, file);
  }
  fputc('\n', file);
}

static void write_process(FILE *file) {
  record_text(file, "host", record.host);
  fprintf(file, "pid %d\nstart %" PRIu64 "\n", getpid(), record.start);
  struct rank rank = launcher_rank();
  if (rank.number >= 0)
    fprintf(file, "rank %ld\n", rank.number);
  if (rank.job_size >= 0)
    fprintf(file, "size %ld\n", rank.job_size);
  record_text(file, "program", record.program);
  fprintf(file, "log %s.%" PRIu64 ".tsan.%d\n", record.host, record.start, getpid());
}

static void write_status(FILE *file) {
  record_text(file, "state", record.finished ? "finished" : "running");
  enum stop_cause cause = status.stopped;
  if (cause)
    fprintf(file, "stopped %s %s\n", stop_rows[cause].id, stop_rows[cause].text);
  for (enum limit_id limit = 0; limit < LIMIT_COUNT; limit++)
    if (status.limits[limit]) {
      record_text(file, "limit-id", limit_row(limit)->id);
      record_text(file, "limit", limit_row(limit)->text);
    }
}

// Other threads may still be running. A module that they add meanwhile has no line above.
void record_place(FILE *file, const struct module *module, const void *site) {
  if (module && record.newest_written && module->index <= record.newest_written->index)
    fprintf(file, " %u 0x%" PRIxPTR, module->index, (uintptr_t)site - module->bias);
  else
    fputs(" - 0", file);
}

static void write_modules(FILE *file, const struct module *module) {
  if (!module)
    return;
  write_modules(file, module->older);
  char key[32];
  snprintf(key, sizeof key, "module %u", module->index);
  record_text(file, key, module->path);
}

static ssize_t write_out(MAYBE_UNUSED(void *cookie, const char *bytes, size_t size)) {
  return syscall(SYS_write, record.descriptor, bytes, size) == (ssize_t)size ? (ssize_t)size : 0;
}

static bool write_file(const char *path) {
  FILE *file = record.stream;
  record.descriptor =
      (int)syscall(SYS_openat, AT_FDCWD, path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (record.descriptor < 0)
    return false;
  clearerr(file);
  record.newest_written = module_newest();
  fputs("archer-record 1\nversion " ARCHER_VERSION "\n", file);
  write_process(file);
  write_status(file);
  write_modules(file, record.newest_written);
  SECTION_EACH (record_writer, writer, archer_writers)
    (*writer)(file);
  fputs("end\n", file);
  bool failed = fflush(file) != 0 || ferror(file);
  // TSan's close would crash on a thread that it does not know.
  return syscall(SYS_close, record.descriptor) == 0 && !failed;
}

static void save(void) {
  int saved_errno = tsan_unseen_begin();
  spin_lock(&record.lock);
  char path[2 * PATH_MAX], partial[sizeof path + sizeof ".partial"];
  snprintf(path, sizeof path, "%s/%s.%d.%" PRIu64 ".record", record.folder, record.host, getpid(),
           record.start);
  snprintf(partial, sizeof partial, "%s.partial", path);
  if (write_file(partial) && rename(partial, path) == 0)
    record.written_by = getpid();
  else
    log_line("cannot write the run record %s: %s", path, strerror(errno));
  spin_unlock(&record.lock);
  tsan_unseen_end(saved_errno);
}

bool record_is_kept(void) {
  return record.written_by != 0;
}

void record_save(void) {
  if (record_is_kept())
    save();
}

static void on_fork_child(void) {
  __fpurge(record.stream);
  spin_unlock(&record.lock);
}

// A rank that never starts OpenMP leaves only this. A preloaded TSan may not have started yet, and
// then must get no annotation.
__attribute__((constructor)) static void mark_rank(void) {
  int saved_errno = errno;
  const char *folder = getenv("ARCHER_RECORD_DIR");
  struct rank rank = launcher_rank();
  char path[2 * PATH_MAX];
  if (folder && *folder && rank.number >= 0 && rank.job_size >= 0) {
    snprintf(path, sizeof path, "%s/" RANK_MARKER, folder, rank.number, rank.job_size);
    int marker = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
    if (marker >= 0)
      close(marker);
  }
  errno = saved_errno;
}

// A script may have replaced TSAN_OPTIONS, and nodes that share the folder share pids too. From
// clang 23 on, TSan expands a % in the path, so such a folder goes by a descriptor.
static void redirect_log(void) {
  char prefix[2 * PATH_MAX];
  int folder = strchr(record.folder, '%') ? open(record.folder, O_PATH | O_CLOEXEC) : -1;
  int length = folder < 0 ? snprintf(prefix, sizeof prefix, "%s", record.folder)
                          : snprintf(prefix, sizeof prefix, "/proc/self/fd/%d", folder);
  snprintf(prefix + length, sizeof prefix - length, "/%s.%" PRIu64 ".tsan", record.host,
           record.start);
  tsan_log_to(prefix);
}

void record_start(void) {
  const char *folder = getenv("ARCHER_RECORD_DIR");
  if (!folder || !*folder)
    return;
  static char buffer[BUFSIZ];
  record.stream = fopencookie(NULL, "w", (cookie_io_functions_t){.write = write_out});
  if (!record.stream || !realpath(folder, record.folder)) {
    log_line("ARCHER_RECORD_DIR: %s: %s", folder, strerror(errno));
    return;
  }
  setvbuf(record.stream, buffer, _IOFBF, sizeof buffer);
  if (!realpath("/proc/self/exe", record.program))
    snprintf(record.program, sizeof record.program, "%s", program_invocation_name);
  struct timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  record.start = (uint64_t)now.tv_sec * 1000000000 + now.tv_nsec;
  gethostname(record.host, sizeof record.host - 1);
  save();
  if (!record.written_by)
    return;
  status_on_change = save;
  pthread_atfork(NULL, NULL, on_fork_child);
  if (tsan_log_to)
    redirect_log();
}

void record_finish(void) {
  record.finished = true;
  if (record.written_by == getpid()) {
    modules_add(NULL); // the command looks in them for regions that never ran
    save();
  }
}
