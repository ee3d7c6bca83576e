#include "explain/access/access.h"

enum { DEEPEST_SCOPE = 100 };

typedef LIST(struct debug_variable) variable_list;

// The variables of one compilation unit, or the globals of a whole binary.
struct index {
  struct table by_name;
  struct table names; // Of anything, as a set.
  LIST(Dwarf_Die) common_blocks;
  bool of_globals;
  const char *producer;
};

struct scope {
  Dwarf_Die *function;
  bool outlined;
  const char *common;
  int depth;
};

static struct table indexes, index_by_address;

// dwarf_decl_file takes file 0 for none, which in DWARF 5 is the unit's own.
static const char *declaring_file(Dwarf_Die *die) {
  Dwarf_Attribute attribute;
  Dwarf_Die unit;
  Dwarf_Files *files;
  Dwarf_Word number;
  if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attribute), &number) != 0 ||
      !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
      dwarf_getsrcfiles(&unit, &files, NULL) != 0)
    return NULL;
  const char *file = dwarf_filesrc(files, number, NULL, NULL);
  return file ? binary_source_path(&unit, file) : NULL;
}

void debug_locate(struct debug_variable *variable) {
  dwarf_decl_line(&variable->die, &variable->line);
  variable->file = declaring_file(&variable->die);
}

bool debug_type_of(Dwarf_Die *die, Dwarf_Die *type) {
  Dwarf_Attribute attribute;
  return dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), type) &&
         dwarf_peel_type(type, type) == 0;
}

static void read_location(struct debug_variable *variable) {
  Dwarf_Attribute attribute;
  Dwarf_Op *operations;
  size_t count;
  if (!dwarf_attr(&variable->die, DW_AT_location, &attribute) ||
      dwarf_getlocation(&attribute, &operations, &count) != 0 || !count)
    return;
  unsigned last = operations[count - 1].atom;
  variable->is_static = count == 1 && (last == DW_OP_addr || last == DW_OP_addrx);
  variable->is_thread_local = last == DW_OP_form_tls_address || last == DW_OP_GNU_push_tls_address;
}

static void add_variable(struct index *index, Dwarf_Die *die, struct scope scope) {
  const char *name = dwarf_diename(die);
  if (!name)
    return;
  Dwarf_Die *place = scope.function && string_is(name, "this") ? scope.function : die;
  struct debug_variable variable = {*place, .is_copy = scope.outlined, .common = scope.common};
  debug_locate(&variable);
  variable.die = *die;
  read_location(&variable);
  variable.is_static = variable.is_static || scope.common || index->of_globals;
  variable_list *list = TABLE_AT(&index->by_name, NAME_KEY(string_keep(name)), variable_list);
  *LIST_ADD(*list) = variable;
}

static void add_children(struct index *index, Dwarf_Die *parent, struct scope scope) {
  Dwarf_Die die;
  if (scope.depth++ > DEEPEST_SCOPE)
    return;
  for (int last = dwarf_child(parent, &die); !last; last = dwarf_siblingof(&die, &die)) {
    struct scope inner = scope;
    int tag = dwarf_tag(&die);
    if (!index->of_globals && dwarf_diename(&die))
      table_mark(&index->names, STRING_KEY(dwarf_diename(&die)));
    if (tag == DW_TAG_variable || tag == DW_TAG_formal_parameter) {
      add_variable(index, &die, scope);
    } else if (tag == DW_TAG_common_block) {
      *LIST_ADD(index->common_blocks) = die;
      inner.common = dwarf_diename(&die);
      add_children(index, &die, inner);
    } else if (tag == DW_TAG_subprogram && !index->of_globals) {
      inner.function = &die;
      inner.outlined = string_has(dwarf_diename(&die), "omp_");
      add_children(index, &die, inner);
    } else if (tag == DW_TAG_namespace || tag == DW_TAG_module || tag == DW_TAG_lexical_block ||
               tag == DW_TAG_enumeration_type ||
               (scope.function && tag == DW_TAG_structure_type)) { // gcc's lambdas.
      add_children(index, &die, inner);
    }
  }
}

// Gives whether the index is new, and so still empty.
static bool open_index(const void *identity, struct index **index) {
  size_t known = indexes.count;
  *index = TABLE_AT(&indexes, NAME_KEY(identity), struct index);
  return indexes.count > known;
}

static struct index *unit_index(const struct frame *frame) {
  static struct index empty;
  uint64_t key = digest_number(NAME_KEY(frame->module), frame->offset);
  struct index *index = table_get(&index_by_address, key);
  Dwarf_Die unit;
  const struct binary *binary = !index && frame->module ? binary_open(frame->module) : NULL;
  if (binary && binary_find_unit(binary, frame->offset, &unit) && open_index(unit.cu, &index)) {
    index->producer = binary_unit_producer(&unit);
    add_children(index, &unit, (struct scope){0});
  }
  table_set(&index_by_address, key, index = index ? index : &empty);
  return index;
}

const char *debug_gcc_flags(const struct frame *frame) {
  return string_after(unit_index(frame)->producer, "GNU ");
}

bool debug_knows_name(const struct frame *frame, const char *name) {
  return table_get(&unit_index(frame)->names, STRING_KEY(name));
}

static variable_list variables_named(const struct index *index, const char *name) {
  const variable_list *list = table_get(&index->by_name, NAME_KEY(name));
  return list ? *list : (variable_list){0};
}

const struct debug_variable *debug_find_local(const struct frame *frame, const char *name,
                                              const char *file, long first_line, long last_line) {
  const struct debug_variable *best = NULL;
  variable_list variables = variables_named(unit_index(frame), name);
  LIST_EACH (variable, variables) {
    if (variable->line < first_line || variable->line > last_line ||
        !string_is(path_name(variable->file), path_name(file)))
      continue;
    if (!best || (best->is_copy != variable->is_copy ? best->is_copy : variable->line < best->line))
      best = variable;
  }
  return best;
}

const struct debug_variable *debug_find_global(const struct frame *frame, const char *name) {
  const struct binary *binary = frame->module ? binary_open(frame->module) : NULL;
  Dwarf *dwarf = binary ? binary_dwarf(binary) : NULL;
  struct index *index;
  if (!dwarf)
    return NULL;
  if (open_index(dwarf, &index)) {
    index->of_globals = true;
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL; dwarf_get_units(dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;)
      add_children(index, &unit, (struct scope){0});
  }
  variable_list variables = variables_named(index, name);
  const struct debug_variable *own =
      LIST_FIND(variable, variables, string_is(path_name(variable->file), path_name(frame->file)));
  return own ? own : variables.items;
}

// gfortran may leave out the members' locations, so they are laid out from their sizes.
static const char *member_at(Dwarf_Die *block, Dwarf_Word offset) {
  Dwarf_Die member, type, element;
  Dwarf_Word end = 0, size;
  for (int last = dwarf_child(block, &member); !last; last = dwarf_siblingof(&member, &member)) {
    if (!debug_type_of(&member, &type) || dwarf_aggregate_size(&type, &size) != 0)
      return NULL;
    Dwarf_Die *unit = debug_type_of(&type, &element) ? &element : &type;
    int alignment = dwarf_tag(unit) == DW_TAG_base_type ? MAX(dwarf_bytesize(unit), 1) : 1;
    end = roundup(end, MIN((size_t)alignment, sizeof(double))) + size;
    if (offset < end)
      return dwarf_diename(&member);
  }
  return NULL;
}

const char *debug_common_member(const struct frame *frame, const char *block, long offset) {
  const char *found = NULL;
  const struct index *index = unit_index(frame);
  LIST_EACH (die, index->common_blocks) {
    const char *name = string_is(dwarf_diename(die), block) ? member_at(die, offset) : NULL;
    if (name && found && !string_is(name, found)) // Procedures may name the same bytes differently.
      return NULL;
    found = name ? string_keep(name) : found;
  }
  return found;
}
