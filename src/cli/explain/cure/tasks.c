// A task and the code that made it, or two tasks.
#include "base/string.h"
#include "base/text.h"
#include "explain/cure/cures.h"
#include "explain/cure/edit.h"
#include "explain/subscripts.h"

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
  if (!use || reader->writes || !node_contains(task, use->name->statement) ||
      !reference_is_whole(use) || !object_is_direct(use->object) || !use->object->shape.size ||
      node_changes(task, use) || directive_clause(task, "depend"))
    return false;
  const char *clause = clause_text(task, "firstprivate(", token_spell(use->name));
  struct changes changes = {.tree = task->tree};
  change_unshare(&changes, task, (string_list){&use->name->text, 1});
  cure->directive = string_format("%s %s", changes_show(&changes, task->first), clause);
  change_add_clauses(&changes, task, clause);
  changes_finish(&changes, cure);
  return cure_set(
      cure, "firstprivate",
      string_format("add `%s` to the `task` at %s", clause, race_line(race, task)),
      string_format("the task only reads `%s`, which its parent goes on to change at %s",
                    token_spell(use->name), race_line(race, writer)));
}

static bool wait_for(const struct race *race, const struct node *task, const struct node *statement,
                     struct cure *cure) {
  const struct node *outermost = task;
  while (owner_of(outermost) != owner_of(statement))
    outermost = owner_of(outermost);
  if (outermost != task)
    return cure_set(
        cure, "taskwait",
        string_format("put the `task` at %s in a `taskgroup` that ends before %s",
                      race_line(race, outermost), race_line(race, statement)),
        string_format("the task at %s is a descendant, and `taskwait` waits for children only",
                      race_line(race, task)));
  const struct node *common = node_common(task, statement),
                    *before = node_child_toward(common, statement);
  before = before ? before : statement;
  struct changes changes = {.tree = task->tree,
                            .inexact = before->first < task->first || common->kind == NODE_CHOICE ||
                                       (!node_is_fortran(task) && common->kind != NODE_BLOCK &&
                                        common->kind != NODE_FUNCTION)};
  change_insert_before(&changes, before, "taskwait");
  changes_finish(&changes, cure);
  cure->directive = directive_text(task, "taskwait");
  return cure_set(
      cure, "taskwait", string_format("add a `taskwait` before %s", race_line(race, before)),
      string_format("nothing waits for the `task` at %s before its parent goes on to %s",
                    race_line(race, task), race_line(race, statement)));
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

// NULL if the task does not use the variable.
static const char *dependence_type(const struct node *task, const struct reference *variable) {
  bool reads = false, writes = false;
  EACH_REFERENCE (use, task->body, task->end)
    if (object_same_variable(use, variable)) {
      reads = reads || use->role != ROLE_WRITE;
      writes = writes || use->role != ROLE_READ;
    }
  return writes ? (reads ? "inout" : "out") : reads ? "in" : NULL;
}

// Gives each task under `node` that uses the variable the dependence that it lacks.
static void add_dependences(const struct race *race, const struct node *node,
                            struct changes *changes, struct text *advice) {
  const struct reference *use = race->subject->use;
  for (const struct node *task = node->child; task; task = task->next) {
    if (task->traits != OMP_TASK) {
      add_dependences(race, task, changes, advice);
      continue;
    }
    const char *type = dependence_type(task, use);
    const struct token *listed = directive_lists(task, "depend", use->name->text);
    while (listed && !token_is(listed, ":"))
      listed--;
    if (!type || (listed && (string_is(type, "in") || !token_is(listed - 1, "in"))))
      continue;
    const char *clause =
        clause_text(task, string_format("depend(%s: ", type), token_spell(use->name));
    text_add_item(advice, ", and ",
                  string_format("`%s` to the `task` at %s", clause, race_line(race, task)));
    change_add_clauses(changes, task, clause);
  }
}

bool cure_by_depend(const struct race *race, struct cure *cure) {
  struct node *met[2];
  if (!race_meet(race->subject, race->other, met))
    return false;
  const struct node *one = directive_around(met[0], OMP_TASK),
                    *other = directive_around(met[1], OMP_TASK);
  const struct reference *use = race->subject->use;
  if (!one || !other)
    return false;
  const struct node *owner = owner_of(one);
  if (owner != owner_of(other) || !is_one_task(owner))
    return directive_clause(one, "depend") && directive_clause(other, "depend") &&
           cure_set(cure, "depend",
                    "make them children of one task, or have each parent end with a `taskwait` and "
                    "order the parents",
                    "the two tasks have different parents, and `depend` orders siblings only");
  if (!node_contains(one, use->name->statement) || !reference_is_whole(use) ||
      use->object->shape.is_array)
    return one != other &&
           cure_set(cure, "depend",
                    string_format("order the tasks at %s and %s with `depend` clauses on that "
                                  "memory, or with a `taskwait` between them",
                                  race_line(race, one), race_line(race, other)),
                    "they are siblings, and no dependence orders them");
  struct changes changes = {.tree = one->tree};
  struct text advice = {0};
  add_dependences(race, owner ? owner : node_around(one, NODE_FUNCTION), &changes, &advice);
  changes_finish(&changes, cure);
  return advice.length &&
         cure_set(cure, "depend", string_format("add %s", text_finish(&advice)),
                  string_format("sibling tasks use `%s`, and no dependence orders them",
                                token_spell(use->name)));
}
