#include "toolchain/compiler.h"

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

// `cc`, `mpif90` and vendors' names may stand for either compiler.
struct compiler compiler_identify(string_list words, const struct language *language) {
  static const char major[] = "#define __clang_major__ ";
  const char *dialect = language == &language_c ? "c" : "c++", *answer;
  if (language == &language_fortran) {
    bool is_flang =
        string_after(path_name(words.items[0]), "flang") ||
        (capture_run(words, WORDS("--version"), &answer) == 0 && string_has(answer, "flang"));
    return (struct compiler){words, language, .family = is_flang ? FAMILY_FLANG : FAMILY_GCC};
  }
  if (capture_run(words, WORDS("-w", "-dM", "-E", "-x", dialect, "/dev/null"), &answer) != 0 ||
      !string_has(answer, major))
    return (struct compiler){words, language, .family = FAMILY_GCC};
  long version = strtol(strstr(answer, major) + strlen(major), NULL, 10);
  return (struct compiler){words, language, FAMILY_CLANG, version, answer};
}
