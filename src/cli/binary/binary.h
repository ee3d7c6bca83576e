// What executables and shared libraries tell about their code.
#pragma once

#include "abi/facts.h"
#include "model/finding.h"
#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <gelf.h>

// The symbols and machine code of an ELF file. Instructions are decoded for x86-64 only, and by
// their bytes at any address, so a match counts only if its target is a known function.

struct symbol {
  const char *name; // Not pooled, but lasts as long as the file's Elf does.
  uint64_t start, size;
};

struct machine_section {
  uint64_t start, size;
  Elf_Scn *section;
  const unsigned char *bytes; // Read on first use.
};

struct machine {
  bool decodable;
  LIST(struct symbol) functions; // By address.
  string_list imports;
  string_list instrumented_files;
  struct table import_by_slot;
  LIST(struct machine_section) code;
};

struct call {
  uint64_t start;
  uint64_t end; // The return address.
  const char *callee;
};

void machine_read(struct machine *machine, Dwfl_Module *module);
// Whether a function whose name starts with one of `prefixes` is imported, or defined.
bool machine_imports(const struct machine *machine, const char *const *prefixes);
bool machine_defines(const struct machine *machine, const char *const *prefixes);
const struct symbol *machine_function_at(const struct machine *machine, uint64_t address);
// NULL unless all `size` bytes are code.
const unsigned char *machine_bytes(struct machine *machine, uint64_t address, size_t size);
// The target of an instruction that is `opcode` and a 32-bit distance, or 0.
uint64_t machine_target(struct machine *machine, uint64_t address, const char *opcode);
// Finds the first call to a named function from call->end up to `limit`.
bool machine_next_call(struct machine *machine, struct call *call, uint64_t limit);

bool instrumentation_is_anywhere(struct machine *machine);
bool instrumentation_covers_unit(struct machine *machine, Dwarf_Die *unit);
// Whether a function of an instrumented binary is instrumented. Either may be NULL.
bool instrumentation_covers(struct machine *machine, const struct symbol *function,
                            Dwarf_Die *unit);

// What the compiler plugin has recorded in a binary, for any processor.

struct plugin_site {
  struct site_record record;
  const char *file;
};

typedef LIST(struct plugin_site) plugin_site_list;

// By address. Empty if nothing was built with the plugin.
plugin_site_list plugin_sites_read(Elf *elf);
// Whether any lies in a function.
bool plugin_sites_within(plugin_site_list sites, uint64_t start, uint64_t size);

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

// Executables and shared libraries: their lines, and whether they were compiled for the sanitizer.

struct binary;

// NULL unless the path is an ELF file. One file gives one object, which lasts as long as the
// command does, even if the file is removed.
struct binary *binary_open(const char *path);
// NULL without debug information.
Dwarf *binary_dwarf(const struct binary *binary);
// The compilation unit that holds an address, if it has debug information.
bool binary_find_unit(const struct binary *binary, uint64_t address, Dwarf_Die *unit);
// The unit's line table, and in it the number of the first row at or after an address.
size_t binary_first_row(Dwarf_Die *unit, uint64_t address, Dwarf_Lines **lines);
// The compiler's name and, from gcc, its flags; or NULL.
const char *binary_unit_producer(Dwarf_Die *unit);
// The linker's name of a function's entry, or else its plain one.
const char *binary_scope_symbol(Dwarf_Die *scope);
// The path of a file that a unit names.
const char *binary_source_path(Dwarf_Die *unit, const char *file);
struct machine *binary_machine(struct binary *binary);
// In nanoseconds since 1970.
long binary_modified(const struct binary *binary);
// MPICH and its derivatives. They run under one lock, which the sanitizer sees.
#define MPICH_MODULES "libmpich", "libmpi.so.12", "libmpifort"
// The first of the directly needed libraries whose name starts with one of `prefixes`, or NULL.
const char *binary_first_needed(const struct binary *binary, const char *const *prefixes);
// Whether any of its code is.
bool binary_is_instrumented(struct binary *binary);
plugin_site_list binary_plugin_sites(struct binary *binary);
// Whether the function that holds an address was built with the plugin. False without symbols.
bool binary_function_has_plugin(struct binary *binary, uint64_t address);

struct code_place {
  const char *function;
  const char *file;
  long line, column;
  bool instrumented; // Of the function or, without symbols, of the whole binary.
};

const struct code_place *binary_place(struct binary *binary, uint64_t address);
// The line that a function starts at, before any that were inlined there.
const struct code_place *binary_entry_place(struct binary *binary, const struct symbol *function);

// The user's name for the function that a symbol is, or was outlined from: "mesh::refine<3>".
// NULL for NULL, and for an outlined function that is not named after its origin.
const char *function_name_of(const char *symbol);
// As the sanitizer would print it, with its parameters. NULL for NULL.
const char *function_name_demangled(const char *symbol);

// The calls in a binary that hand an outlined body to the OpenMP runtime.

struct fork {
  uint64_t offset;  // The return address, which is how a run record names it,
  uint64_t slack;   // or up to this many bytes after it.
  const char *kind; // "parallel", "teams" or "task".
  // Where its directive is: one place, or several if the compiler merged the calls of several.
  LIST(struct code_place) places;
};

struct forks {
  bool unreadable;         // The binary has such calls, in machine code that we cannot decode.
  LIST(struct fork) calls; // By address.
};

// Whether the compiler made this function of a construct's body.
static inline bool forks_is_body(const struct symbol *function) {
  return string_has(function->name, ".omp_outlined") || string_has(function->name, "._omp_fn.");
}

// From the plugin's records, and for other code from its instructions. Read on first use, and kept.
const struct forks *forks_of(struct binary *binary);
const struct fork *forks_find(const struct forks *forks, uint64_t return_address);

// Finds the forks of code that was built without the plugin.
void decode_forks(struct forks *forks, struct binary *binary);
