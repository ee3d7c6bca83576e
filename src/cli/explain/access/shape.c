#include "explain/access/access.h"

enum { DEEPEST_BASE_CLASS = 20 };

struct walk {
  struct shape shape; // `known` goes once a step fails.
  Dwarf_Die type;
  long dimensions_taken;
  bool fortran;
};

static bool has_tag(struct walk *walk, int tag) {
  return walk->shape.known && dwarf_tag(&walk->type) == tag;
}

static void enter(struct walk *walk, Dwarf_Die *die) {
  walk->shape.known = walk->shape.known && debug_type_of(die, &walk->type);
  walk->dimensions_taken = 0;
  if (has_tag(walk, DW_TAG_reference_type) || has_tag(walk, DW_TAG_rvalue_reference_type) ||
      (walk->fortran && has_tag(walk, DW_TAG_pointer_type))) {
    walk->shape.indirect = true;
    walk->shape.known = debug_type_of(&walk->type, &walk->type);
  }
  if (has_tag(walk, DW_TAG_array_type) && dwarf_hasattr(&walk->type, DW_AT_associated))
    walk->shape.indirect = true;
}

static long count_children(Dwarf_Die *parent, int tag, Dwarf_Die *first) {
  long count = 0;
  Dwarf_Die die;
  for (int last = dwarf_child(parent, &die); !last; last = dwarf_siblingof(&die, &die))
    if (dwarf_tag(&die) == tag && !count++)
      *first = die;
  return count;
}

static const char *template_of(const char *type) {
  return string_has(type, "<") ? string_slice(type, strcspn(type, "<")) : NULL;
}

static const char *container_named(const char *type) {
  static const char *const containers[] = {
      "vector",         "deque",  "list",     "map",           "set",           "multimap",
      "queue",          "stack",  "multiset", "unordered_map", "unordered_set", "basic_string",
      "valarray",       "bitset", "array",    "span",          "unique_ptr",    "shared_ptr",
      "priority_queue", NULL};
  return string_is_any(template_of(type), containers) ? template_of(type) : NULL;
}

static void take_from_class(struct walk *walk) {
  const char *type = dwarf_diename(&walk->type), *container = container_named(type);
  Dwarf_Die parameter;
  walk->shape.container = container;
  walk->shape.class_name = container ? NULL : template_of(type);
  walk->shape.is_packed = string_after(type, "vector<bool") || string_is(container, "bitset");
  walk->shape.indirect = walk->shape.indirect || !string_is(container, "array");
  walk->shape.known = container && !string_has(container, "map") && !walk->shape.is_packed &&
                      count_children(&walk->type, DW_TAG_template_type_parameter, &parameter);
  enter(walk, &parameter);
  if (string_ends(container, "_ptr") && has_tag(walk, DW_TAG_array_type))
    enter(walk, &walk->type);
}

static void take_element(struct walk *walk) {
  Dwarf_Die range;
  if (has_tag(walk, DW_TAG_array_type)) {
    if (walk->fortran ||
        ++walk->dimensions_taken >= count_children(&walk->type, DW_TAG_subrange_type, &range))
      enter(walk, &walk->type);
  } else if (has_tag(walk, DW_TAG_pointer_type)) {
    walk->shape.indirect = true;
    enter(walk, &walk->type);
  } else if (walk->shape.known && !walk->fortran) {
    take_from_class(walk);
  }
}

static bool find_member(Dwarf_Die *type, const char *name, Dwarf_Die *member, int depth) {
  Dwarf_Die die, inner;
  for (int last = dwarf_child(type, &die); !last; last = dwarf_siblingof(&die, &die)) {
    int tag = dwarf_tag(&die);
    const char *own = dwarf_diename(&die);
    if ((tag == DW_TAG_member || tag == DW_TAG_variable || tag == DW_TAG_subprogram) &&
        string_is(own, name)) {
      *member = die;
      return true;
    }
    if ((tag == DW_TAG_inheritance || (tag == DW_TAG_member && !own)) &&
        depth < DEEPEST_BASE_CLASS && debug_type_of(&die, &inner) &&
        find_member(&inner, name, member, depth + 1))
      return true;
  }
  return false;
}

static bool is_static_member(Dwarf_Die *member) {
  return dwarf_tag(member) != DW_TAG_subprogram && dwarf_hasattr(member, DW_AT_declaration);
}

// Gives whether the member is a function, whose call is then part of this step.
static bool take_member(struct walk *walk, const char *name) {
  Dwarf_Die member;
  walk->shape.known = walk->shape.known && find_member(&walk->type, name, &member, 0);
  if (!walk->shape.known)
    return false;
  walk->shape.is_bit_field = dwarf_hasattr(&member, DW_AT_bit_size);
  walk->shape.is_static_member = is_static_member(&member);
  walk->shape.member = (struct debug_variable){.die = member};
  debug_locate(&walk->shape.member);
  enter(walk, &member);
  if (has_tag(walk, DW_TAG_array_type) && dwarf_hasattr(&walk->type, DW_AT_allocated))
    walk->shape.indirect = true;
  return dwarf_tag(&member) == DW_TAG_subprogram;
}

static void take_steps(struct walk *walk, const struct token *at, const struct token *end) {
  for (; at < end; at = token_after(at)) {
    if (token_is(at, "->") && token_is(at - 1, "this"))
      enter(walk, &walk->type);
    else if (token_in(at, "[ ( ->"))
      take_element(walk);
    else if (at->kind == TOKEN_NAME && take_member(walk, at->text) && token_is(at + 1, "("))
      at++;
  }
}

static void describe(struct walk *walk) {
  struct shape *shape = &walk->shape;
  Dwarf_Attribute attribute;
  Dwarf_Word encoding = 0;
  shape->is_array = has_tag(walk, DW_TAG_array_type);
  shape->is_pointer = has_tag(walk, DW_TAG_pointer_type);
  shape->is_number = has_tag(walk, DW_TAG_base_type);
  if (shape->is_number)
    dwarf_formudata(dwarf_attr(&walk->type, DW_AT_encoding, &attribute), &encoding);
  shape->is_signed = encoding == DW_ATE_signed;
  shape->is_real = encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
  shape->is_integer = encoding == DW_ATE_signed || encoding == DW_ATE_unsigned;
  if (shape->is_pointer)
    shape->size = sizeof(void *);
  else if (shape->is_number && encoding != DW_ATE_complex_float && !shape->is_bit_field)
    shape->size = dwarf_bytesize(&walk->type);
  else if (shape->known && container_named(dwarf_diename(&walk->type)))
    shape->container = container_named(dwarf_diename(&walk->type));
  else if (shape->known)
    shape->class_name = template_of(dwarf_diename(&walk->type));
}

struct shape shape_of(const struct debug_variable *variable, const struct reference *use) {
  struct walk walk = {.shape.known = true, .fortran = use->fortran};
  Dwarf_Die die = variable->die;
  walk.shape.is_bit_field = dwarf_hasattr(&die, DW_AT_bit_size);
  enter(&walk, &die);
  Dwarf_Word size;
  if (walk.shape.known && dwarf_aggregate_size(&walk.type, &size) == 0)
    walk.shape.total_size = (long)size;
  const struct token *step = use->name + 1;
  step += dwarf_tag(&die) == DW_TAG_subprogram && token_opens(step) ? step->partner - step + 1 : 0;
  take_steps(&walk, step, use->steps_end);
  for (int i = 0; i < use->stars; i++)
    take_element(&walk);
  take_steps(&walk, use->steps_end, use->end);
  describe(&walk);
  return walk.shape;
}

bool shape_find_member(const struct debug_variable *object, const char *name,
                       struct debug_variable *member) {
  Dwarf_Die self = object->die, pointer, type;
  *member = (struct debug_variable){0};
  if (!debug_type_of(&self, &pointer) || !debug_type_of(&pointer, &type) ||
      !find_member(&type, name, &member->die, 0))
    return false;
  member->is_static = is_static_member(&member->die);
  debug_locate(member);
  return true;
}
