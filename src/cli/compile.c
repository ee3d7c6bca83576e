// archer cc, archer c++, archer fortran
#include "base/message.h"
#include "subcommands.h"
#include "toolchain/capture.h"
#include "toolchain/choice.h"
#include "toolchain/command.h"
#include "toolchain/flang.h"

#include <errno.h>
#include <unistd.h>

static int exec_compiler(string_list command) {
  char **argv = capture_argv(command);
  execvp(argv[0], argv);
  int status = capture_explain_failure(argv[0], errno);
  free(argv);
  return status;
}

int compile_main(const struct language *language, char **words) {
  string_list arguments = {0}, command = {0};
  for (; *words; words++)
    *LIST_ADD(arguments) = *words;
  struct compiler compiler;
  const char *error;
  int status = STATUS_NOT_FOUND;
  if (compiler_choose(&compiler, language, &error) &&
      command_make(&compiler, arguments, &command, &error))
    status = compiler.family == FAMILY_FLANG ? flang_run(command, NULL) : exec_compiler(command);
  else
    message_print("%s", error);
  LIST_FREE(compiler.words);
  LIST_FREE(arguments);
  LIST_FREE(command);
  return status;
}
