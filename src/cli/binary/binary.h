// What executables and shared libraries tell about their code.
#pragma once

#include "abi/facts.h"
#include "model/result.h"
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <gelf.h>

struct symbol {
  const char *name; // Not pooled, but lasts as long as the file's Elf does.
  uint64_t start, size;
  bool has_plugin; // It was built with the plugin.
};

struct code_section {
  uint64_t start, size;
  const unsigned char *bytes;
};

// A call that hands an outlined body to the OpenMP runtime.
struct fork {
  uint64_t start, end; // A run record names it by a return address in (start, end].
  const char *kind;    // "parallel", "teams" or "task".
  bool instrumented;
  // Where its directive is: one place, or several if the compiler merged the calls of several.
  LIST(struct place) places;
};

struct binary {
  Dwfl_Module *module;
  Elf *elf;
  long modified;     // In nanoseconds since 1970.
  bool instrumented; // Some of its code was compiled for the sanitizer.
  bool has_target_regions;
  bool decodable;                // Its code is x86-64.
  LIST(struct symbol) functions; // By address.
  string_list needed, imports, instrumented_files;
  LIST(struct code_section) code; // Empty unless it is decodable.
  struct table import_by_slot, frames_by_address;
  bool has_read_forks;  // See forks_read.
  bool has_other_forks; // There are more than these, in machine code that we cannot decode.
  LIST(struct fork) forks;
};

// binary.c: the file and its symbols.

// NULL unless the path is an ELF file. One file gives one object, which lasts as long as the
// command does, even if the file is removed.
struct binary *binary_open(const char *path);
// MPICH and its derivatives. They run under one lock, which the sanitizer sees.
#define MPICH_MODULES "libmpich", "libmpi.so.12", "libmpifort"
// The first of the directly needed libraries whose name starts with one of `prefixes`, or NULL.
const char *binary_first_needed(const struct binary *binary, const char *const *prefixes);
// Whether a function whose name starts with one of `prefixes` is imported, or defined.
bool binary_imports(const struct binary *binary, const char *const *prefixes);
bool binary_defines(const struct binary *binary, const char *const *prefixes);
struct symbol *binary_function_at(const struct binary *binary, uint64_t address);

// lines.c: the debug information.

// NULL if there is none.
Dwarf *binary_dwarf(const struct binary *binary);
// The compilation unit that holds an address.
bool binary_find_unit(const struct binary *binary, uint64_t address, Dwarf_Die *unit);
// The compiler's name and, from gcc, its flags; or NULL.
const char *binary_unit_producer(Dwarf_Die *unit);
// The path of a file that a unit names; NULL for NULL.
const char *binary_source_path(Dwarf_Die *unit, const char *file);
// The file, line and column of a row of a unit's line table; all zero for NULL.
struct frame binary_row_frame(Dwarf_Die *unit, Dwarf_Line *row);
// One frame for each function that is inlined at an address, innermost first, and then one for the
// function that holds them. They have the linker's names, and no module.
frame_list binary_frames(struct binary *binary, uint64_t address);
// The innermost of those, under the user's name for it.
struct place binary_place(struct binary *binary, uint64_t address);
// The line that a function starts at, before any that were inlined there.
struct place binary_entry_place(const struct binary *binary, const struct symbol *function);

// The user's name for the function that a symbol is, or was outlined from: "mesh::refine<3>".
// NULL for NULL, and for an outlined function that is not named after its origin.
const char *function_name_of(const char *symbol);
// As the sanitizer would print it, with its parameters. NULL for NULL.
const char *function_name_demangled(const char *symbol);

// plugin_sites.c: what the compiler plugin has recorded in a binary, for any processor.

// A walk through the records of one kind. All zero but for the first three members is its start.
struct record_walk {
  Elf *elf;
  enum fact_kind kind;
  size_t size; // Of the kind's struct.
  Elf_Scn *section;
  const char *at, *end;
};

// Copies the next whole record of this version, and gives its string; NULL after the last.
const char *plugin_record_next(struct record_walk *walk, void *record);
// Marks the plugin's functions, and adds their forks.
void plugin_sites_read(struct binary *binary);

// x86/: instructions are decoded by their bytes at any address, so a match counts only if its
// target is a known function.

struct call {
  uint64_t from;       // Where the search goes on.
  uint64_t start, end; // The end is the return address.
  const char *callee;
};

// NULL unless all `size` bytes are code.
const unsigned char *machine_bytes(const struct binary *binary, uint64_t address, size_t size);
// The target of an instruction that is `opcode` and a 32-bit distance, or 0.
uint64_t machine_target(const struct binary *binary, uint64_t address, const char *opcode);
// Finds the next call to a named function, up to `limit`.
bool machine_next_call(const struct binary *binary, struct call *call, uint64_t limit);

bool instrumentation_is_anywhere(const struct binary *binary);
bool instrumentation_is_in_unit(const struct binary *binary, Dwarf_Die *unit);
bool instrumentation_is_in_function(const struct binary *binary, const struct symbol *function);
// Of the function that holds an address or, without symbols, of the whole binary.
bool instrumentation_covers(const struct binary *binary, uint64_t address);

// Adds the forks of code that was built without the plugin, unless that is done.
void forks_read(struct binary *binary);
const struct fork *forks_find(struct binary *binary, uint64_t return_address);

// Whether the compiler made this function of a construct's body.
static inline bool forks_is_body(const struct symbol *function) {
  return string_has_any(function->name, STRING_ARRAY(".omp_outlined", "._omp_fn.", ".omp_par"));
}
