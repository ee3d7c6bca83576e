#include "explain/cure/clause_choice.h"

#include "base/string.h"
#include "explain/cure/cures.h"
#include "explain/subscripts.h"

// NOLINTBEGIN(bugprone-macro-parentheses)
#define EACH_USE(use, node, variable)                                                              \
  EACH_TOKEN (use##_token, (node)->body, (node)->end)                                              \
    for (struct reference *use = use_at(use##_token, variable); use; (use) = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static struct reference *use_at(const struct token *token, const struct reference *variable) {
  struct reference *use = token->text == variable->name->text ? token->reference : NULL;
  return use && use->role != ROLE_DECLARED && object_same_variable(use, variable) ? use : NULL;
}

static struct clause_choice choice_of(struct node *host, const char *kind, bool exact,
                                      const char *evidence) {
  return (struct clause_choice){host, kind, string_format("%s(", kind), evidence, exact};
}

static bool is_used_outside(const struct node *outer, const struct node *inner,
                            const struct reference *variable) {
  EACH_USE (use, outer, variable)
    if (!node_contains(inner, use->name->statement))
      return true;
  return false;
}

static bool is_used_in_other_function(const struct node *scope, const struct node *function,
                                      const struct reference *variable) {
  EACH_USE (use, scope, variable)
    if (node_around(use->name->statement, NODE_FUNCTION) != function)
      return true;
  return false;
}

// A clause does not reach the uses of a global in the functions that the construct calls.
static bool callees_may_use(const struct node *host, const struct reference *variable) {
  const struct object *object = variable->object;
  const struct node *function = node_around(host, NODE_FUNCTION);
  bool is_own = object->function == function && !(object->attributes & (IS_IN_COMMON | IS_EXTERN));
  bool calls = false;
  EACH_TOKEN (token, host->body, host->end) {
    const struct reference *use = token->reference;
    bool has_arguments = token->kind == TOKEN_NAME && token_is(token + 1, "(");
    const struct token *callee =
        use && use->callee ? use->callee
        : token_is(token - 1, "call") || (use && has_arguments && token_is(token + 2, ")")) ? token
                                                                                            : NULL;
    if (callee && !is_own && !table_get(&host->tree->functions, name_key(callee->text)))
      return true;
    calls = calls || callee ||
            (has_arguments && table_get(&host->tree->functions, name_key(token->text)));
  }
  return calls &&
         ((!is_own && !object->declaration) ||
          is_used_in_other_function(is_own ? function : &host->tree->root, function, variable));
}

// Then a clause on the inner construct leaves the outer one's threads to race.
static bool has_outer_team(const struct node *host, const struct reference *use) {
  const struct node *team = directive_around(host, OMP_TEAM);
  const struct node *outer = team ? directive_around(team->parent, OMP_TEAM) : NULL;
  return outer && object_is_shared_at(use, outer);
}

static struct clause_choice choose_reduction(struct node *host, struct flow_subject subject) {
  const struct reference *use = subject.use;
  const struct shape *shape = &use->object->shape;
  const char *sign = only_accumulates(host, use);
  // Fortran's array statements cannot be atomic. Each thread's copy may be too large for its stack.
  bool is_array = node_is_fortran(host) && shape->is_array && use->path == use->name->text &&
                  use->object->attributes & IS_NUMBER;
  if (!sign || !(is_array || (reference_is_whole(use) && shape->is_number)) ||
      has_outer_team(host, use) || !(host->traits & (OMP_PARALLEL | OMP_FOR | OMP_TASKLOOP)))
    return (struct clause_choice){0};
  EACH_USE (other, host, use) {
    const struct node *task = directive_around(other->name->statement, OMP_TASK | OMP_TASKLOOP);
    if (task && task != host && node_contains(host, task))
      return (struct clause_choice){0};
  }
  // An update that every thread repeats may as well lack a `single`.
  const struct node *loop = node_around(use->name->statement, NODE_LOOP);
  bool is_shared_out = (loop && node_contains(host, loop)) || host->traits & OMP_SECTIONS;
  const char *what =
      *sign == 'm' ? string_format("as a %simum", sign) : string_format("with `%s`", sign);
  struct clause_choice choice = choice_of(
      host, "reduction", is_shared_out && !is_array,
      string_format("the construct uses `%s` only to accumulate %s", token_spell(use->name), what));
  choice.clause = string_format("reduction(%s: ", sign);
  return choice;
}

// `j++` as a part of any statement, or `j = j + 1` as a whole one.
static bool adds_one(const struct reference *use) {
  const struct node *statement = use->name->statement;
  if (use->sign && token_is(use->sign, "++"))
    return token_find(statement->first, statement->body, "? && ||") == statement->body;
  return use->reduction && statement->body - statement->first <= 5 &&
         token_in(statement->body - 2, "+ +=") && token_is(statement->body - 1, "1");
}

// Once in every iteration, with no other write.
static bool counts_iterations(const struct node *loop, const struct reference *variable) {
  long writes = 0;
  EACH_USE (use, loop, variable) {
    const struct node *statement = use->name->statement, *parent = statement->parent;
    if (use->role == ROLE_READ)
      continue;
    if (!adds_one(use) || statement->kind != NODE_SIMPLE ||
        (parent != loop && (parent->kind != NODE_BLOCK || parent->parent != loop)))
      return false;
    writes++;
  }
  return writes == 1 && variable->object->shape.is_integer && !node_find(loop, "continue cycle");
}

// Whether the write always runs, and takes the same elements as the read.
static bool covers(const struct node *host, const struct reference *write,
                   const struct reference *read) {
  if (write->role != ROLE_WRITE || write->name > read->name ||
      node_contains(host, node_around(write->name->statement, NODE_CHOICE)))
    return false;
  const struct node *one = node_around(write->name->statement, NODE_LOOP);
  const struct node *other = node_around(read->name->statement, NODE_LOOP);
  for (; one != other && node_contains(host, one) && !reference_is_whole(write);
       one = node_around(one->parent, NODE_LOOP), other = node_around(other->parent, NODE_LOOP))
    if (!other || !tokens_match(one->first, other->first, one->body - one->first))
      return false;
  return reference_is_whole(write) || reference_same_text(write, read);
}

// Whether each iteration writes the same elements. It is exact if it reads no others.
static bool is_scratch(const struct node *host, const struct reference *variable, bool *exact) {
  EACH_USE (use, host, variable) {
    if ((use->role != ROLE_READ || use->callee) && subscripts_follow_work(use, host))
      return false;
    bool is_covered = use->role == ROLE_WRITE;
    EACH_USE (write, host, variable)
      is_covered = is_covered || covers(host, write, use);
    *exact = *exact && is_covered && !subscripts_vary(use, host) && use->role != ROLE_PASSED &&
             !use->callee;
  }
  return true;
}

static const char *private_evidence(const struct flow *flow, const char *unit) {
  const struct token *name = flow->first_write->name;
  if (name->statement->index == name)
    return string_format("`%s` is the index of the inner loop at line %d", token_spell(name),
                         name->line);
  return string_format("each %s writes `%s` (line %d) %s", unit, token_spell(name), name->line,
                       flow->read ? "before it reads it" : "and never reads it");
}

static struct clause_choice choose_private(struct node *host, struct flow_subject subject) {
  const struct node *loop = directive_loop(host, 0);
  for (long depth = 1; directive_loop(host, depth); depth++)
    loop = directive_loop(host, depth);
  struct flow flow = flow_through(loop ? loop : host, subject);
  bool whole = reference_is_whole(subject.use) && !subject.use->object->shape.is_array,
       exact = true;
  if (flow.opaque || !flow.first_write || (!whole && !is_scratch(host, subject.use, &exact)))
    return (struct clause_choice){0};
  if (flow.old_read && loop && whole && host->traits & OMP_FOR && !directive_loop(host, 1) &&
      counts_iterations(loop, subject.use) && !has_outer_team(host, subject.use))
    return choice_of(
        host, "linear", true,
        string_format("`%s` grows by one in each iteration", token_spell(subject.use->name)));
  if (flow.old_read || (!loop && !flow.read))
    return (struct clause_choice){0};
  const char *evidence = private_evidence(&flow, loop                      ? "iteration"
                                                 : host->traits & OMP_TASK ? "task"
                                                                           : "thread");
  if (!flow_is_live_after(host, subject))
    return choice_of(host, "private", exact, evidence);
  const struct reference *later = flow_read_after(host, subject);
  // The last iteration may not fill all of an array that the others filled.
  if (loop && flow.written == WRITTEN_SURELY && (whole || exact) &&
      !has_outer_team(host, subject.use)) {
    struct clause_choice choice = choice_of(
        host, "lastprivate", exact,
        later ? string_format("%s, and line %d reads the last value", evidence, later->name->line)
              : string_format("%s, and code after the loop may read the last value", evidence));
    // The parts that no iteration writes are copied out too.
    if (!whole)
      choice.clause =
          string_format("firstprivate(%s) lastprivate(", token_spell(subject.use->name));
    return choice;
  }
  if (later || !flow.read)
    return (struct clause_choice){0};
  return choice_of(host, "private", false,
                   string_format("%s; check that nothing needs its value afterwards", evidence));
}

static struct clause_choice choose_on(struct node *host, struct flow_subject subject) {
  if (!host || !object_is_shared_at(subject.use, host) ||
      (subject.use->object->declaration &&
       node_contains(host, subject.use->object->declaration->name->statement)))
    return (struct clause_choice){0};
  struct clause_choice choice = choose_reduction(host, subject);
  if (!choice.host)
    choice = choose_private(host, subject);
  if (choice.host && callees_may_use(host, subject.use))
    return (struct clause_choice){0};
  return choice;
}

// `for { part += ... }  critical { total += part; }`, where each thread was to have its own part.
static bool is_partial_result(const struct node *region, const struct node *loop,
                              const struct reference *variable) {
  bool is_merged = false;
  EACH_USE (use, region, variable) {
    const struct node *statement = use->name->statement;
    if (node_contains(loop, statement))
      continue;
    if (use->role != ROLE_READ || use->name < loop->end || !directive_around(statement, OMP_GUARD))
      return false;
    is_merged = true;
  }
  return is_merged && only_accumulates(loop, variable);
}

static struct clause_choice choose(struct flow_subject subject) {
  const struct reference *use = subject.use;
  const struct object *object = object_of(subject.use, subject.frame);
  const struct node *statement = use->name->statement;
  struct node *inner = directive_around(statement, OMP_SHARED_LOOP | OMP_TEAM | OMP_TASK);
  if (!inner || !object_is_direct(object) || !object_is_shared(use) || use->method ||
      object->shape.is_static_member || statement->kind == NODE_DIRECTIVE ||
      object->attributes & IS_TARGET)
    return (struct clause_choice){0};
  struct node *region = inner->traits & (OMP_TEAM | OMP_TASK | OMP_TASKLOOP)
                            ? NULL
                            : directive_around(inner, OMP_PARALLEL);
  if (!region)
    return choose_on(inner, subject);
  if (is_partial_result(region, inner, use))
    return choice_of(
        region, "firstprivate", false,
        string_format("the loop accumulates into `%s`, and then every thread adds it to a total",
                      token_spell(use->name)));
  // One clause on the region serves all of its loops, and keeps a `nowait` right.
  struct clause_choice choice = {0};
  if (is_used_outside(region, inner, use) || directive_clause(inner, "nowait"))
    choice = choose_on(region, subject);
  if (choice.exact)
    return choice;
  struct clause_choice own = choose_on(inner, subject);
  own.exact = own.exact && (string_is(own.kind, "private") || !directive_clause(inner, "nowait"));
  return own.host ? own : choice;
}

struct clause_choice clause_choose(struct flow_subject subject) {
  struct reference *use = subject.use;
  if (!use->choice)
    *(use->choice = memory_zeroed(sizeof *use->choice)) = choose(subject);
  return *use->choice;
}
