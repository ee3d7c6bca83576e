#include "explain/proof/proof.h"

static bool is_mention(const struct token *token, const struct reference *variable) {
  return token->text == variable->name->text && token->statement &&
         !token_in(token - 1, ". -> %") &&
         !(token->reference && token->reference->role == ROLE_DECLARED) &&
         declaration_find(token) == declaration_find(variable->name);
}

// Fortran writes the call of a type's function as it writes the element of a component.
static bool is_in_unknown_component(const struct reference *use) {
  return FIND_REFERENCE(outer, use->statement->first, use->first,
                        outer->end > use->first && outer->path != outer->name->text &&
                            !object_of(outer)->shape.known);
}

enum role mention_role(const struct token *mention) {
  const struct reference *use = mention->reference;
  if (!use || use->statement->kind == NODE_DIRECTIVE || plain_reach_of(use) != REACH_BY_NAME)
    return ROLE_PASSED;
  // Neither `stream >> x`, `(void)x`, `size(x)` nor `(x) = 1` reads it.
  bool only_seems_read =
      token_is(use->first - 1, ">>") || token_in(use->first - 2, "void sizeof size") ||
      (!use->fortran && token_is(use->first - 1, "(") && token_is(use->end + 1, "="));
  if (only_seems_read || (use->fortran && is_in_unknown_component(use)))
    return ROLE_PASSED;
  bool is_through_pointer = object_of(use)->attributes & IS_POINTER &&
                            (use->fortran ? !token_is(use->end, "=>") : !reference_is_whole(use));
  return is_through_pointer && use->role != ROLE_PASSED ? ROLE_READ : use->role;
}

bool mention_may_set(const struct token *token, const struct reference *variable) {
  enum role role = is_mention(token, variable) ? mention_role(token) : ROLE_READ;
  return role == ROLE_PASSED || (role == ROLE_WRITE && !token->reference->reduction);
}

struct token *mention_first(struct token *first, struct token *end,
                            const struct reference *variable) {
  return FIND_TOKEN(token, first, end, is_mention(token, variable));
}

struct reference *mention_read(const struct token *mention, const struct reference *variable) {
  const struct node *statement = mention ? mention->statement : NULL;
  if (!mention ||
      node_around(statement, NODE_FUNCTION) != node_around(variable->statement, NODE_FUNCTION) ||
      FIND_TOKEN(at, statement->first, statement->body,
                 is_mention(at, variable) && mention_role(at) == ROLE_PASSED) ||
      mention_role(mention) == ROLE_PASSED)
    return NULL;
  // The right side of an assignment comes first.
  if (mention_role(mention) == ROLE_WRITE && mention == statement->first)
    mention =
        mention_first(statement->first + 1, token_find(mention, statement->body, ","), variable);
  return mention && mention_role(mention) != ROLE_WRITE ? mention->reference : NULL;
}

bool may_have_value(const struct node *construct, const struct reference *variable) {
  const struct object *object = object_of(variable);
  const struct node *function = node_around(construct, NODE_FUNCTION);
  if (object->function != function || !function ||
      object->attributes & (IS_INITIALIZED | IS_PARAMETER | IS_STATIC | IS_IN_COMMON | IS_EXTERN |
                            IS_TARGET | IS_ALIAS))
    return true;
  // A Fortran procedure that the function contains stands after the construct.
  return FIND_TOKEN(
      at, function->body, function->end,
      is_mention(at, variable) && at->statement->kind != NODE_DIRECTIVE &&
          (at < construct->first || node_around(at->statement, NODE_FUNCTION) != function));
}

const struct token *mention_of_result(struct token *first, struct token *end,
                                      const char *function) {
  EACH_REFERENCE (use, first, end) {
    const struct node *scope =
        object_of(use)->function ? use->object->function : &use->statement->tree->root;
    const struct token *call =
        FIND_TOKEN(at, scope->body, scope->end,
                   token_is(at, function) && token_is(at - 1, "=") && at[-2].text == use->path);
    if (call || token_is(use->name, function))
      return call ? call : use->name;
  }
  return NULL;
}
