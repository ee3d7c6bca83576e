// gcc checks plain assignments only. It turns a built-in function into loads and stores after that
// pass. The line table tells which lines have code, and the source which of those use one.
#include "symbolize/symbolize.h"

// Without optimization, gathers and their kin are macros, so they have the user's line.
static bool is_vector_access(const char *text) {
  static const char *const accesses[] = {"movnt", "gather", "scatter",    "lddqu", "maskmov",
                                         "load",  "store",  "vbroadcast", NULL};
  return string_has_any(text,
                        STRING_ARRAY("i32gather_", "i64gather_", "i32scatter_", "i64scatter_")) ||
         (string_has(text, "__builtin_ia32_") && string_has_any(text, accesses));
}

static bool is_assembly_on_memory(const struct node *statement) {
  if (statement && token_in(statement->first, "asm __asm __asm__"))
    EACH_TOKEN (token, statement->first, statement->body)
      if (token_in(token, "\"m\" \"=m\" \"+m\""))
        return true;
  return false;
}

// gfortran assigns a whole array or string of known size with a built-in function.
static bool assigns_shared_array(const struct node *statement) {
  const struct reference *target = statement ? statement->first->reference : NULL;
  if (!target || target->role != ROLE_WRITE || (target->subscripted && !target->is_section))
    return false;
  const struct node *team = directive_around(statement, OMP_CONCURRENT);
  for (const struct node *at = team; at; at = directive_around(at->parent, OMP_CONCURRENT))
    if (directive_lists(at, PRIVATIZING_CLAUSES, target->name->text))
      return false;
  const struct reference *declaration = declaration_find(target->name);
  if (!declaration)
    return node_find(&statement->tree->root, "none"); // With `implicit none`, it is a module's.
  bool is_local = node_around(declaration->name->statement, NODE_FUNCTION) ==
                      node_around(statement, NODE_FUNCTION) &&
                  !(declaration->attributes & (IS_ALIAS | IS_STATIC | IS_IN_COMMON));
  bool is_scalar_number = (declaration->attributes & (IS_NUMBER | IS_ARRAY)) == IS_NUMBER;
  return (team || !is_local) && !is_scalar_number;
}

// A copy that gcc leaves to libc, or makes a plain assignment of, is checked by a call.
static bool is_unchecked(const char *file, long line, bool has_call) {
  static const char *const copies[] = {"__builtin_mem", "__builtin_strcpy", "__builtin_strncpy",
                                       "__builtin_bzero", NULL};
  const char *text = source_line(source_open(file), line);
  if (text && fortran_is_source(file))
    return !has_call && assigns_shared_array(tree_statement_at(tree_open(file), line, LONG_MAX));
  if (string_has(text, "asm"))
    return is_assembly_on_memory(tree_statement_at(tree_open(file), line, LONG_MAX));
  return is_vector_access(text) || (!has_call && string_has_any(text, copies));
}

static uint64_t key_of(struct frame line) {
  return digest_number(STRING_KEY(line.file), line.line);
}

void gcc_gaps_add(string_list *gaps, struct binary *binary, const struct symbol *function,
                  Dwarf_Die *unit) {
  // The check of a plain read may be for no more than the copy's address.
  static const char *const checked[] = {"__tsan_write", "_range", "__tsan_atomic", "mem", "str",
                                        "_gfortran_",   NULL};
  uint64_t end = function->start + function->size;
  SCOPED struct table calling = {0};
  for (struct call call = {.from = function->start}; machine_next_call(binary, &call, end);)
    if (string_has_any(call.callee, checked))
      table_mark(&calling, key_of(binary_row_frame(unit, dwarf_getsrc_die(unit, call.start))));
  SCOPED struct table seen = {0};
  for (uint64_t at = function->start; at < end; at++) {
    Dwarf_Line *row = dwarf_getsrc_die(unit, at);
    if (!table_mark(&seen, NUMBER_KEY((uintptr_t)row)))
      continue;
    struct frame line = binary_row_frame(unit, row);
    if (!line.file || !table_mark(&seen, key_of(line)) ||
        !is_unchecked(line.file, line.line, table_get(&calling, key_of(line))))
      continue;
    const char *inlined = binary_place(binary, at).function;
    *LIST_ADD(*gaps) = string_after(inlined, "_m")
                           ? inlined
                           : string_format("%s:%ld", path_name(line.file), line.line);
  }
}

static bool is_struct(Dwarf_Die *die) {
  Dwarf_Attribute attribute;
  Dwarf_Die type;
  if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type) ||
      dwarf_peel_type(&type, &type) != 0)
    return false;
  int tag = dwarf_tag(&type);
  bool is_tag_type = dwarf_bytesize(&type) == 1;
  return !is_tag_type &&
         (tag == DW_TAG_structure_type || tag == DW_TAG_class_type || tag == DW_TAG_union_type);
}

bool gcc_gaps_passes_struct(const struct symbol *function, Dwarf_Die *unit) {
  SCOPED Dwarf_Die *scopes = NULL;
  Dwarf_Die parameter;
  if (dwarf_getscopes(unit, function->start, &scopes) <= 0 ||
      dwarf_tag(scopes) != DW_TAG_subprogram)
    return false;
  // Fortran passes its arguments by reference.
  for (int status = fortran_is_source(dwarf_diename(unit)) ? 1 : dwarf_child(scopes, &parameter);
       status == 0; status = dwarf_siblingof(&parameter, &parameter))
    if (dwarf_tag(&parameter) == DW_TAG_formal_parameter && is_struct(&parameter))
      return true;
  return is_struct(scopes);
}
