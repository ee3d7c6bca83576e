#include "source/source.h"
#include "toolchain/build.h"
#include "toolchain/flags.h"

static void add_llvm_options(string_list *command, string_list options) {
  SCOPED string_list words = arguments_expand(*command);
  LIST_EACH (option, options) {
    const char *name = string_slice(*option, strcspn(*option, "="));
    if (!LIST_FIND(word, words, string_after(*word + strspn(*word, "-"), name)))
      WORDS_ADD(command, "-mllvm", string_format("-%s", *option));
  }
}

void command_add_llvm_options(string_list *command, const char *plugin) {
  add_llvm_options(command, WORDS(LLVM_OPTIONS));
  if (plugin)
    WORDS_ADD(command, string_format("-fpass-plugin=%s", plugin));
  else
    add_llvm_options(command, WORDS(LLVM_SCALAR_OPTIONS));
}

// Under -Werror clang would refuse flags that a step, such as assembling, has no use for.
#define MAY_BE_UNUSED "--start-no-unused-arguments"
#define MUST_BE_USED "--end-no-unused-arguments"

static void add_checking_flags(string_list *command, enum family family) {
  if (family == FAMILY_CLANG)
    WORDS_ADD(command, MAY_BE_UNUSED, CHECKED_FLAGS, MUST_BE_USED);
  else if (family == FAMILY_GCC)
    WORDS_ADD(command, CHECKED_FLAGS);
  else
    WORDS_ADD(command, "-g", "-fopenmp");
}

static void add_overriding_flags(string_list *command, const struct compiler *compiler) {
  if (compiler->family == FAMILY_CLANG) {
    WORDS_ADD(command, MAY_BE_UNUSED, C_FLAGS, CLANG_FLAGS);
    const char *why_not;
    command_add_llvm_options(command, compiler_plugin(compiler, &why_not));
    const char *libomp = locate_own_libomp(compiler->clang_version);
    if (libomp)
      WORDS_ADD(command, "-idirafter", path_folder(libomp));
    WORDS_ADD(command, MUST_BE_USED);
  } else if (compiler->family == FAMILY_GCC) {
    WORDS_ADD(command, GCC_FLAGS);
    // gfortran takes no call to keep an address, and so checks no local array that is only passed
    // to calls. MPI's nonblocking ones do keep it.
    if (compiler->language != &language_fortran)
      WORDS_ADD(command, C_FLAGS, GCC_C_FLAGS);
    else if (LIST_FIND(word, *command,
                       string_starts_any(*word, STRING_ARRAY("-I", "-l", "mpi")) &&
                           string_has(*word, "mpi")))
      WORDS_ADD(command, "-fno-tree-pta");
  }
}

// libgomp tells a tool nothing, so libomp must come before it, and CMake names libgomp by path.
static void add_libomp(string_list *command, enum family family) {
  const char *libomp = family == FAMILY_GCC ? locate_libomp() : "-lomp";
  if (!libomp)
    message_exit(STATUS_NOT_FOUND,
                 "gcc's programs are checked on LLVM's libomp, which was not "
                 "found; install libomp-19-dev, or set ARCHER_LIBOMP to the library");
  WORDS_ADD(command, "-Wl,--push-state,--no-as-needed", libomp, "-Wl,--pop-state");
  static const char *const searched[] = {
      "/lib/", "/lib64/", "/usr/lib64/", "/usr/lib/x86_64-", "/usr/lib/aarch64-", NULL};
  // -Xlinker, since -Wl would split a path at its commas.
  if (family == FAMILY_GCC && !string_starts_any(libomp, searched))
    WORDS_ADD(command, "-Xlinker", "-rpath", "-Xlinker", path_folder(libomp));
}

// Its flags go on the line itself: given a response file, gcc hides the link from CMake's probes.
static void add_bridge(string_list *command, const char *name) {
  const char *object = locate_own_file(string_format("%s.o", name));
  const char *flags = locate_own_file(string_format("%s.flags", name));
  if (!object || !flags)
    message_exit(STATUS_NOT_FOUND, "no %s.o belongs to %s; reinstall archer", name, locate_self());
  WORDS_ADD(command, object, path_contents(flags));
}

// CMake passes on what gfortran links to the compiler that links a mixed program, and a process
// can have only one sanitizer runtime. flang has no flag for it.
static bool is_unwanted(enum family family, const char *word) {
  return (family != FAMILY_GCC && string_is(word, "-ltsan")) ||
         (family == FAMILY_FLANG && string_is(word, "-fsanitize=thread"));
}

static void add_linking_flags(string_list *command, const struct compiler *compiler,
                              struct intent intent) {
  bool is_llvm = compiler->family != FAMILY_GCC;
  bool is_gfortran = !is_llvm && compiler->language == &language_fortran;
  const char *libomp = intent.links ? locate_own_libomp(compiler->clang_version) : NULL;
  if (libomp)
    WORDS_ADD(command, "-L", path_folder(libomp), "-Xlinker", "-rpath", "-Xlinker",
              path_folder(libomp));
  // Under LTO the linker makes the code, and clang gives it no -mllvm option. lld does so for any
  // bitcode, with or without -flto; the other linkers refuse these options without it.
  static const char *const llvm_options[] = {LLVM_OPTIONS};
  if (is_llvm && (intent.lto || intent.uses_lld))
    ARRAY_EACH (option, llvm_options)
      WORDS_ADD(command, string_format("-Wl,-plugin-opt=-%s", *option));
  // The runtimes belong to the final link. gcc would copy libgomp.a into a partial one, so these
  // specs give -fopenmp to its compilers alone.
  if (intent.links_partially && compiler->family == FAMILY_CLANG)
    WORDS_ADD(command, "-fno-sanitize-link-runtime");
  else if (intent.links_partially && !is_llvm)
    WORDS_ADD(command, string_format("-specs=%s", locate_own_file("partial.specs")));
  // A shared library leaves the sanitizer's symbols for the executable to define, which may have
  // clang's runtime. All linkers let this option override -z defs, however that was spelled.
  if (intent.links && intent.shared && (is_llvm || is_gfortran))
    WORDS_ADD(command, "-Wl,--unresolved-symbols=ignore-all");
  if (intent.links && intent.shared && is_gfortran)
    WORDS_ADD(command, "-static-libtsan");
  // gcc names libgomp after this. If it is loaded, OMP_PROC_BIND has it bind the process to one
  // place before libomp can count the processors.
  if (intent.links && !is_llvm)
    WORDS_ADD(command, "-Wl,--as-needed");
}

static void make_command(const struct compiler *compiler, string_list arguments,
                         struct intent intent, string_list *command) {
  enum family family = compiler->family;
  bool is_checked = intent.has_input && (!intent.opts_out || intent.opts_out_in_vain);
  bool links = is_checked && intent.links;
  if (intent.has_input)
    add_checking_flags(command, family);
  if (links && (family == FAMILY_GCC || intent.links_gcc_runtime)) {
    add_libomp(command, family);
    add_bridge(command, "gcc-bridge");
  }
  if (links)
    add_bridge(command, "bridge");
  // For clang, all that follows "--" is a file.
  const char **files = words_find(arguments, "--");
  size_t options = files ? (size_t)(files - arguments.items) : arguments.count;
  for (size_t i = 0; i < options; i++)
    if (!is_unwanted(family, arguments.items[i]))
      *LIST_ADD(*command) = arguments.items[i];
  if (intent.opts_out_in_vain)
    add_checking_flags(command, family);
  if (is_checked)
    add_overriding_flags(command, compiler);
  if (is_checked && (intent.links || intent.links_partially))
    add_linking_flags(command, compiler, intent);
  words_add_list(command, (string_list){files, arguments.count - options});
}

int compiler_run(const struct compiler *compiler, string_list arguments) {
  struct intent intent = arguments_intent(arguments);
  SCOPED string_list command = words_join(compiler->words, NO_WORDS);
  make_command(compiler, arguments, intent, &command);
  if (compiler->family == FAMILY_FLANG)
    return flang_run(command, intent);
  int status = capture_run(command, NO_WORDS, NULL);
  if (status || !intent.links || intent.reads_stdin || !resolvers_need_guards(intent.output))
    return status;
  // The guards slow every call of the sanitizer, so only a module that needs them is linked again.
  command.count = compiler->words.count;
  add_bridge(&command, "resolver-bridge");
  make_command(compiler, arguments, intent, &command);
  const char *output;
  status = capture_run(command, NO_WORDS, &output);
  fputs(status ? output : "", stderr);
  return status;
}
