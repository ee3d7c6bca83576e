// What a compiler's command line asks for.
#include "toolchain/build.h"

enum { DEEPEST_RESPONSE_FILE = 8 };

static const char *const with_value[] = {
    // Of the preprocessor.
    "-D", "-U", "-I", "-MF", "-MJ", "-MT", "-MQ", "-include", "-include-pch", "-imacros",
    "-isystem", "-iquote", "-idirafter", "-isysroot",
    // Of the compilers.
    "-o", "-x", "-B", "-J", "-target", "--sysroot", "--param", "-mllvm", "-module-dir",
    "-fintrinsic-modules-path", "-Xpreprocessor", "-Xclang", "-Xflang", "-Xassembler",
    // Of the linker.
    "-L", "-T", "-u", "-z", "-Xlinker", NULL};

static const char *const early_stops[] = {
    // Of all compilers.
    "-c", "-S", "-E", "-M", "-MM", "-fsyntax-only", "--preprocess", "--compile", "--assemble",
    // Of clang.
    "--analyze", "-emit-ast", "--precompile", NULL};

static void expand(string_list *words, string_list arguments, int depth) {
  LIST_EACH (word, arguments) {
    SCOPED string_list inner = {0};
    if (**word != '@' || depth == DEEPEST_RESPONSE_FILE || !path_is_file(*word + 1))
      WORDS_ADD(words, *word);
    else
      for (const char *at = string_skip_bom(path_contents(*word + 1)); *at;)
        at = words_read_line(&inner, at);
    expand(words, inner, depth + 1);
  }
}

string_list arguments_expand(string_list arguments) {
  string_list words = {0};
  expand(&words, arguments, 0);
  return words;
}

// Whether `word` is `option` followed by a list, with commas, that has one of `items`.
static bool lists_any(const char *word, const char *option, const char *const *items) {
  for (const char *at = string_after(word, option); at; at = string_after(strchr(at, ','), ","))
    if (string_is_any(string_slice(at, strcspn(at, ",")), items))
      return true;
  return false;
}

static void scan_linking(struct intent *intent, const char *word) {
  static const char *const relocatable[] = {"-r", "-Ur", "-relocatable", "--relocatable", NULL};
  intent->links_partially |=
      string_is_any(word, relocatable) || lists_any(word, "-Wl,", relocatable);
  intent->links_gcc_runtime |= string_starts_any(
      path_name(word), STRING_ARRAY("-lgfortran", "libgfortran.", "-lgomp", "libgomp."));
  intent->shared |= string_is(word, "-shared") || string_is(word, "--shared");
  if (string_is(word, "-flto") || string_after(word, "-flto=") || string_is(word, "-fno-lto"))
    intent->lto = !string_is(word, "-fno-lto");
  if (string_after(word, "-fuse-ld=") || string_after(word, "--ld-path="))
    intent->uses_lld = string_has(path_name(word), "lld");
}

static bool needs_sanitizer(const char *file) {
  static const char symbol[] = "__tsan_init";
  SCOPED struct text contents = {0};
  return path_is_file(file) && path_read(file, SIZE_MAX, &contents) &&
         memmem(contents.data, contents.length, symbol, sizeof symbol);
}

struct intent arguments_intent(string_list arguments) {
  static const char *const headers[] = {".h", ".hh", ".hpp", ".hxx", NULL};
  static const char *const sanitizers[] = {"all", "thread", NULL};
  SCOPED string_list words = arguments_expand(arguments), files = {0};
  struct intent intent = {.output = "a.out"};
  bool stops_early = false, precompiles = false, runs_linker = false;
  for (size_t i = 0; i < words.count; i++) {
    // From here on, an option and its value are one word.
    const char *word = words.items[i];
    if (string_is_any(word, with_value) && i + 1 < words.count)
      word = string_join(word, "", words.items[++i]);
    scan_linking(&intent, string_after(word, "-Xlinker") ? words.items[i] : word);
    stops_early |= string_is_any(word, early_stops) || string_after(word, "-fmodule-header");
    if (string_after(word, "-o"))
      intent.output = string_after(word, "-o");
    if (string_after(word, "-x"))
      precompiles = string_ends(word, "-header");
    if (lists_any(word, "-fsanitize=", sanitizers) || lists_any(word, "-fno-sanitize=", sanitizers))
      intent.opts_out = string_after(word, "-fno-");
    if (*word != '-' || !word[1] || string_after(word, "-l")) {
      WORDS_ADD(&files, word);
      // Headers alone are precompiled, not linked.
      runs_linker |= !precompiles && !string_is_any(strrchr(word, '.'), headers);
    }
  }
  intent.has_input = files.count;
  intent.reads_stdin = words_find(files, "-");
  intent.links = runs_linker && !stops_early && !intent.links_partially;
  intent.links_partially &= runs_linker && !stops_early;
  // A helper that opts out may still link the project's instrumented library.
  intent.opts_out_in_vain =
      intent.opts_out && intent.links && LIST_FIND(file, files, needs_sanitizer(*file));
  return intent;
}
