// Starts other programs.
#include "toolchain/compiler.h"

#include <elf.h>
#include <sys/mman.h>

int capture_exec(string_list words, const char **cause) {
  SCOPED string_list argv = words_join(words, WORDS(NULL));
  const char *name = argv.items[0], *path = path_find_program(name);
  // execvp would hand a binary for another machine to the shell, as a script.
  if (path && string_after(path_start(path), ELFMAG))
    execv(path, (char **)argv.items);
  else
    execvp(name, (char **)argv.items);
  bool is_absent = errno == ENOENT || errno == ENOTDIR;
  const char *error = strerror(errno);
  if (is_absent && path)
    error = "its interpreter or dynamic loader was not found";
  else if (is_absent && !strchr(name, '/') && path_is_file(name))
    error = string_format("it is not on PATH; write ./%s", name);
  *cause = string_format("cannot run %s: %s", name, error);
  return is_absent ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN;
}

int capture_run(string_list words, string_list more, const char **output) {
  SCOPED string_list command = words_join(words, more);
  int file = output ? memfd_create("output", MFD_CLOEXEC) : -1, status;
  signal(SIGCHLD, SIG_DFL);
  pid_t child = fork();
  if (child == 0) {
    if (output) {
      dup2(file, STDOUT_FILENO);
      dup2(file, STDERR_FILENO);
      close(STDIN_FILENO);
      open("/dev/null", O_RDONLY); // It gets the lowest free number.
    }
    const char *cause;
    status = capture_exec(command, &cause);
    message_print("%s", cause);
    _exit(status);
  }
  if (child < 0 || waitpid(child, &status, 0) < 0)
    message_exit(STATUS_CANNOT_RUN, "cannot run %s: %m", words.items[0]);
  if (output)
    *output = path_contents(string_format("/proc/self/fd/%d", file));
  close(file);
  return STATUS_OF(status);
}
