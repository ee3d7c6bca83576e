// Updates that threads may make in any order, but not at once.
#include "explain/cure/cures.h"

static bool is_simple_update(const struct side *side) {
  if (!side->use || !side->use->reduction)
    return false;
  const struct shape *shape = &side->use->object->shape;
  // flang does not describe components, and a class's `operator()` may give any type. But only a
  // number is updated by the statement itself.
  bool is_element =
      !shape->known && side->use->end[-1].partner && !side->use->is_section && !side->in_library;
  return (shape->is_number || is_element) && !shape->is_bit_field &&
         (!object_is_direct(side->use->object) || object_is_shared(side->use));
}

static bool is_raced_on(const struct race *race, const struct reference *use) {
  return LIST_FIND(side, race->sides, side->use && side->use->path == use->path);
}

// Whether a call in the file passes what it does for this parameter for a second one too.
static bool is_passed_twice(const struct object *parameter) {
  const struct node *function = parameter->function;
  if (parameter->attributes & IS_PARAMETER && function)
    EACH_REFERENCE (argument, function->tree->root.first, function->tree->root.end)
      if (reference_parameter(argument, function) == parameter->declaration &&
          FIND_REFERENCE(other, argument->callee, argument->callee[1].partner,
                         other != argument && other->path == argument->path))
        return true;
  return false;
}

// Whether the text shows each use that the construct makes of the memory that races. Through a
// second name, it could use that memory only by a pointer or by a call.
static bool shows_all_uses(const struct race *race, const struct node *scope) {
  const struct reference *target = race->use;
  if (LIST_FIND(side, race->sides, side->frames[0] && !side->use) ||
      scope->kind != NODE_DIRECTIVE || !plain_text(scope) ||
      !plain_calls(scope, reference_last_name(target)->text))
    return false;
  bool has_other_pointer = false;
  EACH_REFERENCE (use, scope->body, scope->end) {
    const struct object *object = object_of(use);
    if (use->role == ROLE_DECLARED || is_raced_on(race, use))
      continue;
    // Then it is handed on whole, or is a prefix of the path that races.
    if (object_same_variable(use, target) && string_after(target->path, use->path))
      return false;
    // The pointer that races may lead to any variable whose address was given away.
    if (target->object->shape.indirect && object_is_direct(object) &&
        plain_reach(use, false, scope) == REACH_BY_ALIAS)
      return false;
    has_other_pointer |=
        object->shape.indirect || (object->is_variable && !object->shape.known) || use->callee;
  }
  bool elements = target->object->shape.indirect;
  return !has_other_pointer || (plain_reach(target, elements, scope) != REACH_BY_ALIAS &&
                                !is_passed_twice(target->object));
}

// Every update in the scope of an array that races gets an `atomic`. Gives whether that is proved.
static bool add_atomics(const struct race *race, const struct node *scope, struct cure *cure) {
  bool is_proved =
      shows_all_uses(race, scope) &&
      !LIST_FIND(side, race->sides, side->use && !node_contains(scope, side->calls[0]));
  struct changes changes = {.tree = scope->tree};
  EACH_REFERENCE (use, scope->body, scope->end) {
    const struct node *statement = use->statement;
    if (!is_raced_on(race, use) || use->role == ROLE_DECLARED)
      continue;
    is_proved = is_proved && use->reduction == race->use->reduction &&
                (!reference_writes(use) || plain_accumulation(use)) &&
                statement_runs_once(statement, NULL);
    if (!reference_writes(use) || directive_around(statement, OMP_ATOMIC))
      continue;
    changes.inexact |= !use->atomic_form || !legal_atomic(use);
    change_insert_before(&changes, statement, "atomic");
  }
  changes.inexact |= !is_proved;
  changes_finish(&changes, cure);
  return is_proved;
}

static const char *array_reduction(const struct race *race) {
  const struct reference *use = race->use;
  if (!use->subscripted || use->path != use->name->text || use->object->shape.container ||
      use->object->is_member || !use->object->shape.known ||
      !directive_around(race->statement, OMP_PARALLEL) ||
      (race->other->use && race->other->use->path != use->path))
    return "";
  return string_format(
      ", or reduce the array with `reduction(%s: %s%s)`", use->reduction, token_spell(use->name),
      node_is_fortran(race->statement) || !use->object->shape.indirect ? "" : "[:LENGTH]");
}

bool cure_by_atomic(const struct race *race, struct cure *cure) {
  const struct reference *use = race->use;
  const struct node *statement = race->statement;
  const struct node *team = directive_around(statement, OMP_TEAM);
  const struct node *loop = directive_around(statement, OMP_SHARED_LOOP);
  const struct node *outer = team ? team : node_around(statement, NODE_FUNCTION);
  const struct node *scope = loop && race_is_within(race, loop) ? loop : outer;
  bool is_one_statement = true, are_own = true;
  LIST_EACH (side, race->sides) {
    if (side->frames[0] && (!is_simple_update(side) || side->use->reduction != use->reduction))
      return false;
    are_own &= !side->use || (reference_same_text(side->use, use) && subscripts_are_own(use, loop));
    is_one_statement &= !side->use || side->calls[0] == statement;
  }
  // If the code reads the running value too, an atomic update does not make that value right.
  if (!scope || are_own || !only_accumulates(scope, use) ||
      (scope->kind == NODE_DIRECTIVE && usage_refutes_accumulation(scope, race->use)))
    return false;
  const char *condition = "every thread is meant to make it";
  // An update that every thread repeats may as well lack a `single`.
  if (statement_runs_once(statement, race->subject) &&
      (!race->other->use || statement_runs_once(race->other->calls[0], race->other)))
    condition = add_atomics(race, scope, cure)
                    ? NULL
                    : "the order does not matter and nothing reads the value meanwhile";
  const struct shape *shape = &use->object->shape;
  bool is_too_wide = shape->known && (!shape->size || shape->size > (long)sizeof(double));
  bool needs_critical = !cure->edits.count && (*use->reduction == 'm' || is_too_wide);
  const char *guard = needs_critical ? "critical" : "atomic";
  cure->directive = directive_text(statement, guard);
  cure_advise(cure, guard, "make the update at %s%s `%s`%s", race_line(race, statement),
              is_one_statement ? "" : " and the others", guard, array_reduction(race));
  cure_because(cure, "threads %saccumulate into %s, with `%s`", condition ? "" : "only ",
               use->subscripted ? "the same elements" : "it", use->reduction);
  cure_add_condition(cure, condition);
  if (scope->kind == NODE_FUNCTION && use->object->is_global && !use->subscripted)
    cure->text = string_format(
        "%s; if each thread is to have its own part, declare it `threadprivate`", cure->text);
  return true;
}

// The `if` that compares the variable with a candidate before it takes that, or NULL.
static const struct node *comparison_around(const struct reference *use) {
  const struct node *choice = node_around(use->statement, NODE_CHOICE);
  if (!choice || !token_is(choice->first, "if") || !token_opens(choice->first + 1))
    return NULL;
  EACH_REFERENCE (tested, choice->first, choice->body) {
    const struct token *sign = token_in(tested->end, ORDERINGS) ? tested->end : tested->first - 1;
    EACH_REFERENCE (taken, choice->body, choice->end) {
      long size = taken->statement->body - taken->end - 1;
      const struct token *candidate = sign == tested->end ? sign + 1 : sign - size;
      if (taken->role == ROLE_WRITE && token_in(sign, ORDERINGS) &&
          reference_same_text(taken, tested) && sign - size > choice->first &&
          tokens_same(taken->end + 1, taken->statement->body, candidate, candidate + size))
        return choice;
    }
  }
  return NULL;
}

// Whether the loop does nothing with the variable but store one constant.
static bool is_flag(const struct node *loop, const struct reference *variable) {
  const struct token *value = variable->end + 1;
  bool has_other_use = FIND_REFERENCE(
      use, loop->body, loop->end,
      use->path == variable->path && (use->role != ROLE_WRITE || use->end[1].text != value->text ||
                                      use->end + 2 != use->statement->body));
  return !has_other_use &&
         (value->kind == TOKEN_LITERAL || token_in(value, "true false .true. .false."));
}

// Whether the loop uses the variable in nothing but one `n++` whose value it takes.
static bool is_ticket(const struct node *loop, const struct reference *variable) {
  return variable->sign && token_is(variable->sign, "++") && !variable->reduction &&
         !FIND_USE(use, loop, variable, use->path == variable->path && use != variable);
}

bool cure_shared_result(const struct race *race, struct cure *cure) {
  const struct reference *use = race->use;
  const struct node *statement = race->statement;
  const struct node *loop = directive_loop(directive_around(statement, OMP_SHARED_LOOP), 0);
  if (!loop || !race_is_within(race, loop) || !reference_writes(use) || use->subscripted)
    return false;
  const char *name = reference_spell(use), *line = race_line(race, statement);
  const struct node *choice = comparison_around(use);
  if (choice && node_contains(loop, choice))
    return cure_advise(cure, "critical",
                       "keep the best for each thread and compare those in a `critical` after the "
                       "loop, or put the whole `if` at %s in a `critical`",
                       race_line(race, choice)) &&
           cure_because(cure, "it keeps an extreme together with other values, which a `min` or "
                              "`max` reduction would leave behind");
  const struct shape *shape = &use->object->shape;
  if (reference_is_whole(use) && shape->known && !shape->is_number && !shape->is_pointer &&
      !shape->is_array && !shape->container && only_accumulates(loop, use))
    return cure_advise(cure, "reduction",
                       "write a `declare reduction` for the type of `%s` and add `reduction(%s: "
                       "%s)`, or put the update at %s in a `critical`",
                       name, use->reduction, name, line) &&
           cure_because(cure, "the loop uses `%s` only to accumulate with `%s`", name,
                        use->reduction);
  if (is_ticket(loop, use)) {
    cure->directive = directive_text(statement, "atomic capture");
    return cure_advise(cure, "atomic",
                       "take the value of `%s` into a private variable with `atomic capture`; the "
                       "order of the values then depends on the schedule",
                       name) &&
           cure_because(cure, "iterations draw numbers from it at %s", line);
  }
  if (!is_flag(loop, use) || !use->object->shape.is_number || use->object->shape.is_bit_field)
    return false;
  bool is_proved = shows_all_uses(race, directive_around(statement, OMP_SHARED_LOOP));
  struct changes changes = {.tree = loop->tree, .inexact = !is_proved};
  EACH_REFERENCE (store, loop->body, loop->end)
    if (store->path == use->path) {
      changes.inexact |= !legal_atomic(store) || store->first != store->statement->first;
      change_insert_before(&changes, store->statement, "atomic write");
    }
  changes_finish(&changes, cure);
  cure->directive = directive_text(statement, "atomic write");
  cure_advise(cure, "atomic", "make the store at %s an `atomic write`", line);
  cure_because(cure, "the loop's statements only set `%s` to %s", name, token_spell(use->end + 1));
  return cure_add_condition(cure, is_proved ? NULL : "nothing in the loop reads it");
}
