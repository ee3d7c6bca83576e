// What is known of a program before it runs.
#include "binary/binary.h"
#include "launch/launch.h"

static struct binary *open_program(const char *name) {
  const char *path = path_find_program(name);
  return path ? binary_open(path) : NULL;
}

const char *program_needs(const char *name, const char *const *library_prefixes) {
  const struct binary *program = open_program(name);
  return program ? binary_first_needed(program, library_prefixes) : NULL;
}

const char *program_openmp_runtime(const char *name) {
  return program_needs(name, STRING_ARRAY("libomp", "libiomp", "libgomp"));
}

bool program_is_instrumented(const char *name) {
  struct binary *program = open_program(name);
  return program && program->instrumented;
}

bool program_is_launcher(const char *name) {
  return string_starts_any(
      path_name(name), STRING_ARRAY("mpirun", "mpiexec", "orterun", "prterun", "srun", "aprun"));
}
