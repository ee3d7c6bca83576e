#include "explain/access/access.h"

enum { DEEPEST_DERIVATION = 4 };

static bool is_whole_subscript(const struct token *index) {
  const struct token *after = index + (token_in(index + 1, "+ -") ? 3 : 1);
  return token_in(index - 1, "[ ( ,") && token_in(after, "] ) ,") &&
         (after == index + 1 || index[2].kind == TOKEN_LITERAL);
}

bool subscripts_have_index(const struct reference *use, const struct node *loop) {
  for (const struct token *bracket = use->name; bracket < use->end; bracket = token_after(bracket))
    for (const struct token *at = bracket + 1; token_opens(bracket) && at < bracket->partner;
         at = token_after(at))
      if (loop->index && at->text == loop->index->text && is_whole_subscript(at) &&
          declaration_find(at) == declaration_find(loop->index))
        return true;
  return false;
}

bool subscripts_are_own(const struct reference *use, const struct node *directive) {
  const struct node *loop;
  long depth = 0;
  for (; (loop = directive_loop(directive, depth)); depth++)
    if (!subscripts_have_index(use, loop))
      return false;
  return depth;
}

bool node_changes(const struct node *node, const struct reference *variable) {
  EACH_REFERENCE (use, node->first, node->end)
    if (use->name->text == variable->name->text && use->role != ROLE_READ &&
        (reference_is_whole(use) || use->path == variable->path) &&
        !(use->subscripted && reference_is_whole(variable)))
      return true;
  return false;
}

static const struct node *loop_counting(const struct reference *use) {
  const struct node *loop = node_around(use->statement, NODE_LOOP);
  while (loop && !(loop->index && loop->index->text == use->name->text))
    loop = node_around(loop->parent, NODE_LOOP);
  return loop;
}

static bool varies(struct token *first, struct token *end, const struct node *node) {
  EACH_REFERENCE (use, first, end) {
    const struct node *loop = loop_counting(use);
    if (loop && loop->first == first)
      continue;
    bool is_inner_index = loop && loop != node && node_contains(node, loop);
    bool is_shared_out =
        is_inner_index && directive_has_index(directive_around(loop, ~0U), use->path);
    if (is_shared_out || token_is(use->name, "omp_get_thread_num") ||
        (is_inner_index ? varies(loop->first, loop->body, node) : node_changes(node, use)))
      return true;
  }
  return false;
}

bool subscripts_vary(const struct reference *use, const struct node *node) {
  return varies(use->name + 1, use->end, node);
}

bool loop_is_fixed(const struct node *loop, const struct node *node) {
  const struct reference *index = loop->index ? loop->index->reference : NULL;
  return index && !FIND_REFERENCE(use, loop->first, loop->body, !reference_is_whole(use)) &&
         !FIND_USE(use, loop, index, use->role != ROLE_READ) &&
         !varies(loop->first, loop->body, node);
}

struct derivation {
  const struct node *node;
  const char *names[DEEPEST_DERIVATION]; // The variables on the way.
  int depth;
};

static bool follows(struct token *first, struct token *end, struct derivation derivation);

static bool variable_follows(const struct reference *variable, struct derivation derivation) {
  const struct node *node = derivation.node;
  for (int i = 0; i < derivation.depth; i++)
    if (derivation.names[i] == variable->name->text)
      return false;
  if (derivation.depth == DEEPEST_DERIVATION)
    return true;
  derivation.names[derivation.depth++] = variable->name->text;
  const struct reference *declaration = declaration_find(variable->name);
  bool is_reset = false, is_updated = false;
  EACH_REFERENCE (use, node->body, node->end) {
    if (use->name->text != variable->name->text || use->role == ROLE_READ)
      continue;
    // Of an inner loop only the start counts, since its end does not move the elements before it.
    struct token *end = token_find(use->end, use->statement->body, "; ,");
    if (use->role == ROLE_PASSED || follows(use->end, end, derivation))
      return true;
    bool updates = use->role == ROLE_UPDATE || use->reduction;
    is_updated = is_updated || updates;
    is_reset = is_reset || !updates;
  }
  return !is_reset && (is_updated || (declaration && declaration->attributes & IS_PARAMETER &&
                                      node->kind == NODE_FUNCTION));
}

static bool follows(struct token *first, struct token *end, struct derivation derivation) {
  EACH_REFERENCE (use, first, end) {
    bool is_call = token_is(use->name + 1, "(") && (!use->fortran || token_is(use->name + 2, ")"));
    const struct node *directive = directive_around(loop_counting(use), OMP_SHARED_LOOP);
    if (is_call || directive_has_index(directive, use->name->text) ||
        variable_follows(use, derivation))
      return true;
  }
  return false;
}

bool subscripts_follow_work(const struct reference *use, const struct node *node) {
  return follows(use->name + 1, use->end, (struct derivation){.node = node});
}
