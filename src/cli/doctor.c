// archer doctor
#include "abi/fast_paths.h"
#include "judge/judge.h"
#include "options.h"
#include "pipeline.h"

#include <sys/resource.h>

enum { PROBE_SECONDS = 60 };

// The relaxed atomic makes both threads write, in turn, and orders nothing. It fills a word of its
// own, or polling it could push the first write out of the history that TSan keeps.
static const char probe_code[] =
    "#include <omp.h>\n"
    "#include <stdio.h>\n#include <string.h>\n"
    "long shared, turn;\n"
    "int main(int argc, char **argv) {\n"
    "#pragma omp parallel num_threads(2)\n"
    "  {\n"
    "    int me = omp_get_thread_num();\n"
    "    while (__atomic_load_n(&turn, __ATOMIC_RELAXED) != me) {}\n"
    "    if (me == 0) shared = 1;\n"
    "    __atomic_store_n(&turn, 1, __ATOMIC_RELAXED);\n"
    "    if (argv[argc - 1][0] == 'c') {\n"
    "#pragma omp barrier\n"
    "    }\n"
    "    if (me == 1) shared = 2;\n"
    "  }\n"
    "  FILE *maps = argv[1][0] == 'm' ? fopen(\"/proc/self/maps\", \"r\") : 0;\n"
    "  for (char line[9000]; maps && fgets(line, sizeof line, maps);)\n"
    "    if (strstr(line, \"/libarcher.so\")) printf(\"loads %s\", strchr(line, '/'));\n"
    "}\n";

static const char fortran_probe_code[] = "use omp_lib\n"
                                         "integer(8), save :: shared, turn\n"
                                         "integer(8) :: now\n"
                                         "!$omp parallel num_threads(2) private(now)\n"
                                         "do\n"
                                         "  !$omp atomic read\n"
                                         "  now = turn\n"
                                         "  if (now == omp_get_thread_num()) exit\n"
                                         "end do\n"
                                         "shared = now\n"
                                         "!$omp atomic write\n"
                                         "turn = 1\n"
                                         "!$omp end parallel\n"
                                         "if (shared < 0) stop 1\n"
                                         "end\n";

// What an error's text says about its cause.
static const struct symptom {
  const char *signs[5];
  const char *part, *cure;
} symptoms[] = {
    {{"memory mapping", "memory layout", "personality", "ADDR_NO_RANDOMIZE"},
     "address space",
     "run `sudo sysctl vm.mmap_rnd_bits=28`, start archer under `setarch -R`, or use clang 19 or "
     "later"},
    {{"clang_rt.tsan", "-ltsan", "libtsan"},
     "TSan runtime",
     "install libclang-rt-N-dev for clang N, or libtsan2 for gcc"},
    {{"omp.h", "-lomp", "libomp"},
     "libomp",
     "install libomp-N-dev for clang N (any N for gcc), or name the library in ARCHER_LIBOMP"},
};

struct doctor {
  const char *folder, *probe;
  struct pipeline latest; // The probe's last run.
  long problems;
};

static void print_row(const char *mark, const char *part, const char *detail) {
  printf("%-8s %-14s %s\n", mark, part, string_trim(detail, strlen(detail)));
  fflush(stdout);
}

static void pass(const char *part, const char *detail) {
  print_row("ok", part, detail);
}

// Gives false, so that a failing check can return it.
static bool fail(struct doctor *doctor, const char *part, const char *cause, const char *cure) {
  print_row("PROBLEM", part, cause);
  print_row("", "cure:", cure);
  doctor->problems++;
  return false;
}

static bool diagnose(struct doctor *doctor, const char *part, const char *error, const char *cure) {
  ARRAY_EACH (symptom, symptoms)
    if (string_has_any(error, symptom->signs))
      return fail(doctor, symptom->part, error, symptom->cure);
  return fail(doctor, part, error, cure);
}

static void show_plugin(const struct compiler *compiler) {
  const char *why_not = "it is for clang and flang";
  const char *plugin =
      compiler->family == FAMILY_CLANG ? compiler_plugin(compiler, &why_not) : NULL;
  if (plugin)
    pass("plugin", plugin);
  else
    print_row("note", "plugin",
              string_format("not used: %s. It makes checked programs faster, most of all under "
                            "--sample, and checks masked accesses and `simd` lanes",
                            why_not));
}

static bool check_compiler(struct doctor *doctor) {
  SCOPED struct compiler compiler;
  const char *error;
  if (!compiler_choose(&compiler, &language_c, &error))
    return fail(
        doctor, "compiler", error,
        "install a clang with its libomp and TSan runtime, or set ARCHER_CC to a clang or gcc");
  if (!compiler_build(&compiler, probe_code, doctor->probe, &error))
    return diagnose(doctor, "compiler",
                    string_format("%s cannot build the probe: %s", compiler.words.items[0], error),
                    "set ARCHER_CC to clang 14 or later, or to gcc");
  pass("compiler", words_quote(compiler.words));
  const char *libomp =
      compiler.family == FAMILY_CLANG ? locate_own_libomp(compiler.clang_version) : locate_libomp();
  pass("libomp", libomp ? libomp : "the compiler's own");
  pass("TSan runtime", "the compiler's own");
  show_plugin(&compiler);
  return true;
}

static struct verdict run_probe(const struct doctor *doctor, const char *mode,
                                struct pipeline *probe) {
  struct launch launch = {.command = WORDS(doctor->probe, mode),
                          .folder = path_join(doctor->folder, mode),
                          .timeout = PROBE_SECONDS};
  path_make_folders(launch.folder);
  pipeline_clear(probe);
  pipeline_run(probe, launch);
  return verdict_reach(probe->result.runs, pipeline_list_findings(probe));
}

// Runs the probe, and explains a verdict that is not the one for its mode.
static bool is_judged_right(struct doctor *doctor, const char *part, const char *mode) {
  struct verdict verdict = run_probe(doctor, mode, &doctor->latest);
  bool is_clean = string_is(mode, "clean");
  if (is_clean ? verdict.outcome == OUTCOME_CLEAN : verdict.new_races && !verdict.trouble)
    return true;
  struct rlimit memory;
  if (getrlimit(RLIMIT_AS, &memory) == 0 && memory.rlim_max != RLIM_INFINITY)
    return fail(doctor, "address space",
                "virtual memory is limited, and the sanitizer reserves terabytes",
                "start a shell or job without `ulimit -v`");
  // Older runtimes die before they can log anything if addresses are too random.
  long random_bits = strtol(path_start("/proc/sys/vm/mmap_rnd_bits"), NULL, 10);
  if (verdict.outcome == OUTCOME_CRASHED && !doctor->latest.result.runs.items->processes.count &&
      (random_bits == 0 || random_bits > 28))
    return fail(doctor, symptoms->part,
                "the probe died before it started, as it does if the sanitizer "
                "cannot place its shadow memory",
                symptoms->cure);
  const char *wrong = is_clean ? "it is correct, yet has a finding" : "its race was not found";
  return diagnose(
      doctor, part, verdict.trouble ? verdict.trouble : wrong,
      "unset the OMP_, KMP_, TSAN_ and ARCHER_ variables that cause this, and use a libomp "
      "built with OMPT, as the packaged ones are");
}

static void check_symbolizer(struct doctor *doctor, const struct finding *race) {
  if (race->accesses.count && race->accesses.items->site.line)
    pass("symbolizer", "reports have files and lines");
  else
    fail(doctor, "symbolizer", "reports have no files and lines",
         "install llvm-19 for llvm-symbolizer, and take symbolize=0 and a wrong "
         "external_symbolizer_path out of TSAN_OPTIONS");
}

static void show_fast_paths(const struct process *process) {
  struct text on = {0};
  for (enum fast_path path = 0; path < FAST_PATH_COUNT; path++) {
    const struct fast_path_row *row = fast_path_row(path);
    if (process->fast_paths_on & 1U << path)
      text_add_item(&on, ", ", row->id);
    else if (process->fast_paths_off & 1U << path)
      print_row("note", "fast paths", string_format("%s is off, so %s", row->id, row->loss));
  }
  if (on.length)
    pass("fast paths", text_finish(&on));
}

// The choice is made by libomp and the dynamic loader, from many inputs, so the probe is asked.
static void show_library_of_plain_run(const struct doctor *doctor) {
  const char *output;
  capture_run(WORDS(doctor->probe), WORDS("maps", "clean"), &output);
  const char *start = string_after(strstr(output, "loads /"), "loads ");
  const char *loaded = start ? string_slice(start, strcspn(start, "\n")) : "no libarcher.so";
  if (string_is(loaded, locate_library()))
    pass("plain run", string_format("without `archer run`, a program loads %s too", loaded));
  else
    print_row("note", "plain run",
              string_format(
                  "without `archer run`, a program loads %s; for ours, set OMP_TOOL_LIBRARIES=%s",
                  loaded, locate_library()));
}

// Fortran is optional, unless the user has named a compiler for it.
static void check_fortran(struct doctor *doctor) {
  const char *named = getenv(language_fortran.variable), *error;
  bool wanted = named && *named;
  SCOPED struct compiler compiler;
  bool chosen = compiler_choose(&compiler, &language_fortran, &error);
  if (!chosen && !wanted)
    print_row("note", "Fortran", error);
  else if (!chosen || !compiler_build(&compiler, fortran_probe_code, doctor->probe, &error))
    diagnose(doctor, "Fortran", error, "set ARCHER_FC to gfortran, or to flang 19 or later");
  else if (is_judged_right(doctor, "Fortran", "fortran"))
    pass("Fortran", string_format("%s; its race is found", words_quote(compiler.words)));
}

int doctor_main(void) {
  if (options.operands.count)
    message_exit_usage("doctor takes no arguments");
  struct doctor doctor = {.folder =
                              path_make_unique_folder(path_scratch_folder(), "archer-doctor")};
  if (!doctor.folder)
    return EXIT_FAILURE;
  doctor.probe = path_join(doctor.folder, "probe");
  if (locate_library())
    pass("library", locate_library());
  else
    fail(&doctor, "library", string_format("no libarcher.so belongs to %s", locate_self()),
         "install archer again, and move its bin and lib folders only together");
  if (check_compiler(&doctor) && locate_library() &&
      is_judged_right(&doctor, "racy probe", "racy")) {
    pass("address space", "the sanitizer starts");
    pass("racy probe", "its race is found");
    check_symbolizer(&doctor, doctor.latest.result.findings.reported.items[0]);
    if (is_judged_right(&doctor, "clean probe", "clean")) {
      pass("clean probe", "it is checked and clean");
      show_fast_paths(doctor.latest.result.runs.items->processes.items);
    }
    show_library_of_plain_run(&doctor);
    check_fortran(&doctor);
  }
  pipeline_clear(&doctor.latest);
  path_remove_tree(doctor.folder);
  if (doctor.problems)
    printf("archer: %s; fix that and run `archer doctor` again\n",
           string_counted(doctor.problems, "problem"));
  else
    puts("archer: everything works");
  return doctor.problems ? EXIT_FAILURE : EXIT_SUCCESS;
}
