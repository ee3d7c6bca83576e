// Memory that serves as one thread's own, but that no clause can privatize.
#include "explain/cure/cures.h"

// Whether each iteration takes the same elements through the same pointer.
static bool stays_in_place(const struct node *host, const struct reference *use) {
  EACH_REFERENCE (other, host->body, host->end) {
    bool moves = other->role == ROLE_DECLARED ||
                 (reference_writes(other) && !other->subscripted && !node_is_fortran(host));
    if (other->name->text == use->name->text &&
        ((moves && (reference_is_whole(other) || other->path == use->path)) ||
         (other->path == use->path && (other->role != ROLE_READ || other->callee) &&
          subscripts_follow_work(other, host))))
      return false;
  }
  return true;
}

bool cure_buffer(const struct race *race, struct cure *cure) {
  const struct side *side = race->subject;
  struct reference *use = side_use_in_region(side);
  const struct node *host = use ? directive_around(use->statement, OMP_CONCURRENT) : NULL;
  const struct node *loop = directive_loop(host, 0);
  if (!host || !loop || !race_is_within(race, host) || side_directive(side, OMP_GUARD) ||
      !(side->use->subscripted || side->in_library) || !stays_in_place(host, use) ||
      (use != side->use &&
       subscripts_follow_work(side->use, node_around(side->calls[0], NODE_FUNCTION))))
    return false;
  struct flow flow = flow_of_elements(loop, use);
  if (flow.old_read || !flow.first_write || !plain_control(loop) ||
      (!flow.read && !flow.opaque && use == side->use))
    return false;
  bool holds_its_elements = use->object->shape.container || use->fortran ||
                            (object_is_direct(use->object) && !use->object->shape.is_pointer);
  cure_advise(cure, "buffer",
              "give each thread its own buffer in place of `%s`: allocate it inside the region%s",
              reference_spell_array(use),
              holds_its_elements
                  ? ""
                  : "; a private copy of the pointer would still point to the one buffer");
  cure_because(cure, "every iteration starts by writing to the same part of it (line %d)",
               flow.first_write->name->line);
  return cure_add_condition(cure, "no iteration reads what another has left in it");
}

bool cure_scratch_member(const struct race *race, struct cure *cure) {
  struct reference *use = race->use;
  const struct node *host = directive_around(race->statement, OMP_CONCURRENT);
  const struct node *loop = directive_loop(host, 0);
  const struct node *scope = host ? loop : node_around(race->statement, NODE_FUNCTION);
  if (!use->object->is_member || use->object->shape.indirect || use->subscripted ||
      !race_is_within(race, scope))
    return false;
  struct flow flow = flow_through(scope, use);
  return flow.first_write && flow.read && !flow.old_read && !flow.opaque &&
         cure_advise(cure, "private",
                     "use a local variable of the %s in place of the member `%s`, if nothing else "
                     "needs its value",
                     loop ? "loop's body" : "function", token_spell(use->name)) &&
         cure_because(cure, "the first statement of each %s that names it (line %d) sets it",
                      loop ? "iteration" : "call", flow.first_write->name->line);
}

// Whether a static local is a scalar that only its function's plain text uses, in a thread of an
// ordinary team.
static bool can_be_threadprivate(const struct side *side) {
  const struct reference *use = side->use;
  const struct node *function = use->object->function;
  const struct node *call = side_call_within(side, OMP_PARALLEL);
  return reference_is_whole(use) && use->object->shape.size && side_directive(side, OMP_PARALLEL) &&
         !directive_around(call, OMP_TARGET | OMP_TEAMS | OMP_SIMD) && legal_surroundings(call) &&
         plain_text(function) &&
         !FIND_TOKEN(at, function->first, function->end, at->kind == TOKEN_DIRECTIVE) &&
         plain_reach(use, false, function) == REACH_BY_NAME;
}

static bool cure_static_local(const struct race *race, struct flow flow, struct cure *cure) {
  const struct object *object = race->use->object;
  const char *name = token_spell(race->use->name), *words = cure_threadprivate(cure, race->use);
  const struct node *declaration = object->declaration->statement;
  bool is_implied = node_is_fortran(declaration) && !(object->declaration->attributes & IS_STATIC);
  const char *undo = is_implied ? "move the initializer out of the declaration into an assignment"
                     : node_is_fortran(declaration) ? "drop its `save`"
                                                    : "remove `static`";
  if (flow.old_read || flow.opaque)
    return cure_advise(cure, "threadprivate",
                       "if each thread may keep a `%s` of its own, declare it `%s`; if each call "
                       "is to start afresh, %s",
                       name, words, undo) &&
           cure_because(cure, "`%s` may carry a value from one call to the next", name);
  bool is_proved = declaration->next && can_be_threadprivate(race->subject);
  if (is_proved)
    edit_insert_before(cure, declaration->next, words, true);
  cure_advise(cure, "threadprivate", "declare it `%s`, or %s", words, undo);
  cure_because(cure, "the function's first use of `%s` sets it (line %d)", name,
               flow.first_write->name->line);
  return cure_add_condition(cure,
                            is_proved ? NULL : "no call needs what an earlier one left in it");
}

bool cure_static(const struct race *race, struct cure *cure) {
  const struct side *side = race->subject;
  const struct object *object = side->use->object;
  const struct node *function = node_around(side->calls[0], NODE_FUNCTION);
  if (!object_is_direct(object) || !object->is_global || object->shape.is_static_member ||
      !side->writes || !function || side_directive(side, OMP_GUARD | OMP_SINGLE | OMP_MASTER))
    return false;
  const struct node *construct = directive_around(side->calls[0], OMP_CONCURRENT);
  bool is_local = object->function == function && object->declaration &&
                  !(object->attributes & (IS_IN_COMMON | IS_EXTERN)) &&
                  object->attributes & IS_STATIC;
  if (construct && !(is_local && node_contains(directive_around(construct, OMP_TEAM),
                                               object->declaration->statement)))
    return false;
  struct flow flow = flow_through(function, side->use);
  if (!flow.first_write)
    return false;
  if (is_local)
    return cure_static_local(race, flow, cure);
  // Both sides must run the function that sets it, or else it is a message between threads.
  bool is_set_by_both = false;
  for (size_t i = 0; i < race->other->call_count; i++)
    is_set_by_both |= node_contains(function, race->other->calls[i]);
  if (flow.old_read || flow.opaque || flow.written != WRITTEN_SURELY || !is_set_by_both ||
      subscripts_follow_work(side->use, function) || (side->use->subscripted && !flow.read))
    return false;
  const char *name = token_spell(side->use->name);
  const char *words = cure_threadprivate(cure, side->use);
  cure_advise(cure, "threadprivate",
              "put `%s` after %s, %s; or pass `%s` as an argument; either if no call needs what "
              "another left in it",
              words, object->common ? "each declaration of the block" : "its declaration",
              object->attributes & IS_ALLOCATABLE
                  ? "and allocate it in every thread"
                  : "with `copyin` for any value that is set before the region",
              name);
  return cure_because(cure, "the function's first use of `%s` sets it (line %d)", name,
                      flow.first_write->name->line);
}
