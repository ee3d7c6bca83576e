// How to get a checked build of a given program.
#include "binary/binary.h"
#include "judge/judge.h"

static const struct language_advice {
  const char *subcommand, *mpi_variable, *mpi_wrapper;
} c = {"cc", "CC", "mpicc"}, cxx = {"c++", "CXX", "mpicxx"}, fortran = {"fortran", "FC", "mpif90"};

static const struct language_advice *language_of(struct binary *binary) {
  // flang's runtime is linked statically.
  if (binary_first_needed(binary, STRING_ARRAY("libgfortran")) ||
      binary_defines(binary, STRING_ARRAY("_QQmain", "_FortranA")))
    return &fortran;
  return binary_first_needed(binary, STRING_ARRAY("libstdc++", "libc++")) ? &cxx : &c;
}

const char *advice_how_to_build(const char *path) {
  struct binary *binary = path ? binary_open(path) : NULL;
  if (!binary)
    return "build it with `archer cc`, `archer c++` or `archer fortran`";
  const struct language_advice *language = language_of(binary);
  if (!binary_first_needed(binary, STRING_ARRAY("libmpi")))
    return string_format("build it with `archer %s`", language->subcommand);
  bool is_mpich = binary_first_needed(binary, STRING_ARRAY(MPICH_MODULES));
  return string_format("build it with `archer %s` as MPI's compiler: `%s_%s=archer-%s %s`",
                       language->subcommand, is_mpich ? "MPICH" : "OMPI", language->mpi_variable,
                       language->subcommand, language->mpi_wrapper);
}
