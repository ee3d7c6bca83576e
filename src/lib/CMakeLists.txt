file(GLOB omp_header_folders /usr/lib/llvm-*/lib/clang/*/include)
list(SORT omp_header_folders COMPARE NATURAL ORDER DESCENDING)
execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=include
  OUTPUT_VARIABLE compiler_headers OUTPUT_STRIP_TRAILING_WHITESPACE)
find_file(ARCHER_OMP_TOOLS_HEADER omp-tools.h HINTS ${compiler_headers} PATHS ${omp_header_folders})
if(NOT ARCHER_OMP_TOOLS_HEADER)
  message(FATAL_ERROR "omp-tools.h was not found. Install LLVM's OpenMP runtime (libomp-19-dev on "
    "Debian, libomp-devel on Fedora), or set ARCHER_OMP_TOOLS_HEADER to the file.")
endif()
# Its folder also holds clang's stddef.h, which another compiler must not see.
configure_file(${ARCHER_OMP_TOOLS_HEADER} omp/omp-tools.h COPYONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
file(GLOB adapter CONFIGURE_DEPENDS ../tsan/*.c ../tsan/private/*.c)
add_library(archer_objects OBJECT ${sources} ${adapter})
target_include_directories(archer_objects PUBLIC . ${PROJECT_SOURCE_DIR}/include)
target_include_directories(archer_objects SYSTEM PUBLIC ${CMAKE_CURRENT_BINARY_DIR}/omp)
set_target_properties(archer_objects PROPERTIES
  POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
# The library runs inside TSan's view of the program. It must not be instrumented, and the compiler
# must not turn its loops into calls to memset, which TSan would check.
target_compile_options(archer_objects PRIVATE -fno-sanitize=all -fno-builtin -fno-plt
  $<$<C_COMPILER_ID:GNU>:-fno-tree-loop-distribute-patterns>)

# Hooks end in tail calls, and the checks' copies of records must not call memcpy.
file(GLOB_RECURSE optimized check/*.c memory/*.c ../tsan/tsan.c ompt/program_hooks.c ../tsan/atomics.c)
set_source_files_properties(${optimized} PROPERTIES COMPILE_OPTIONS -O2)

# nodelete: libomp unloads its tool at a hard pause, while import slots still point into it.
add_library(archer_shared SHARED $<TARGET_OBJECTS:archer_objects>)
target_link_options(archer_shared PRIVATE LINKER:-z,nodelete LINKER:-z,now LINKER:--as-needed
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map -fno-sanitize=all)
target_link_libraries(archer_shared PRIVATE ${CMAKE_DL_LIBS} pthread)
set_target_properties(archer_shared PROPERTIES OUTPUT_NAME archer)

# One object with one global symbol, so that our names cannot clash with the program's.
add_custom_command(OUTPUT archer.o
  COMMAND ${CMAKE_LINKER} -r -o archer.o $<TARGET_OBJECTS:archer_objects>
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden archer.o
  DEPENDS archer_objects $<TARGET_OBJECTS:archer_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(archer_static STATIC archer.o)
set_target_properties(archer_static PROPERTIES LINKER_LANGUAGE C)

install(TARGETS archer_shared archer_static DESTINATION ${ARCHER_PRIVATE_LIBDIR})
# libomp loads any libarcher.so on the loader's path into every program, in place of LLVM's. So these
# links are a component of their own, which the packages leave out.
foreach(name libarcher.so libarcher_static.a)
  file(CREATE_LINK archer/${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.link SYMBOLIC)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/${name}.link RENAME ${name} TYPE LIB COMPONENT default-tool)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/archer TYPE INCLUDE)
