// Reductions that start from a wrong value, or combine with a wrong operator.
#include "explain/sharing/sharing.h"

// Operators of one row may stand for each other, as they do where a result is only a flag.
static const char *const alike[] = {"+ - | || .or. ior ^ ieor .neqv.", "* & && .and. iand", "max",
                                    "min"};

static bool fits(const struct token *combiner, const char *update, bool is_loop) {
  const struct token sign = {.text = update};
  // The largest of the threads' totals measures a time or a load, and the largest of flags is one.
  if (token_in(combiner, "max min") && token_in(&sign, *alike) && (!is_loop || *update != '+'))
    return true;
  ARRAY_EACH (row, alike)
    if (token_in(combiner, *row))
      return token_in(&sign, *row);
  return true;
}

static void review_operator(struct review review, struct reference *use,
                            const struct token *combiner) {
  const struct node *body = construct_body(review.directive);
  const char *update = only_accumulates(review.directive, use), *name = token_spell(use->name);
  struct flow flow = flow_through(body, use);
  const struct reference *write = flow.first_write;
  bool is_predefined = combiner->kind == TOKEN_SIGN || token_in(combiner, "max min iand ior ieor");
  if (!is_predefined || !write || flow.opaque || !write->object->shape.is_number)
    return;
  bool is_loop = body != review.directive, is_flag = write->end + 2 == write->statement->body;
  if (update && !fits(combiner, update, is_loop)) {
    review.help = string_format("write `reduction(%s: %s)`", update, name);
    review_report(review, KIND_REDUCTION_MISMATCH, write->name,
                  "The statements accumulate with `%s`, and the clause with `%s`.", update,
                  combiner->text);
  } else if (is_loop && object_is_scalar(use) && !flow.read && flow.written == WRITTEN_SURELY &&
             !is_flag) {
    review.help = string_format("combine `%s` with its old value by `%s`", name, combiner->text);
    review_report(review, KIND_REDUCTION_MISMATCH, write->name,
                  "Each iteration overwrites what earlier ones have left.");
  }
}

// Whether the first operation on two like operands, as in `b.cost < a.cost ? b : a`, takes their minimum or product.
static bool absorbs_zero(struct token *first, struct token *end) {
  EACH_REFERENCE (left, first, end) {
    struct token *sign = left->end;
    const struct reference *right = sign[1].reference;
    if (!right || token_is(sign, "=") || right->name->text == left->name->text ||
        !tokens_same(left->name + 1, left->end, right->name + 1, right->end))
      continue;
    if (token_is(sign, ",") && !token_in(left->first - 2, "min max fmin fmax MIN MAX"))
      continue;
    const struct reference *taken = FIND_REFERENCE(use, right->end, end, !token_is(use->end, "="));
    if (!token_in(sign, ORDERINGS) || !taken || !token_in(right->end, "? )"))
      return token_in(sign, "* *= & &= && .and.") || token_in(left->first - 2, "min fmin MIN");
    return taken->name->text == (token_in(sign, "< <= .lt. .le.") ? left : right)->name->text;
  }
  return false;
}

// A C++ class or a Fortran type may give its members values of its own.
static bool starts_as_zero(const struct reference *use, const struct token *type) {
  const struct node *root = &use->statement->tree->root;
  if (string_ends(root->tree->file, ".c") ||
      (reference_is_whole(use) && use->object->shape.is_number))
    return true;
  struct token *name = FIND_TOKEN(at, root->first, type, at->text == type->text);
  if (!name || !(token_is(name + 1, "{") || (use->fortran && token_is(name - 2, "type"))))
    return false;
  struct token *end = use->fortran ? token_find(name, type, "end endtype") : token_after(name + 1);
  return !FIND_TOKEN(at, name + 2, end, at->text == type->text || token_in(at, "= { <"));
}

static bool declares(const struct token *at, const struct token *combiner) {
  return at->text == combiner->text && token_is(at - 2, "reduction") &&
         token_is(at - 3, "declare") && at[-1].partner;
}

static void review_declared(struct review review, struct reference *use,
                            const struct token *combiner) {
  const struct node *root = &use->statement->tree->root;
  struct token *name = FIND_TOKEN(at, root->first + 2, root->end, declares(at, combiner));
  // Each type may have its own.
  if (!name || !name->statement || FIND_TOKEN(at, name + 1, root->end, declares(at, combiner)))
    return;
  struct token *end = name[-1].partner, *colon = token_find(name + 2, end, ":");
  if (colon == end || directive_clause(name->statement, "initializer") ||
      !starts_as_zero(use, colon - 1))
    return;
  const struct node *callee = function_named(FIND_TOKEN(at, colon, end, function_named(at)));
  review.help = ADD_INITIALIZER;
  if (callee && callee->name ? absorbs_zero(callee->body, callee->end) : absorbs_zero(colon, end))
    review_report(review, KIND_REDUCTION_MISMATCH, use->name,
                  "Line %d gives `%s` no initializer, and zero is not neutral for it.", name->line,
                  token_spell(name));
}

static void review_original(struct review review, struct reference *use) {
  const struct node *directive = review.directive,
                    *function = node_around(directive, NODE_FUNCTION);
  if (!directive_around(directive, OMP_PARALLEL) || may_have_value(directive, use) ||
      !use->object->shape.is_number || use->object->is_global)
    return;
  const struct token *next = mention_first(directive->end, function->end, use);
  bool is_used = next && (mention_role(next) != ROLE_WRITE || mention_read(next, use));
  // A loop around the construct may set it in a round that skips the construct.
  bool is_set_later = node_around(directive, NODE_LOOP) &&
                      FIND_TOKEN(at, directive->end, function->end, mention_may_set(at, use));
  bool is_preset = string_has(debug_gcc_flags(directive->tree->frame), "-finit-") ||
                   node_find(function, "save goto go");
  if (is_used && !is_set_later && !is_preset && plain_tokens(function->body, directive->first))
    review_report(review, KIND_UNINITIALIZED_REDUCTION, use->name,
                  "Nothing sets the original before the construct.");
}

void review_reduction(struct review review, struct reference *use) {
  const struct token *item = directive_lists(review.directive, "reduction", use->name->text);
  const struct token *combiner = clause_items(clause_around(item)) - 2;
  if (!object_of(use)->is_variable)
    return;
  review_operator(review, use, combiner);
  review_declared(review, use, combiner);
  review_original(review, use);
}
