// A task and the code that made it, or two tasks.
#include "explain/cure/cures.h"

// The construct whose code makes the task or runs the statement; NULL for the function itself.
static const struct node *owner_of(const struct node *node) {
  return directive_around(node->parent, OMP_CONCURRENT | OMP_MASTER | OMP_SECTION);
}

static bool is_one_task(const struct node *owner) {
  return !owner ||
         owner->traits & (OMP_SINGLE | OMP_MASTER | OMP_TASK | OMP_SECTION | OMP_SECTIONS);
}

static bool copy_in(const struct race *race, const struct node *task, const struct side *reader,
                    const struct node *writer, struct cure *cure) {
  struct reference *use = reader->use;
  if (!use || reader->writes || !node_contains(task, use->statement) || !reference_is_whole(use) ||
      !object_is_direct(use->object) || !use->object->shape.size || node_changes(task, use) ||
      directive_clause(task, "depend"))
    return false;
  struct usage usage = usage_of(task, use);
  if (usage.is_written)
    return false;
  const struct node *function = node_around(task, NODE_FUNCTION);
  bool is_proved = usage.is_proved && !use->object->is_global && plain_text(function) &&
                   !FIND_USE(other, function, use,
                             other->role != ROLE_READ &&
                                 directive_around(other->statement, OMP_TASK | OMP_TASKLOOP));
  const char *clause = clause_text(task, "firstprivate(", token_spell(use->name));
  edit_sharing(cure, task, (string_list){&use->name->text, 1}, clause,
               is_proved && legal_clause(task, "firstprivate", use));
  cure_advise(cure, "firstprivate", "add `%s` to the `task` at %s", clause, race_line(race, task));
  cure_because(cure, "the task only reads `%s`, which its parent goes on to change at %s",
               token_spell(use->name), race_line(race, writer));
  return cure_add_condition(cure,
                            is_proved ? NULL : "it is to see the value from when it was made");
}

// Whether the code of the task's parent waits for it between two tokens.
static bool is_awaited(const struct node *task, const struct token *end) {
  for (const struct node *node = task;
       node->parent && node->kind != NODE_FUNCTION && node->end <= end; node = node->parent) {
    if (node->traits & (OMP_TASKGROUP | OMP_TEAM) ||
        (node->traits & OMP_WORKSHARING && !directive_clause(node, "nowait")))
      return true;
    for (const struct node *next = node->next; next && next->end <= end; next = next->next)
      if (next->traits & (OMP_TASKWAIT | OMP_BARRIER) && !directive_clause(next, "depend") &&
          node->parent->kind != NODE_CHOICE)
        return true;
  }
  return false;
}

// Whether one `taskwait` orders all of the race's accesses: the task runs once, or on its own
// elements, and the others come after the wait.
static bool is_cured_by_one_wait(const struct race *race, const struct node *task,
                                 const struct node *before) {
  const struct node *loop = node_around(task, NODE_LOOP);
  bool is_repeated = loop && !node_contains(loop, before);
  LIST_EACH (side, race->sides) {
    const struct node *statement = side->calls[0];
    bool is_in_task = node_contains(task, statement);
    bool is_in_other_task = directive_around(statement, OMP_TASK) !=
                            directive_around(is_in_task ? task : before->parent, OMP_TASK);
    if (!side->use || is_in_other_task ||
        (is_in_task && is_repeated && !subscripts_have_index(side->use, loop)))
      return false;
    if (!is_in_task && (statement->tree != task->tree || statement->first < before->first ||
                        statement->first >= before->parent->end))
      return false;
  }
  return true;
}

static bool wait_for(const struct race *race, const struct node *task, const struct node *statement,
                     struct cure *cure) {
  const struct node *outermost = task;
  while (owner_of(outermost) != owner_of(statement))
    outermost = owner_of(outermost);
  if (outermost == task && task->first < statement->first && is_awaited(task, statement->first))
    return false;
  if (outermost != task)
    return cure_advise(cure, "taskwait",
                       "put the `task` at %s in a `taskgroup` that ends before %s",
                       race_line(race, outermost), race_line(race, statement)) &&
           cure_because(cure,
                        "the task at %s is a descendant, and `taskwait` waits for children only",
                        race_line(race, task));
  const struct node *common = node_common(task, statement),
                    *before = node_child_toward(common, statement);
  before = before ? before : statement;
  bool has_block = common->kind == NODE_BLOCK || common->kind == NODE_FUNCTION ||
                   (node_is_fortran(task) && common->kind != NODE_CHOICE);
  bool is_exact = has_block && before->first > task->first && plain_control(common) &&
                  !plain_has_conditional(common) && !legal_may_hold_lock(before) &&
                  legal_surroundings(task) && is_cured_by_one_wait(race, task, before);
  edit_insert_before(cure, before, "taskwait", is_exact);
  cure_advise(cure, "taskwait", "add a `taskwait` before %s", race_line(race, before));
  return cure_because(cure, "nothing waits for the `task` at %s before its parent goes on to %s",
                      race_line(race, task), race_line(race, statement));
}

// Whether only tasks lie between the task and the code that `owner` runs.
static bool descends_from(const struct node *task, const struct node *owner) {
  while (task && task->traits == OMP_TASK && owner_of(task) != owner)
    task = owner_of(task);
  return task && task->traits == OMP_TASK;
}

bool cure_by_waiting(const struct race *race, struct cure *cure) {
  struct node *met[2];
  if (!race_meet(race->subject, race->other, met))
    return false;
  for (size_t i = 0; i < 2; i++) {
    const struct node *task = directive_around(met[i], OMP_TASK), *parent = met[!i];
    const struct node *loop = task ? node_around(node_common(task, parent), NODE_LOOP) : NULL;
    if (!task || node_contains(task, parent) || !descends_from(task, owner_of(parent)) ||
        !is_one_task(owner_of(parent)) || (parent->first < task->first && !loop))
      continue;
    return copy_in(race, task, i ? race->other : race->subject, parent, cure) ||
           wait_for(race, task, parent, cure);
  }
  return false;
}

bool cure_outliving_task(const struct race *race, struct cure *cure) {
  LIST_EACH (side, race->sides) {
    const struct reference *use = side_use_in_region(side);
    const struct node *task = use ? directive_around(use->statement, OMP_TASK) : NULL;
    const struct object *object = task ? use->object : NULL;
    if (!task || !object_is_direct(object) || !object->declaration || object->is_global ||
        !object->function || object->attributes & IS_ALIAS || !object_is_shared(use))
      continue;
    const struct node *declaration = object->declaration->statement;
    const struct node *scope = declaration->kind == NODE_SIMPLE ? declaration->parent : declaration;
    if (node_contains(task, scope) || is_awaited(task, scope->end - 1))
      continue;
    const char *name = token_spell(use->name);
    const char *copy =
        string_format(", or give the task its own copy with `firstprivate(%s)`", name);
    cure->directive = directive_text(task, "taskwait");
    return cure_advise(cure, "taskwait",
                       "add a `taskwait` before the scope of `%s` ends at line %d%s", name,
                       scope->end[-1].line, node_changes(task, use) ? "" : copy) &&
           cure_because(cure,
                        "the `task` at %s shares `%s`, and may still run when that has gone and "
                        "its memory is used again",
                        race_line(race, task), name);
  }
  return false;
}

// NULL if the task does not use the variable.
static const char *dependence_type(const struct node *task, const struct reference *variable) {
  bool reads = FIND_USE(use, task, variable, use->role != ROLE_WRITE);
  if (FIND_USE(use, task, variable, use->role != ROLE_READ))
    return reads ? "inout" : "out";
  return reads ? "in" : NULL;
}

// Gives each task under `node` that uses the variable the dependence that it lacks.
static void add_dependences(const struct race *race, const struct node *node,
                            struct changes *changes, struct text *advice) {
  EACH_CHILD (task, node) {
    if (task->traits != OMP_TASK) {
      add_dependences(race, task, changes, advice);
      continue;
    }
    const char *type = dependence_type(task, race->use);
    const struct token *listed = directive_lists(task, "depend", race->use->name->text);
    while (listed && !token_is(listed, ":"))
      listed--;
    if (!type || (listed && (string_is(type, "in") || !token_is(listed - 1, "in"))))
      continue;
    changes->inexact |= !legal_surroundings(task);
    const char *clause =
        clause_text(task, string_format("depend(%s: ", type), token_spell(race->use->name));
    text_add_item(advice, ", and ",
                  string_format("`%s` to the `task` at %s", clause, race_line(race, task)));
    change_add_clauses(changes, task, clause);
  }
}

// Whether each access of the race is in a child task of the scope that names the variable.
static bool shows_all_uses_in_tasks(const struct race *race, const struct node *scope) {
  const struct reference *variable = race->use;
  LIST_EACH (side, race->sides)
    if (side->frames[0] && !(side->use && side->use->path == variable->path &&
                             node_contains(scope, directive_around(side->calls[0], OMP_TASK))))
      return false;
  EACH_USE (use, scope, variable) {
    const struct node *task = directive_around(use->statement, OMP_TASK);
    const struct node *racing = directive_around(variable->statement, OMP_TASK);
    bool is_in_task = node_contains(scope, task) && task != scope;
    // No dependence would hold up the parent itself.
    bool is_apart = use->name < racing->first
                        ? !node_contains(scope, node_around(use->statement, NODE_LOOP))
                        : is_awaited(racing, use->name);
    if (is_in_task ? owner_of(task) != owner_of(racing) : !is_apart)
      return false;
  }
  return object_is_direct(variable->object) && plain_text(scope) &&
         plain_reach(variable, false, scope) == REACH_BY_NAME &&
         (!variable->object->is_global || plain_calls(scope, variable->name->text));
}

bool cure_by_depend(const struct race *race, struct cure *cure) {
  struct node *met[2];
  if (!race_meet(race->subject, race->other, met))
    return false;
  const struct node *one = directive_around(met[0], OMP_TASK),
                    *other = directive_around(met[1], OMP_TASK);
  const struct node *owner = one ? owner_of(one) : NULL;
  if (!one || !other || owner != owner_of(other) || !is_one_task(owner))
    return false;
  if (!node_contains(one, race->use->statement) || !reference_is_whole(race->use) ||
      race->use->object->shape.is_array)
    return one != other &&
           cure_advise(cure, "depend",
                       "order the tasks at %s and %s with `depend` clauses on that memory, or with "
                       "a `taskwait` between them",
                       race_line(race, one), race_line(race, other)) &&
           cure_because(cure, "they are siblings, and no dependence orders them");
  const struct node *scope = owner ? owner : node_around(one, NODE_FUNCTION);
  bool is_proved = scope && shows_all_uses_in_tasks(race, scope);
  struct changes changes = {.tree = one->tree, .inexact = !is_proved};
  struct text advice = {0};
  if (scope)
    add_dependences(race, scope, &changes, &advice);
  changes_finish(&changes, cure);
  return advice.length && cure_advise(cure, "depend", "add %s", text_finish(&advice)) &&
         cure_because(cure, "sibling tasks use `%s`, and no dependence orders them",
                      token_spell(race->use->name)) &&
         cure_add_condition(cure, is_proved ? NULL : "no other task reaches it");
}
