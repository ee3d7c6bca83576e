#include "explain/access/access.h"

static const struct token *naming(const struct node *statement, const char *name) {
  return FIND_TOKEN(token, statement->first, statement->body, token->text == name);
}

// gfortran gives the arrays of an ALLOCATE its last line, or the line of a neighbouring one.
static const struct token *naming_nearby(const struct node *statement, const char *name) {
  const struct token *found = naming(statement, name);
  for (const struct node *node = statement->parent->child; node && !found; node = node->next)
    if (node_is_fortran(node) && token_is(node->first, "allocate"))
      for (const struct token *at = node->first + 2; at < node->body; at = token_after(at))
        found = at->text == name && token_is(at + 1, "(") ? at : found;
  return found;
}

// Whether the statement's function only hands the block on to its caller.
static bool is_wrapper(const struct node *statement) {
  const struct node *function = node_around(statement, NODE_FUNCTION);
  if (!function || token_is(statement->first, "return") || statement == function)
    return function;
  const struct reference *target =
      FIND_REFERENCE(use, statement->first, statement->body, use->role != ROLE_READ || use->method);
  const struct reference *declaration = target ? declaration_find(target->name) : NULL;
  if (!declaration || target->path != target->name->text)
    return false;
  return declaration->attributes & IS_PARAMETER ||
         FIND_REFERENCE(use, statement->end, function->end,
                        use->name->text == target->path &&
                            token_is(use->statement->first, "return"));
}

const struct token *origin_find(const struct race *race) {
  const struct side *side = race->subject;
  const struct token *origin = NULL;
  bool is_handed_on = true;
  LIST_EACH (frame, race->finding->variable.allocation.stack) {
    const struct node *statement = frame_statement(frame);
    if (!statement || !is_handed_on)
      continue;
    origin = statement->first;
    is_handed_on = is_wrapper(statement);
    // The array has the name that the access, or one of its callers, knows it by.
    struct reference *use = side->use;
    for (size_t depth = 0; use && depth < side->call_count;
         use = side_argument(side, use, depth++)) {
      const struct token *name = naming_nearby(statement, reference_last_name(use)->text);
      origin = name ? name : origin;
    }
  }
  return origin;
}
