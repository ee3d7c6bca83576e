if(NOT ARCHER_BUILD_COMMAND)
  return()
endif()
archer_lit_suite(cli)

# The same suite again, with the command built under AddressSanitizer and UBSan.
include(CheckCSourceCompiles)
set(sanitizers -fsanitize=address,undefined -fno-sanitize-recover=all)
list(JOIN sanitizers " " CMAKE_REQUIRED_FLAGS)
check_c_source_compiles("int main(void) { return 0; }" ARCHER_HAS_SANITIZERS)
if(NOT ARCHER_HAS_SANITIZERS OR NOT ARCHER_BUILD_LIBRARY)
  add_test(NAME cli-sanitized COMMAND sh -c
    "echo 'Skipped: needs libarcher and the ASan and UBSan runtimes of the compiler.'; exit 77")
  set_tests_properties(cli-sanitized PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/cli/*.c)
add_executable(archer-sanitized EXCLUDE_FROM_ALL ${sources} Inputs/sanitizer_options.c)
target_compile_options(archer-sanitized PRIVATE -O0 ${sanitizers})
target_link_options(archer-sanitized PRIVATE ${sanitizers})
target_link_libraries(archer-sanitized PRIVATE archer-cli-settings)
set_target_properties(archer-sanitized PROPERTIES EXPORT_COMPILE_COMMANDS OFF)

add_test(NAME cli-sanitized-build
  COMMAND ${CMAKE_COMMAND} --build ${PROJECT_BINARY_DIR} --target archer-sanitized --parallel 2)
add_test(NAME cli-sanitized
  COMMAND ${ARCHER_PYTHON} ${ARCHER_LIT} -v --show-unsupported
          --param archer=$<TARGET_FILE:archer-sanitized> ${CMAKE_CURRENT_BINARY_DIR})
set_tests_properties(cli-sanitized-build PROPERTIES FIXTURES_SETUP sanitized-command)
set_tests_properties(cli-sanitized PROPERTIES FIXTURES_REQUIRED sanitized-command TIMEOUT 1800)
set_tests_properties(cli-sanitized-build cli-sanitized PROPERTIES LABELS thorough)
# Both suites write to the same scratch files.
set_tests_properties(cli cli-sanitized PROPERTIES RESOURCE_LOCK cli-scratch)
