#include "explain/access/access.h"

static const struct debug_variable *find_in_lines(const char *name, const struct node *node,
                                                  const struct token *end) {
  const struct tree *tree = node->tree;
  return debug_find_local(tree->frame, name, tree->file, node->first->line, end[-1].line);
}

// A Fortran variable needs no declaration, and compilers give it the line of any mention.
static const struct debug_variable *find_fortran(struct object *object, const struct token *name) {
  for (const struct node *unit = node_around(name->statement, NODE_FUNCTION); unit;
       unit = node_around(unit->parent, NODE_FUNCTION)) {
    const struct token *contains = node_find(unit, "contains");
    const struct debug_variable *variable =
        find_in_lines(name->text, unit, contains ? contains : unit->end);
    if (variable && !object->declaration)
      object->function = unit;
    if (variable || unit == object->function)
      return variable;
  }
  return debug_find_global(name->statement->tree->frame, name->text);
}

static const struct debug_variable *find_c(struct object *object, const struct token *name,
                                           struct debug_variable *member) {
  const struct frame *frame = name->statement->tree->frame;
  if (object->function && !(object->attributes & IS_EXTERN))
    return debug_find_local(frame, name->text, object->file, object->line, object->line);
  for (const struct node *function = node_around(name->statement, NODE_FUNCTION); function;
       function = node_around(function->parent, NODE_FUNCTION)) {
    const struct debug_variable *self =
        find_in_lines(string_keep("this"), function, function->body + 1);
    if (self && token_is(name, "this"))
      return self;
    if (self && shape_find_member(self, name->text, member)) {
      object->is_member = !member->is_static;
      return member;
    }
  }
  return debug_find_global(name->statement->tree->frame, name->text);
}

static void take_declaration(struct object *object, const struct reference *declaration) {
  const struct node *statement = declaration->statement;
  *object = (struct object){.declaration = declaration,
                            .function = node_around(statement, NODE_FUNCTION),
                            .attributes = declaration->attributes,
                            .common = declaration->common ? declaration->common->text : NULL,
                            .file = statement->tree->file,
                            .line = declaration->name->line};
  if (node_is_fortran(statement) && object->attributes & IS_INITIALIZED)
    object->attributes |= IS_STATIC;
  // Outside a function, `name(...)` declares a function.
  object->is_variable = object->function || !token_is(declaration->name + 1, "(");
}

// What the declaration alone tells, for compilers that leave a variable out.
static struct shape shape_from_source(const struct object *object, const struct reference *use) {
  bool is_array = object->attributes & IS_ARRAY, is_pointer = object->attributes & IS_POINTER;
  bool fortran = use->fortran, whole = reference_is_whole(use);
  return (struct shape){.known = whole && object->attributes & (IS_NUMBER | IS_POINTER | IS_ARRAY),
                        .indirect = fortran ? is_pointer : !whole && (is_pointer || !is_array),
                        .is_number =
                            object->attributes & IS_NUMBER && whole != (is_array || is_pointer),
                        .is_pointer = whole && is_pointer && !is_array && !fortran,
                        .is_array = whole && is_array};
}

const struct object *object_of(const struct reference *use) {
  if (use->object)
    return use->object;
  struct object *object = use->name->reference->object = memory_zeroed(sizeof *object);
  const struct reference *declaration = declaration_find(use->name);
  if (declaration)
    take_declaration(object, declaration);
  struct debug_variable member;
  const struct debug_variable *variable =
      use->fortran ? find_fortran(object, use->name) : find_c(object, use->name, &member);
  object->shape = variable ? shape_of(variable, use) : shape_from_source(object, use);
  if (variable) {
    object->is_variable = true;
    object->file = declaration ? object->file : variable->file;
    object->line = declaration ? object->line : variable->line;
    object->attributes |= variable->is_thread_local ? IS_THREAD_LOCAL : 0;
    if (variable->common && !object->common)
      object->common = string_keep(variable->common);
    object->is_global = variable->is_static;
    // A dummy argument is passed by reference, but a clause can still give it a private copy.
    if (use->fortran && object->attributes & IS_PARAMETER)
      object->shape.indirect = object->attributes & IS_POINTER;
  }
  if (use->is_section) {
    object->shape.is_array = true;
    object->shape.is_number = false;
  }
  object->attributes |= object->common ? IS_IN_COMMON : 0;
  if (object->function && token_in(object->function->first, "module submodule") && use->fortran)
    object->function = NULL;
  object->is_global = object->is_global || object->attributes & (IS_STATIC | IS_IN_COMMON) ||
                      object->shape.is_static_member;
  const struct table *threadprivate = &use->statement->tree->threadprivate;
  if (table_get(threadprivate, NAME_KEY(use->name->text)) ||
      (object->common && table_get(threadprivate, NAME_KEY(object->common))))
    object->attributes |= IS_THREAD_LOCAL;
  return object;
}

bool object_is_direct(const struct object *object) {
  return object->is_variable && !object->shape.indirect && !object->is_member;
}

static bool is_fortran_index(const struct node *construct, const char *name) {
  return FIND_REFERENCE(use, construct->body, construct->end,
                        use->path == name && use->statement->index == use->name &&
                            use->statement->parent->traits != OMP_SIMD);
}

static bool has_default(const struct node *directive, const char *kinds) {
  const struct token *clause = directive_clause(directive, "default");
  return clause && token_in(clause + 2, kinds);
}

// OpenMP's data-sharing rules, from the innermost construct outwards.
bool object_is_shared_at(const struct reference *use, const struct node *place) {
  const struct object *object = object_of(use);
  const char *name = use->name->text;
  bool is_automatic =
      object->function && !(object->attributes & (IS_STATIC | IS_IN_COMMON | IS_EXTERN));
  if (object->attributes & (IS_THREAD_LOCAL | IS_CONSTANT))
    return false;
  EACH_DIRECTIVE_AROUND (directive, place, ~0U) {
    if (object->declaration && node_contains(directive, object->declaration->statement))
      return !is_automatic || object->attributes & IS_ALIAS;
    // A `simd` loop copies its index out when it ends.
    bool is_copied_out = directive->traits == OMP_SIMD && use->statement->index == use->name;
    if (directive_lists(directive, PRIVATIZING_CLAUSES, name) ||
        (directive_has_index(directive, name) && !is_copied_out))
      return false;
    if (!(directive->traits & (OMP_TEAM | OMP_TASK | OMP_TASKLOOP)))
      continue;
    if (directive_lists(directive, "shared", name))
      return true;
    if (has_default(directive, "private firstprivate") ||
        (node_is_fortran(directive) && is_fortran_index(directive, name)))
      return false;
    if (directive->traits & OMP_TEAM || has_default(directive, "shared"))
      return true;
  }
  return !is_automatic || object->attributes & IS_ALIAS ||
         object->function != node_around(place, NODE_FUNCTION);
}

bool object_is_shared(const struct reference *use) {
  const struct node *statement = use->statement;
  // A clause names the variable as it is outside its construct.
  return (statement->kind == NODE_DIRECTIVE && statement->traits & OMP_TEAM) ||
         object_is_shared_at(use,
                             statement->kind == NODE_DIRECTIVE ? statement->parent : statement);
}

bool object_is_scalar(const struct reference *use) {
  return reference_is_whole(use) && !object_of(use)->shape.is_array;
}

bool object_same_variable(const struct reference *one, const struct reference *other) {
  return one->name->text == other->name->text &&
         declaration_find(one->name) == declaration_find(other->name);
}

bool object_is_used_by(const struct reference *variable, const struct reference *use) {
  return use->role != ROLE_DECLARED && object_same_variable(use, variable);
}
