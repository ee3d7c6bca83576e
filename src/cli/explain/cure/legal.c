#include "explain/cure/cures.h"

static bool has_known_clauses(const struct node *directive) {
  struct token *end = directive->first->partner;
  for (const struct token *at = directive->clauses; at < end; at = token_after(at))
    if (at->kind == TOKEN_NAME && !token_in(at, KNOWN_CLAUSES))
      return false;
  return plain_tokens(directive->first, end) &&
         token_find(directive->first + 1, end, "workshare") == end;
}

static bool is_loop_construct(const struct node *directive) {
  return token_find(directive->first + 1, directive->clauses, "loop") != directive->clauses;
}

bool legal_surroundings(const struct node *statement) {
  EACH_DIRECTIVE_AROUND (directive, statement, ~0U)
    if (is_loop_construct(directive) || !has_known_clauses(directive))
      return false;
  return true;
}

static bool takes_clause(const struct node *directive, const char *kind) {
  unsigned traits = directive->traits;
  unsigned core = traits & ~(unsigned)(OMP_TARGET | OMP_TEAMS | OMP_DISTRIBUTE | OMP_SIMD);
  unsigned work = core & ~(unsigned)OMP_PARALLEL;
  bool is_shared_out = work == OMP_FOR || work == OMP_SECTIONS || core == OMP_TASKLOOP;
  if (string_is(kind, "private"))
    return is_shared_out || !work || core == OMP_TASK;
  if (is_loop_construct(directive))
    return false;
  if (string_is(kind, "reduction"))
    return is_shared_out || core == OMP_PARALLEL;
  if (string_is(kind, "shared"))
    return true;
  if (string_is(kind, "lastprivate"))
    return is_shared_out;
  if (string_is(kind, "linear"))
    return traits == (OMP_PARALLEL | OMP_FOR) && !directive_clause(directive, "ordered collapse");
  return traits == OMP_TASK;
}

// A variable may be in one data-sharing clause only, and inner clauses need it to be shared. The
// edit takes it out of the one that it replaces.
static bool is_in_other_clause(const struct node *directive, const char *kind, const char *name) {
  EACH_TOKEN (token, directive->first, directive->end) {
    if (token->text != name || !token->statement || token->statement->kind != NODE_DIRECTIVE)
      continue;
    const char *allowed =
        string_is(kind, "reduction") ? REPLACEABLE_CLAUSES " map" : REPLACEABLE_CLAUSES;
    if (token->statement != directive || token != directive_lists(directive, allowed, name))
      return true;
  }
  return false;
}

bool legal_clause(const struct node *directive, const char *kind,
                  const struct reference *variable) {
  const struct object *object = variable->object;
  const char *name = variable->name->text;
  // Unless it is mapped, the result would stay in the copy that a `target` has made.
  const struct node *target = directive_around(directive, OMP_TARGET);
  if (target && !string_is(kind, "private") && !directive_lists(target, "map", name))
    return false;
  if (node_is_fortran(directive) &&
      (object->attributes & (IS_POINTER | IS_ALLOCATABLE | IS_OPTIONAL) ||
       (object->common && directive_lists(directive, "shared", object->common))))
    return false;
  LIST_EACH (inner, directive->tree->directives)
    if (node_contains(directive, *inner) && !plain_tokens((*inner)->first, (*inner)->body))
      return false;
  // flang 19 has no `linear`.
  if (string_is(kind, "linear") && node_is_fortran(directive) &&
      !debug_gcc_flags(directive->tree->frame))
    return false;
  return takes_clause(directive, kind) && has_known_clauses(directive) &&
         !is_in_other_clause(directive, kind, name) && !node_find(directive, "cancel scan");
}

// A wider or a misaligned number would need libatomic, which the user's link may lack.
bool legal_atomic(const struct reference *target) {
  const struct shape *shape = &object_of(target)->shape;
  // In Fortran, a subscript may be an array.
  if (FIND_REFERENCE(subscript, target->name + 1, target->end,
                     object_of(subscript)->shape.is_array))
    return false;
  const char *members = shape->member.file ? source_open(shape->member.file)->contents.data : "";
  return shape->is_number && shape->size && shape->size <= (long)sizeof(double) && members &&
         !string_has(members, "packed") && !string_has(members, "pragma pack") &&
         legal_surroundings(target->statement);
}

bool legal_may_hold_lock(const struct node *statement) {
  const struct node *function = node_around(statement, NODE_FUNCTION);
  return !function || directive_around(statement, OMP_GUARD) ||
         node_find(function, "omp_set_lock omp_set_nest_lock omp_test_lock pthread_mutex_lock lock "
                             "lock_guard scoped_lock unique_lock");
}

bool legal_barrier(const struct node *statement) {
  const struct node *region = directive_around(statement->parent, ~0U);
  if (!region || region->traits != OMP_PARALLEL || !plain_text(region) || !plain_control(region) ||
      legal_may_hold_lock(statement))
    return false;
  for (const struct node *node = statement->parent; node != region; node = node->parent) {
    bool is_same_for_all = node->kind == NODE_LOOP && loop_is_fixed(node, region) &&
                           !node_find(node, "break continue exit cycle");
    if (node->kind != NODE_BLOCK && !is_same_for_all)
      return false;
  }
  return true;
}
