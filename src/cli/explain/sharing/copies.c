// Private copies that are read before anything has set them, and values that end with their copy.
#include "explain/sharing/sharing.h"

static const char jumps[] = "goto go continue cycle break exit return stop cancel";

// Whether the reference is evaluated only if some test lets it, seen from the start of `scope`.
static bool is_conditional(const struct node *scope, const struct reference *use) {
  const struct node *statement = use->statement;
  for (const struct node *node = statement->parent; node_contains(scope, node); node = node->parent)
    if (node->kind == NODE_CHOICE || (node->kind == NODE_LOOP && !node->index) ||
        node->kind == NODE_FUNCTION)
      return true;
  bool is_in_step =
      !use->fortran &&
      token_find(token_find(statement->first + 2, use->name, ";") + 1, use->name, ";") < use->name;
  return is_in_step || FIND_TOKEN(at, scope->body, use->name, token_in(at, jumps)) ||
         FIND_TOKEN(at, statement->first, use->name, token_in(at, "&& || ? .and. .or."));
}

// Whether a statement that stands later may set the copy before the read is first made.
static bool may_be_set_in_earlier_round(const struct node *construct,
                                        const struct reference *read) {
  const struct node *body = construct_body(construct),
                    *loop = node_around(read->statement, NODE_LOOP);
  bool is_in_inner_loop = loop != body && node_contains(body, loop);
  return (is_in_inner_loop || is_conditional(construct, read)) &&
         FIND_TOKEN(at, read->name, construct->end, mention_may_set(at, read));
}

static bool review_unset(struct review review, struct reference *use) {
  const struct node *directive = review.directive;
  const struct object *object = use->object;
  bool is_pointer =
      object->attributes & IS_POINTER && (use->fortran || !(object->attributes & IS_ARRAY));
  // The members of a C++ class or a Fortran type may have initializers.
  bool has_no_initializer = string_ends(directive->tree->file, ".c") ||
                            (use->path == use->name->text && !object->shape.container);
  bool is_numeric = (object->shape.is_number || object->attributes & IS_NUMBER) &&
                    has_no_initializer && !object->shape.indirect;
  bool is_scalar = is_pointer || object_is_scalar(use);
  const struct token *first = mention_first(directive->body, directive->end, use);
  if (!first || !(is_numeric || is_pointer))
    return false;
  const struct reference *read = mention_read(first, use);
  const struct node *block = first->statement->parent;
  if (is_scalar && !read && mention_role(first) == ROLE_WRITE && block->kind != NODE_CHOICE &&
      !mention_first(block->end, directive->end, use))
    return true;
  if (!read || may_be_set_in_earlier_round(directive, read) || plain_has_conditional(directive) ||
      !plain_tokens(directive->first, read->end)) {
    struct flow flow = flow_through(directive, use);
    return is_scalar && !flow.old_read && !flow.opaque;
  }
  // A function need not use what it is given, and compilers take a loop's bounds from the original.
  bool is_argument = read->callee && !read->fortran && reference_is_whole(read);
  review.may_not_happen |= is_argument || read->name < construct_body(directive)->body ||
                           is_conditional(review.executed, read);
  review_report(review, KIND_UNINITIALIZED_PRIVATE, read->name,
                "Nothing in the construct sets the copy before this read.");
  return true;
}

static void review_lost(struct review review, struct reference *use, bool is_copied_in) {
  const struct node *directive = review.directive, *body = construct_body(directive);
  const struct node *function = node_around(directive, NODE_FUNCTION);
  struct flow flow = flow_through(body, use);
  if (!function || !flow.first_write || flow.opaque || plain_has_conditional(directive) ||
      (flow.old_read && !is_copied_in) ||
      FIND_USE(other, directive, use, !object_is_direct(object_of(other))))
    return;
  const struct token *write = flow.first_write->name,
                     *next = mention_first(directive->end, function->end, use);
  // A test of the clause compares the original with what it had before.
  if (next && (node_common(directive, next->statement)->kind == NODE_CHOICE ||
               FIND_TOKEN(at, next->statement->first, next->statement->body,
                          token_in(at, "== != /= .eq. .ne. assert"))))
    return;
  bool is_total = only_accumulates(directive, use) && flow.first_write->object->shape.is_number &&
                  node_contains(directive, node_around(write->statement, NODE_LOOP));
  bool outlives_function = use->object->attributes & IS_ALIAS || use->object->is_global;
  // The original of a thread's own number is often meant to stay 0.
  bool is_last = object_is_scalar(use) && !flow.old_read &&
                 (body != directive || !flow.read || !may_have_value(directive, use));
  if (next && mention_read(next, use) && (is_total || is_last))
    review_report(review, KIND_LOST_VALUE, write,
                  "Line %d reads the original, which the construct does not change.", next->line);
  else if (is_total && (next ? mention_role(next) == ROLE_PASSED : outlives_function))
    review_report(review, KIND_LOST_VALUE, write,
                  "The copies only accumulate, and the original stays as it was.");
}

bool review_copy(struct review review, struct reference *use) {
  const struct node *directive = review.directive;
  const char *name = use->name->text;
  const struct token *item = directive_lists(directive, "private firstprivate lastprivate", name);
  const struct token *fallback = directive_clause(directive, "default");
  bool is_private_by_default =
      fallback && token_is(fallback + 2, "private") &&
      !mention_first(directive->first, directive->body, use) && object_of(use)->declaration &&
      use->object->function &&
      !(use->object->attributes & (IS_CONSTANT | IS_THREAD_LOCAL | IS_IN_COMMON));
  if (!(item || is_private_by_default) || !object_of(use)->is_variable)
    return true;
  bool is_copied_in = directive_lists(directive, "firstprivate", name);
  if (!directive_lists(directive, "lastprivate", name))
    review_lost(review, use, is_copied_in);
  return is_copied_in || review_unset(review, use);
}
