// flang has no -fsanitize=thread. Its driver still plans the build; each compilation then stops at
// LLVM IR, which the clang of the same release instruments, and the link gets clang's runtime.
#include "toolchain/build.h"
#include "toolchain/flags.h"

static const char *folder, *clang;
static bool is_verbose;

// The actions of flang's front end that make code, and how to ask clang for the same.
static const struct action {
  const char *of_flang, *of_clang;
} actions[] = {{"-emit-obj", "-c"},
               {"-S", "-S"},
               {"-emit-llvm", "-S -emit-llvm"},
               {"-emit-llvm-bc", "-c -emit-llvm"}};

// The sanitizer's pass checks only the functions that have this attribute. A definition reads
// `define TYPE @NAME(PARAMETERS) [unnamed_addr] ATTRIBUTES... {`.
static const char mark_functions[] =
    "s/^define [^#!]*[)]( (local_)?unnamed_addr)?/& sanitize_thread/";
// flang 19 does not say in its source locations that a worksharing construct is a loop. With a tool,
// libomp prints a warning and assumes so. The flag for a loop is 512.
static const char mark_loops[] = "s/(constant %struct.ident_t [{] i32 0, i32) 2,/\\1 514,/";

static int run_step(string_list step) {
  // CMake and libtool read the linker's line to learn which libraries Fortran needs.
  if (is_verbose)
    fprintf(stderr, " %s\n", words_quote(step));
  return capture_run(step, NO_WORDS, NULL);
}

static const char **value_of(string_list step, const char *option) {
  const char **found = words_find(step, option);
  return found && found + 1 != step.items + step.count ? found + 1 : NULL;
}

static const struct action *action_of(string_list step) {
  const char **language = value_of(step, "-x");
  // Under -save-temps, IR is the output of an earlier step, which has instrumented it.
  bool reads_ir = language && string_is(*language, "ir");
  ARRAY_EACH (action, actions)
    if (words_find(step, "-fc1") && words_find(step, action->of_flang))
      return value_of(step, "-o") && !reads_ir ? action : NULL;
  return NULL;
}

static int compile(string_list *step, const struct action *action) {
  const char *ir = path_join(folder, "unit.ll"), *why_not;
  struct compiler of_clang = compiler_identify((string_list){&clang, 1}, &language_c);
  const char *plugin = compiler_plugin(&of_clang, &why_not);
  SCOPED string_list back = {0};
  WORDS_ADD(&back, clang, "-fsanitize=thread", "-Wno-override-module", CLANG_FLAGS,
            words_find(*step, "-pic-level") ? "-fPIC" : "-fno-pic", ir, "-o",
            *value_of(*step, "-o"));
  words_read_line(&back, action->of_clang);
  command_add_llvm_options(&back, plugin);
  LIST_EACH (word, *step)
    if (string_after(*word, "-O"))
      WORDS_ADD(&back, *word);
  *words_find(*step, action->of_flang) = "-emit-llvm";
  *value_of(*step, "-o") = ir;
  // Without the attribute, flang's optimizer may add loads that the program does not make.
  WORDS_ADD(step, "-mllvm", "-force-attribute=sanitize_thread");
  command_add_llvm_options(step, NULL);
  // The plugin finds ranges in loops as they were written. clang unrolls them afterwards.
  if (plugin)
    WORDS_ADD(step, "-mllvm", "-unroll-runtime=false", "-mllvm", "-unroll-allow-partial=false");
  // There it only does what must come before any optimization. It knows flang by its name.
  struct compiler of_flang = {{step->items, 1}, .family = FAMILY_FLANG};
  if (plugin && string_after(path_name(step->items[0]), "flang") && plugin_loads(&of_flang, plugin))
    WORDS_ADD(step, string_format("-fpass-plugin=%s", plugin));
  int status = run_step(*step);
  if (!status)
    status =
        capture_run(WORDS("sed", "-Ei", "-e", mark_functions, "-e", mark_loops), WORDS(ir), NULL);
  return status ? status : run_step(back);
}

// Where the runtime lies and how it is exported differ between releases, so clang is asked.
static int link_program(string_list step) {
  SCOPED string_list link = words_join(WORDS(step.items[0]), NO_WORDS);
  struct jobs jobs;
  jobs_ask(&jobs, WORDS(clang, "-fsanitize=thread", "-lm"));
  LIST_EACH (of_clang, jobs.steps)
    LIST_EACH (word, *of_clang)
      if (string_has_any(*word,
                         STRING_ARRAY("libclang_rt.tsan", "whole-archive", "--export-dynamic")))
        WORDS_ADD(&link, *word);
  jobs_free(&jobs);
  words_add_list(&link, (string_list){step.items + 1, step.count - 1});
  // The runtime finds what it intercepts in these with dlsym.
  WORDS_ADD(&link, "--no-as-needed", "-lpthread", "-lrt", "-lm", "-ldl", "-lresolv");
  return run_step(link);
}

static int run_jobs(const struct jobs *jobs, struct intent intent) {
  // One release's clang cannot read another's IR. The banner sees through links and wrappers.
  const char *home = string_after(strstr(jobs->banner, "InstalledDir: "), "InstalledDir: ");
  clang = home ? path_join(string_slice(home, strcspn(home, "\n")), "clang") : NULL;
  if (!clang || !path_find_program(clang)) {
    message_print("flang's code is instrumented by the clang of its release, but %s was not found; "
                  "install clang-N and libclang-rt-N-dev for flang N",
                  clang ? clang : "its folder");
    return EXIT_FAILURE;
  }
  fprintf(stderr, "%s%s", is_verbose ? jobs->banner : "", jobs->diagnostics);
  int status = 0;
  for (size_t i = 0; !status && i < jobs->steps.count; i++) {
    string_list *step = &jobs->steps.items[i];
    if (action_of(*step))
      status = compile(step, action_of(*step));
    else if (intent.links && !intent.shared && i + 1 == jobs->steps.count)
      status = link_program(*step);
    else
      status = run_step(*step);
  }
  return status;
}

static void outlive_step(int number) {
  (void)number;
}

int flang_run(string_list command, struct intent intent) {
  folder = path_make_unique_folder(path_scratch_folder(), "archer-flang");
  if (!folder)
    return EXIT_FAILURE;
  setenv("TMPDIR", folder, true);
  // Ctrl-C ends the running step, and we stay to remove the folder.
  sigaction(SIGINT, &(struct sigaction){.sa_handler = outlive_step, .sa_flags = SA_RESTART}, NULL);
  is_verbose = words_find(command, "-v");
  struct jobs jobs;
  // The driver itself answers questions, and says why it refuses a command.
  bool has_work = jobs_ask(&jobs, command) && jobs.steps.count && !words_find(command, "-###");
  int status = has_work ? run_jobs(&jobs, intent) : capture_run(command, NO_WORDS, NULL);
  jobs_free(&jobs);
  path_remove_tree(folder);
  return status;
}
