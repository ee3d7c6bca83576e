#include "toolchain/compiler.h"

#include <elf.h>

static const char c_probe[] = "#include <omp.h>\nint main(void) { return omp_get_thread_num(); }\n";
static const char fortran_probe[] = "use omp_lib\nprint *, omp_get_thread_num()\nend\n";
static const char clang_packages[] = "clang-19, libomp-19-dev and libclang-rt-19-dev";

const struct language language_c = {"cc",           "ARCHER_CC", "c",      c_probe,
                                    clang_packages, "clang",     {"clang"}};
const struct language language_cxx = {"c++",          "ARCHER_CXX", "cpp",      c_probe,
                                      clang_packages, "clang++",    {"clang++"}};
// gfortran is first because it compiles far more of OpenMP.
const struct language language_fortran = {"fortran",
                                          "ARCHER_FC",
                                          "f90",
                                          fortran_probe,
                                          "gfortran and libomp-19-dev",
                                          "gfortran or flang",
                                          {"gfortran", "flang", "flang-new"}};

// clang takes as long to start as to compile a small file, so its answer is kept. A wrapper's is
// not, since the environment may give it another compiler.
static void ask_for_macros(string_list words, const char *dialect, const char **macros) {
  const char *program = path_resolve(path_find_program(words.items[0]));
  bool is_clang =
      string_after(path_name(program), "clang") && string_after(path_start(program), ELFMAG);
  const char *cache = is_clang ? cache_file(WORDS(program), words_quote(words)) : "/dev/null";
  *macros = path_contents(cache);
  if (!**macros &&
      capture_run(words, WORDS("-w", "-dM", "-E", "-x", dialect, "/dev/null"), macros) == 0)
    output_file_write(cache, *macros);
}

// `cc`, `mpif90` and vendors' names may stand for either compiler.
struct compiler compiler_identify(string_list words, const struct language *language) {
  static const char major[] = "#define __clang_major__ ";
  const char *answer;
  if (language == &language_fortran) {
    bool is_flang =
        string_after(path_name(words.items[0]), "flang") ||
        (capture_run(words, WORDS("--version"), &answer) == 0 && string_has(answer, "flang"));
    return (struct compiler){words, language, .family = is_flang ? FAMILY_FLANG : FAMILY_GCC};
  }
  ask_for_macros(words, language == &language_c ? "c" : "c++", &answer);
  const char *version = string_after(strstr(answer, major), major);
  if (!version)
    return (struct compiler){words, language, .family = FAMILY_GCC};
  return (struct compiler){words, language, FAMILY_CLANG, strtol(version, NULL, 10), answer};
}
