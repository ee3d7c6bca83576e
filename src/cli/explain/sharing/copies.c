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
  return is_in_step || !node_contains(scope, statement) ||
         FIND_TOKEN(at, scope->body, use->name, token_in(at, jumps)) ||
         FIND_TOKEN(at, statement->first, use->name, token_in(at, "&& || ? .and. .or."));
}

// Whether a statement that stands later may set the copy before the read is first made.
static bool may_be_set_in_earlier_round(const struct node *construct,
                                        const struct reference *read) {
  const struct node *innermost = node_around(read->statement, NODE_LOOP), *outermost = NULL;
  for (const struct node *node = innermost; node_contains(construct, node); node = node->parent)
    outermost = node->kind == NODE_LOOP ? node : outermost;
  if (node_find(construct, "goto go"))
    outermost = construct;
  bool starts_its_loop = !is_conditional(construct, read);
  return outermost && FIND_TOKEN(at, read->name, outermost->end,
                                 mention_may_set(at, read) &&
                                     !(starts_its_loop && node_contains(innermost, at->statement)));
}

static bool review_unset(const struct review *review, const struct node *directive,
                         struct reference *use) {
  const struct object *object = use->object;
  bool is_scalar = object->attributes & IS_POINTER ||
                   (object->shape.is_number && reference_is_whole(use) && !object->shape.indirect);
  bool is_c_array = !use->fortran && object->attributes & IS_ARRAY;
  if (!is_scalar || is_c_array || object->attributes & IS_ALLOCATABLE)
    return false;
  const struct reference *read = mention_first_read(directive->body, directive->end, use);
  if (!read || may_be_set_in_earlier_round(directive, read) || plain_has_conditional(directive) ||
      !plain_tokens(directive->first, read->end)) {
    struct flow flow = flow_through(directive, use);
    const struct token *first =
        FIND_TOKEN(at, directive->body, directive->end, is_mention(at, use));
    bool is_set_first = first && !read && mention_role(first) == ROLE_WRITE &&
                        !is_conditional(directive, first->reference);
    return is_set_first || (!flow.old_read && !flow.opaque);
  }
  // A function need not use what it is given.
  bool is_argument = read->callee && !read->fortran && reference_is_whole(read);
  review_report(
      review,
      (struct flaw){KIND_UNINITIALIZED_PRIVATE,
                    read->name,
                    {{"read", read->name}, {"made private", directive->first}},
                    .detail = "nothing in the construct sets the copy before this read",
                    .may_not_happen = is_argument || is_conditional(review->executed, read)});
  return true;
}

static void review_lost(const struct review *review, const struct node *directive,
                        struct reference *use) {
  const struct node *function = node_around(directive, NODE_FUNCTION),
                    *body = construct_body(directive);
  struct flow flow = flow_through(body, use);
  if (!function || !flow.first_write || flow.opaque ||
      FIND_USE(other, directive, use, !object_is_direct(object_of(other))))
    return;
  const struct token *next = FIND_TOKEN(at, directive->end, function->end, is_mention(at, use));
  const struct reference *read = mention_first_read(directive->end, function->end, use);
  // A test of the clause compares the original with what it had before.
  if (next && (node_common(directive, next->statement)->kind == NODE_CHOICE ||
               FIND_TOKEN(at, next->statement->first, next->statement->body,
                          token_in(at, "== != /= .eq. .ne. assert"))))
    return;
  const struct token *write = flow.first_write->name;
  bool is_total = only_accumulates(directive, use) && flow.first_write->object->shape.is_number &&
                  node_contains(directive, node_around(write->statement, NODE_LOOP));
  bool is_wanted = next ? read || mention_role(next) == ROLE_PASSED
                        : use->object->attributes & IS_ALIAS || use->object->is_global;
  // The original of a thread's own number is often meant to stay 0.
  bool is_last = read && object_is_scalar(use) && !flow.old_read &&
                 (body != directive || !flow.read || !may_have_value(directive, use));
  bool is_unset = flow.old_read && !directive_lists(directive, "firstprivate", use->name->text);
  if (is_unset || !(is_total ? is_wanted : is_last))
    return;
  review_report(
      review,
      (struct flaw){
          KIND_LOST_VALUE,
          write,
          {{is_total ? "accumulated" : "set", write}, {"made private", directive->first}},
          .detail =
              read
                  ? string_format("line %d reads the original, which the construct does not change",
                                  read->name->line)
                  : "nothing reads the copies, and the construct does not change the original"});
}

bool review_copy(const struct review *review, const struct node *directive, struct reference *use) {
  const char *name = use->name->text;
  const struct token *fallback = directive_clause(directive, "default");
  bool is_listed = FIND_TOKEN(at, directive->first, directive->body, at->text == name);
  bool is_private = directive_lists(directive, "private", name);
  if (!is_listed && fallback && token_is(fallback + 2, "private"))
    is_private = object_of(use)->declaration && use->object->function &&
                 !(use->object->attributes & (IS_CONSTANT | IS_THREAD_LOCAL | IS_IN_COMMON));
  bool is_copied_in = directive_lists(directive, "firstprivate", name);
  bool is_copied_out = directive_lists(directive, "lastprivate", name);
  if (!(is_private || is_copied_in || is_copied_out) || !object_of(use)->is_variable)
    return true;
  if (!is_copied_out)
    review_lost(review, directive, use);
  return is_copied_in || review_unset(review, directive, use);
}
