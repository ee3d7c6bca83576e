#include "explain/cure/cures.h"

// In bytes. Each thread's copy goes on its stack, of which libomp gives it four megabytes.
enum { LARGEST_COPY = 64 * 1024 };

static const struct clause_choice no_clause;
static const char in_any_order[] =
    "the order of its updates does not matter, and nothing else in the construct uses it";
static const char nothing_else[] = "nothing that the construct calls or expands to uses it too";

static struct clause_choice choice_of(struct node *host, const char *kind, const char *evidence,
                                      const char *condition) {
  return (struct clause_choice){host, kind, string_format("%s(", kind), evidence,
                                .condition = condition};
}

// A clause does not reach the uses of a global in the functions that the construct calls.
static bool callees_may_use(const struct node *host, struct reference *variable) {
  const struct object *object = variable->object;
  const struct node *function = node_around(host, NODE_FUNCTION);
  if ((object->function && !object->common) || plain_calls(host, variable->name->text))
    return false;
  return !object->declaration || object->common ||
         FIND_USE(use, &host->tree->root, variable,
                  node_around(use->statement, NODE_FUNCTION) != function);
}

// Then a clause on the inner construct leaves the outer one's threads to race.
static bool has_outer_team(const struct node *host, const struct reference *use) {
  const struct node *team = directive_around(host, OMP_TEAM);
  const struct node *outer = team ? directive_around(team->parent, OMP_TEAM) : NULL;
  return outer && object_is_shared_at(use, outer);
}

static struct clause_choice choose_reduction(struct node *host, const struct reference *use,
                                             const struct usage *usage) {
  const struct shape *shape = &use->object->shape;
  const char *sign = usage->accumulation, *name = token_spell(use->name);
  // Fortran's array statements cannot be atomic.
  bool is_array = node_is_fortran(host) && shape->is_array && use->path == use->name->text &&
                  use->object->attributes & IS_NUMBER;
  if (!sign || !(is_array || (reference_is_whole(use) && shape->is_number)) ||
      has_outer_team(host, use) || !(host->traits & (OMP_PARALLEL | OMP_FOR | OMP_TASKLOOP)))
    return no_clause;
  const char *condition = usage->is_proved ? NULL : in_any_order;
  EACH_USE (other, host, use) {
    const struct node *statement = other->statement;
    const struct node *task = directive_around(statement, OMP_TASK | OMP_TASKLOOP);
    if (task && task != host && node_contains(host, task))
      return no_clause;
    // An update that every thread repeats may as well lack a `single`.
    if (!statement_runs_once(statement, NULL))
      condition = "each thread is meant to add a part of its own";
  }
  if (is_array)
    condition = "a copy of it fits on each thread's stack";
  else if (!may_have_value(host, use))
    condition = "you also give it a value before the construct, which it now lacks";
  const char *what =
      *sign == 'm' ? string_format("as a %simum", sign) : string_format("with `%s`", sign);
  const char *evidence =
      usage->is_proved ? string_format("the construct uses `%s` only to accumulate %s", name, what)
                       : string_format("the statements that name `%s` accumulate %s", name, what);
  const char *clause = string_format("reduction(%s: ", sign);
  return (struct clause_choice){host, "reduction", clause, evidence, .condition = condition};
}

// `j++` as a part of any statement, or `j = j + 1` as a whole one.
static bool adds_one(const struct reference *use) {
  const struct node *statement = use->statement;
  if (use->sign && token_is(use->sign, "++"))
    return !node_find(statement, "? && ||") && !node_find(statement, "sizeof assert");
  long length = statement->body - statement->first;
  return use->reduction && token_is(statement->body - 1, "1") &&
         ((length == 3 && token_is(statement->body - 2, "+=")) ||
          (length == 5 && token_is(statement->body - 2, "+")));
}

// Once in every iteration, with no other write.
static bool counts_iterations(const struct node *loop, const struct reference *variable) {
  long writes = 0;
  EACH_USE (use, loop, variable) {
    const struct node *statement = use->statement, *parent = statement->parent;
    if (use->role == ROLE_READ)
      continue;
    if (!adds_one(use) || statement->kind != NODE_SIMPLE ||
        (parent != loop && (parent->kind != NODE_BLOCK || parent->parent != loop)))
      return false;
    writes++;
  }
  return writes == 1 && variable->object->shape.is_integer && !node_find(loop, "continue cycle");
}

static struct clause_choice choose_linear(struct node *host, struct reference *use,
                                          const struct usage *usage) {
  const struct node *loop = directive_loop(host, 0);
  if (!loop || !reference_is_whole(use) || !(host->traits & OMP_FOR) || directive_loop(host, 1) ||
      !counts_iterations(loop, use) || !plain_control(loop) || has_outer_team(host, use))
    return no_clause;
  bool is_proved =
      usage->is_proved && plain_text(loop) && plain_reach(use, false, host) == REACH_BY_NAME;
  const char *evidence =
      string_format("`%s` grows by one in each iteration", token_spell(use->name));
  return choice_of(host, "linear", evidence, is_proved ? NULL : nothing_else);
}

static const char *private_evidence(const struct usage *usage, const struct reference *use,
                                    const char *unit) {
  const struct token *name = (usage->flow.first_write ? usage->flow.first_write : use)->name;
  if (name->statement->index == name)
    return string_format("`%s` is the index of the inner loop at line %d", token_spell(name),
                         name->line);
  if (!usage->is_proved)
    return string_format("the first statement of the %s that names `%s` (line %d) sets it", unit,
                         token_spell(name), name->line);
  return string_format("each %s writes `%s` (line %d) %s", unit, token_spell(name), name->line,
                       usage->is_read ? "before it reads it" : "and never reads it");
}

// Whether each run of the body takes the same elements of an array that a stack has room for.
static bool is_small_scratch(const struct node *host, const struct reference *variable) {
  const struct reference *declaration = variable->object->declaration;
  const struct token *bounds = declaration ? declaration->end : NULL;
  bool is_assumed_size = bounds && token_opens(bounds) && token_is(bounds->partner - 1, "*");
  bool follows_work =
      FIND_USE(use, host, variable,
               (use->role != ROLE_READ || use->callee) && subscripts_follow_work(use, host));
  bool may_be_allocatable =
      variable->path != variable->name->text && !variable->object->shape.known;
  return !follows_work && !is_assumed_size && !may_be_allocatable &&
         variable->object->shape.total_size <= LARGEST_COPY;
}

static bool is_written_by_last_section(const struct node *host, struct reference *use) {
  const struct node *last = host->last_child;
  while (last && last->kind == NODE_BLOCK)
    last = last->last_child;
  return host->traits & OMP_SECTIONS && last && last->traits & OMP_SECTION && plain_text(host) &&
         plain_control(host) && flow_through(last, use).written == WRITTEN_SURELY;
}

static bool may_be_empty(const struct node *host) {
  const struct node *loop;
  for (long depth = 0; (loop = directive_loop(host, depth)); depth++)
    EACH_REFERENCE (bound, loop->first, loop->body)
      if (!directive_has_index(host, bound->name->text) &&
          (object_of(bound)->is_variable || bound->subscripted))
        return true;
  return false;
}

static struct clause_choice choose_private(struct node *host, struct reference *use,
                                           const struct usage *usage) {
  const struct shape *shape = &use->object->shape;
  bool is_loop = directive_loop(host, 0), whole = object_is_scalar(use);
  bool is_last_known = is_loop ? usage->is_always_written : is_written_by_last_section(host, use);
  if (!usage->is_written || (!whole && !is_small_scratch(host, use)) ||
      (!is_loop && !usage->is_read && !is_last_known))
    return no_clause;
  const char *unit = is_loop                       ? "iteration"
                     : host->traits & OMP_TASK     ? "task"
                     : host->traits & OMP_SECTIONS ? "section"
                                                   : "thread";
  const char *evidence = private_evidence(usage, use, unit);
  const char *condition = NULL;
  if (!usage->is_proved)
    condition =
        whole ? nothing_else : string_format("each %s sets every element that it reads", unit);
  else if (!(shape->is_number || shape->is_pointer) || (!whole && !shape->total_size))
    condition = "each thread can have a new one on its stack";
  // The text may set some elements, and leave others as they were before the construct.
  if (!whole && !usage->is_proved && may_have_value(host, use) &&
      FIND_USE(other, host, use, other->role == ROLE_WRITE && !reference_is_whole(other)))
    return choice_of(host, "firstprivate", evidence,
                     string_format("no %s reads what another has left in it, and nothing needs "
                                   "that afterwards",
                                   unit));
  if (!usage->is_read_after)
    return choice_of(host, "private", evidence, condition);
  const struct reference *later = flow_after(host, use).old_read;
  // The last iteration may not fill all of an array that the others filled.
  if (is_last_known && (whole || !condition) && !has_outer_team(host, use)) {
    struct clause_choice choice = choice_of(
        host, "lastprivate",
        later ? string_format("%s, and line %d reads the last value", evidence, later->name->line)
              : string_format("%s, and code after the loop may read the last value", evidence),
        condition);
    // The parts that no iteration writes are copied out too, and gcc copies out of an empty loop.
    if (!whole || (may_be_empty(host) && may_have_value(host, use))) {
      choice.clause = string_format("firstprivate(%s) lastprivate(", token_spell(use->name));
      if (host->traits & OMP_DISTRIBUTE)
        choice.condition = "the loop can do without `distribute`, which forbids the pair";
    }
    return choice;
  }
  if (later || !usage->is_read)
    return no_clause;
  return choice_of(host, "private", evidence,
                   string_join(condition, ", and ", "nothing needs its value afterwards"));
}

static struct clause_choice choose_on(struct node *host, struct reference *use) {
  const struct reference *declaration = use->object->declaration;
  if (!host || !object_is_shared_at(use, host) ||
      (declaration && node_contains(host, declaration->statement)))
    return no_clause;
  struct usage usage = usage_of(host, use);
  if (usage.is_needed_in_head || (!usage.is_proved && callees_may_use(host, use)))
    return no_clause;
  struct clause_choice choice = choose_reduction(host, use, &usage);
  if (!choice.host)
    choice = (usage.is_read_first ? choose_linear : choose_private)(host, use, &usage);
  choice.has_alias = usage.has_alias;
  choice.exact = choice.host && !choice.condition && legal_clause(host, choice.kind, use);
  return choice;
}

// `for { part += ... }  critical { total += part; }`, where each thread was to have its own part.
static bool is_partial_result(const struct node *region, const struct node *loop,
                              const struct reference *variable) {
  bool is_merged = false;
  EACH_USE (use, region, variable) {
    const struct node *statement = use->statement;
    if (node_contains(loop, statement))
      continue;
    if (use->role != ROLE_READ || use->name < loop->end || !directive_around(statement, OMP_GUARD))
      return false;
    is_merged = true;
  }
  return is_merged && only_accumulates(loop, variable);
}

// Whether the rest of the region leaves a loop's result alone while the threads write it: it uses
// the variable in a `single`, or reads it once the loop is over for good.
static bool is_result_safe(const struct node *region, const struct node *loop,
                           const struct reference *variable) {
  bool is_repeated = node_contains(region, node_around(loop, NODE_LOOP));
  EACH_USE (use, region, variable) {
    const struct node *part = directive_around(use->statement, OMP_WORKSHARING);
    bool is_later_read = use->role == ROLE_READ && use->name >= loop->end && !is_repeated;
    if (!is_later_read && !(node_contains(region, part) && !directive_clause(part, "nowait")))
      return false;
  }
  return true;
}

struct clause_choice clause_choose(struct reference *use) {
  const struct object *object = object_of(use);
  const struct node *statement = use->statement;
  struct node *inner = directive_around(statement, OMP_SHARED_LOOP | OMP_TEAM | OMP_TASK);
  if (!inner || !object_is_direct(object) || !object_is_shared(use) || use->method ||
      object->shape.is_static_member || statement->kind == NODE_DIRECTIVE)
    return no_clause;
  struct node *region = directive_around(inner, OMP_PARALLEL);
  if (!region || inner->traits & (OMP_TEAM | OMP_TASK | OMP_TASKLOOP))
    return choose_on(inner, use);
  if (is_partial_result(region, inner, use))
    return choice_of(
        region, "firstprivate",
        string_format("the loop accumulates into `%s`, and then every thread adds it to a total",
                      token_spell(use->name)),
        "it is meant to be each thread's own part");
  // One clause on the region serves all of its loops, and keeps a `nowait` right.
  struct clause_choice choice = {0};
  if (FIND_USE(other, region, use, !node_contains(inner, other->statement)) ||
      directive_clause(inner, "nowait"))
    choice = choose_on(region, use);
  if (choice.exact)
    return choice;
  struct clause_choice own = choose_on(inner, use);
  if (!string_is(own.kind, "private") && !is_result_safe(region, inner, use)) {
    own.exact = false;
    own.condition = "barriers part the loop from the region's other uses of it";
  }
  return own.host ? own : choice;
}

static struct clause_choice choose_first_value(struct node *host, struct reference *use,
                                               const struct usage *usage) {
  bool can_share =
      host->traits & OMP_PARALLEL && !directive_lists(host, "lastprivate", use->name->text);
  if (can_share && !usage->is_written && !FIND_USE(other, host, use, other->role != ROLE_READ))
    return choice_of(host, "shared",
                     "its statements only read it, so `firstprivate` would do as well",
                     usage->is_proved ? NULL : nothing_else);
  return choice_of(
      host, "firstprivate", "the original has a value, which the copy lacks",
      "each thread is to start from that value; if not, initialize it inside the construct");
}

// The copy starts unset or ends unused, so the construct needs what it would need without it.
struct clause_choice clause_choose_instead(struct node *host, struct reference *use) {
  struct usage usage = usage_of(host, use);
  usage.is_read_first |= usage.is_needed_in_head;
  struct clause_choice choice = choose_reduction(host, use, &usage);
  if (!choice.host && !usage.is_read_first)
    choice = choose_private(host, use, &usage);
  if (!choice.host && usage.is_read_first && may_have_value(host, use))
    choice = choose_first_value(host, use, &usage);
  choice.exact = choice.host && !choice.condition && object_is_direct(use->object) &&
                 host->traits & OMP_PARALLEL && !directive_around(host->parent, OMP_TEAM) &&
                 legal_clause(host, choice.kind, use);
  return string_is(choice.kind, "private") ? no_clause : choice;
}
