// What the files of this folder share to make a checked build.
#pragma once

#include "toolchain/compiler.h"

// arguments.c: what a compiler's command line asks for.
struct intent {
  const char *output;
  bool has_input;        // False for questions such as -v and --version.
  bool opts_out;         // Turns the sanitizer off.
  bool opts_out_in_vain; // It links code that needs the sanitizer all the same.
  bool links;            // Makes a program or a shared library.
  bool links_partially;
  bool shared, lto, uses_lld, reads_stdin;
  bool links_gcc_runtime; // Names libgfortran or libgomp, as a link of gcc's objects does.
};
struct intent arguments_intent(string_list arguments);
// The words with those of their response files in place. The caller frees the list.
string_list arguments_expand(string_list arguments);

// command.c: adds the plugin, and each of our -mllvm options that the command lacks, since clang 14
// refuses one that is given twice. With no plugin, those keep the code free of vectors.
void command_add_llvm_options(string_list *command, const char *plugin);

// plugin.c: a vendor's compiler may have the number of the plugin's LLVM, and yet not load it.
bool plugin_loads(const struct compiler *compiler, const char *plugin);

// flang.c: does what flang's command asks, for checking. See compiler_run.
int flang_run(string_list command, struct intent intent);

// flang_jobs.c: the steps that an LLVM driver would run, as its -### prints them.
struct jobs {
  LIST(string_list) steps;
  const char *banner;      // What -v prints before the steps.
  const char *diagnostics; // The driver's own warnings and errors.
};
// False if the driver refuses the command. Free `jobs` in either case.
bool jobs_ask(struct jobs *jobs, string_list command);
void jobs_free(struct jobs *jobs);

// resolvers.c: whether a checked module has an ifunc resolver; see src/bridge/resolvers.
bool resolvers_need_guards(const char *module);
