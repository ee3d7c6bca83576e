# The archer command.
function(archer_require name header package)
  find_path(ARCHER_${name}_INCLUDE ${header})
  find_library(ARCHER_${name}_LIBRARY ${name})
  if(NOT ARCHER_${name}_INCLUDE OR NOT ARCHER_${name}_LIBRARY)
    message(FATAL_ERROR "The archer command needs lib${name}: install ${package}, "
                        "or build only the library with -DARCHER_BUILD_COMMAND=OFF.")
  endif()
  target_include_directories(archer-cli-settings SYSTEM INTERFACE ${ARCHER_${name}_INCLUDE})
  target_link_libraries(archer-cli-settings INTERFACE ${ARCHER_${name}_LIBRARY})
endfunction()

# What any build of these sources needs; the tests make sanitized and fuzzing ones.
add_library(archer-cli-settings INTERFACE)
archer_require(jansson jansson.h libjansson-dev)
archer_require(dw elfutils/libdw.h libdw-dev)
archer_require(elf gelf.h libelf-dev)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
target_compile_definitions(archer-cli-settings INTERFACE ARCHER_BIN_TO_LIB="${bin_to_lib}")
target_include_directories(archer-cli-settings INTERFACE ${CMAKE_CURRENT_SOURCE_DIR}
  ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(archer-cli-settings INTERFACE ${CMAKE_DL_LIBS})

foreach(name CHECKED_FLAGS C_FLAGS LLVM_OPTIONS LLVM_SCALAR_OPTIONS CLANG_FLAGS GCC_FLAGS GCC_C_FLAGS)
  list(JOIN ARCHER_${name} "\", \"" ${name})
endforeach()
configure_file(toolchain/flags.h.in toolchain/flags.h @ONLY)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(archer-cli OBJECT ${sources})
# These are embedded with .incbin, whose include path is lost under LTO.
file(GLOB assets CONFIGURE_DEPENDS help.txt report/*.css report/*.js launch/*.py)
set_source_files_properties(main.c report/html.c launch/python.c PROPERTIES
  OBJECT_DEPENDS "${assets}" COMPILE_OPTIONS -fno-lto)
target_link_libraries(archer-cli PUBLIC archer-cli-settings)

add_executable(archer-command main.c)
set_target_properties(archer-command PROPERTIES OUTPUT_NAME archer)
target_link_libraries(archer-command PRIVATE archer-cli)
add_dependencies(archer-command archer-bridge archer-gcc-bridge archer-resolver-bridge)
install(TARGETS archer-command RUNTIME DESTINATION ${CMAKE_INSTALL_BINDIR})

foreach(name archer-cc archer-c++ archer-fortran)
  file(CREATE_LINK archer ${PROJECT_BINARY_DIR}/${name} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${name} DESTINATION ${CMAKE_INSTALL_BINDIR})
endforeach()

# The manual page is the help, with a paragraph for each row of the table of options.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS help.txt options.def)
file(READ options.def rows)
string(REGEX REPLACE "//[^\n]*\n|\"\n +\"" "" rows "${rows}")
set(text "[^\"]*\"([^\"]*)\"")
string(REGEX REPLACE "${text}${text}${text}\\)\n" ".TP\n.B \\1\n\\2\n.br\n\\3\n" rows "${rows}")
string(REPLACE ".br\n\n" "" rows "${rows}")
file(READ help.txt MANUAL)
string(REPLACE "\nExamples:" ".SH OPTIONS\n.fi\n${rows}\nExamples:" MANUAL "${MANUAL}")
foreach(heading Subcommands Examples "Exit status" Environment Files)
  string(TOUPPER ${heading} capitals)
  string(REGEX REPLACE "\n?${heading}:\n" ".SH ${capitals}\n.nf\n" MANUAL "${MANUAL}")
endforeach()
string(REPLACE "-" "\\-" MANUAL "${MANUAL}")
configure_file(archer.1.in ${PROJECT_BINARY_DIR}/archer.1 @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/archer.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
