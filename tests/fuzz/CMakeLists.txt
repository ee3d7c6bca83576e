if(NOT ARCHER_BUILD_COMMAND)
  return()
endif()

# libFuzzer needs clang whatever builds the product, so a script builds the fuzzer itself. This
# target only holds the source to the project's warnings and linters.
add_library(log-fuzzer-source OBJECT log_fuzzer.c)
target_link_libraries(log-fuzzer-source PRIVATE archer-cli-settings)

add_test(NAME fuzz-log
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run-fuzzer ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}
          -seed=1 -runs=5000 -max_len=2048)
set_tests_properties(fuzz-log PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900 LABELS thorough ENVIRONMENT
  "CFLAGS=-idirafter ${ARCHER_jansson_INCLUDE};LDLIBS=${ARCHER_jansson_LIBRARY}")
