#include "source/source.h"

const struct node *function_named(const struct token *name) {
  return name ? table_get(&name->statement->tree->functions, NAME_KEY(name->text)) : NULL;
}

struct token *tree_token_at(const struct tree *tree, long line) {
  struct token *low = tree->root.first, *high = tree->root.end;
  while (low < high) {
    struct token *middle = low + (high - low) / 2;
    if (middle->line < line)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

struct node *tree_statement_at(const struct tree *tree, long line, long column) {
  struct node *found = NULL;
  EACH_TOKEN (token, tree_token_at(tree, line), tree_token_at(tree, line + 1))
    if (token->statement && (!found || token->column <= column))
      found = token->statement;
  return found;
}

struct node *tree_directive_at(const struct tree *tree, long line) {
  struct node *innermost = NULL;
  for (size_t i = 0; tree && i < tree->directives.count; i++) {
    struct node *directive = tree->directives.items[i];
    if (directive->first->line > line)
      break;
    if (line <= directive->end[-1].line)
      innermost = directive;
  }
  return innermost;
}

bool node_is_fortran(const struct node *node) {
  return node->tree->tokens.fortran;
}

bool node_contains(const struct node *outer, const struct node *inner) {
  while (inner && inner != outer)
    inner = inner->parent;
  return inner;
}

struct node *node_around(const struct node *node, enum node_kind kind) {
  for (; node && node->kind != kind; node = node->parent)
    if (node->kind == NODE_FUNCTION)
      return NULL;
  return (struct node *)node;
}

struct node *node_common(const struct node *one, const struct node *other) {
  while (one && !node_contains(one, other))
    one = one->parent;
  return (struct node *)one;
}

struct node *node_child_toward(const struct node *outer, const struct node *inner) {
  while (inner && inner->parent != outer)
    inner = inner->parent;
  return (struct node *)inner;
}

struct token *node_find(const struct node *node, const char *words) {
  return FIND_TOKEN(token, node->first, node->end, token_in(token, words));
}
