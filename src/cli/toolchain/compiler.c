#include "toolchain/compiler.h"

static const char c_probe[] = "#include <omp.h>\nint main(void) { return omp_get_thread_num(); }\n";
static const char clang_packages[] = "clang-19, libomp-19-dev and libclang-rt-19-dev";

const struct language language_c = {
    .subcommand = "cc",
    .variable = "ARCHER_CC",
    .kinds = "clang",
    .drivers = (const char *const[]){"clang", NULL},
    .packages = clang_packages,
    .suffix = "c",
    .probe = c_probe,
};
const struct language language_cxx = {
    .subcommand = "c++",
    .variable = "ARCHER_CXX",
    .kinds = "clang++",
    .drivers = (const char *const[]){"clang++", NULL},
    .packages = clang_packages,
    .suffix = "cpp",
    .probe = c_probe,
};
// gfortran is first because it compiles far more of OpenMP.
const struct language language_fortran = {
    .subcommand = "fortran",
    .variable = "ARCHER_FC",
    .kinds = "gfortran or flang",
    .drivers = (const char *const[]){"gfortran", "flang", "flang-new", NULL},
    .packages = "gfortran and libomp-19-dev",
    .suffix = "f90",
    .probe = "use omp_lib\nprint *, omp_get_thread_num()\nend\n",
};
