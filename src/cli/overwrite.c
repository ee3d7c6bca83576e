// Keeps a mistyped output path from replacing a file that the user still needs.
#include "launch/launch.h"
#include "options.h"

#include <elf.h>

// An argument may hold a path among other text, as in --input=FILE or a command for `sh -c`.
static bool is_named_in(string_list words, const char *output) {
  static const char separators[] = " \t\n=,:;<>|&()'\"@";
  LIST_EACH (word, words) {
    if (output_file_replaces(output, *word) ||
        output_file_replaces(output, string_after(strchr(*word, '='), "=")))
      return true;
    for (const char *at = *word; *(at += strspn(at, separators)); at += strcspn(at, separators)) {
      const char *part = string_slice(at, strcspn(at, separators));
      if (path_is_file(part) && output_file_replaces(output, part))
        return true;
    }
  }
  return false;
}

const char *overwrite_victim(const char *output) {
  static const char *const source_suffixes[] = {".c", ".cc",  ".cpp", ".cxx", ".h",  ".hpp",
                                                ".f", ".f90", ".F",   ".F90", ".py", NULL};
  if (!output_file_replaces(output, output))
    return NULL;
  // This catches a forgotten file name, as in `--json ./app input.dat`, and what a script runs.
  if (string_starts_any(path_start(output), STRING_ARRAY(ELFMAG, "#!")))
    return "a program";
  if (path_is_file(output) &&
      string_is_any(strrchr(output_file_target(output), '.'), source_suffixes))
    return "a source file";
  if (is_named_in(options.operands, output))
    return "a file that the command line names";
  if (is_named_in(WORDS("/proc/self/fd/0", "/proc/self/fd/1", "/proc/self/fd/2"), output))
    return "the file that standard input, output or error is redirected to";
  if (is_named_in(options.suppressions, output) ||
      output_file_replaces(output, tsan_options_get("suppressions")))
    return "the suppressions";
  bool updates_baseline = output == options.new_baseline;
  return !updates_baseline && is_named_in(options.baselines, output)
             ? "the baseline, which only --write-baseline updates"
             : NULL;
}
