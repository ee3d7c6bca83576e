#include "toolchain/arguments.h"

#include "base/path.h"
#include "base/string.h"

#include <string.h>

enum { LARGEST_RESPONSE_FILE = 64 << 20, DEEPEST_RESPONSE_FILE = 8 };

struct scan {
  struct intent intent;
  bool stops_early;
  const char *awaits_value; // The option that the next word belongs to.
  bool linker_input;
  bool precompiles; // The last -x names a kind of header.
};

// Only flags are of interest, and they hold no spaces, so quotes need not be matched.
static void expand(string_list *words, const char *word, int depth) {
  struct text contents = {0};
  if (*word == '@' && depth < DEEPEST_RESPONSE_FILE && path_is_file(word + 1) &&
      path_read(word + 1, LARGEST_RESPONSE_FILE, &contents)) {
    for (char *rest = contents.data, *inner; (inner = strsep(&rest, " \t\r\n\"'"));)
      if (*inner)
        expand(words, string_keep(inner), depth + 1);
  } else {
    *LIST_ADD(*words) = word;
  }
  text_free(&contents);
}

string_list arguments_expand(string_list arguments) {
  string_list words = {0};
  LIST_EACH (word, arguments)
    expand(&words, *word, 0);
  return words;
}

static void scan_word(struct scan *scan, const char *word) {
  static const char *const early_stops[] = {"-c", "-S", "-E", "-M", "-MM", "-fsyntax-only",
                                            "-r", NULL};
  static const char *const with_value[] = {"-o",           "-x",
                                           "-I",           "-L",
                                           "-D",           "-U",
                                           "-B",           "-MF",
                                           "-MT",          "-MQ",
                                           "-Xlinker",     "-Xclang",
                                           "-include",     "-isystem",
                                           "-iquote",      "-target",
                                           "--sysroot",    "-J",
                                           "-module-dir",  "-Xflang",
                                           "-mllvm",       "-fintrinsic-modules-path",
                                           "-include-pch", "-imacros",
                                           "-idirafter",   NULL};
  static const char *const no_undefined[] = {"--no-undefined", "-z,defs", "-zdefs", NULL};
  static const char *const gcc_runtimes[] = {"-lgfortran", "libgfortran.", "-lgomp", "libgomp.",
                                             NULL};
  if (string_has_any(word, no_undefined) || string_is(word, "defs"))
    scan->intent.forbids_undefined = true;
  if (string_starts_any(path_name(word), gcc_runtimes))
    scan->intent.links_gcc_runtime = true;
  if (string_is(scan->awaits_value, "-x") || (!scan->awaits_value && string_after(word, "-x")))
    scan->precompiles = string_ends(word, "-header");
  if (scan->awaits_value) {
    scan->awaits_value = NULL;
    return;
  }
  scan->awaits_value = string_is_any(word, with_value) ? word : NULL;
  scan->stops_early = scan->stops_early || string_is_any(word, early_stops);
  scan->intent.shared = scan->intent.shared || string_is(word, "-shared");
  if (*word != '-' || !word[1] || string_after(word, "-l")) {
    static const char *const headers[] = {".h", ".hh", ".hpp", ".hxx", NULL};
    scan->intent.has_input = true;
    // Headers alone are precompiled, not linked.
    scan->linker_input =
        scan->linker_input || !(scan->precompiles || string_is_any(strrchr(word, '.'), headers));
  }
}

struct intent arguments_intent(string_list arguments) {
  struct scan scan = {0};
  string_list words = arguments_expand(arguments);
  LIST_EACH (word, words)
    scan_word(&scan, *word);
  LIST_FREE(words);
  scan.intent.links = scan.linker_input && !scan.stops_early;
  return scan.intent;
}
