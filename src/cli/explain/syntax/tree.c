#include "explain/syntax/tree.h"

#include "base/string.h"
#include "explain/syntax/directive.h"
#include "explain/syntax/reference.h"
#include "source/fortran_names.h"
#include "source/source.h"

static struct table trees;

uint64_t name_key(const char *name) {
  return digest_number(DIGEST_START, (uintptr_t)name);
}

struct node *node_add(struct node *parent, enum node_kind kind, struct token *first,
                      struct token *body) {
  struct node *node = memory_zeroed(sizeof *node);
  *node = (struct node){.kind = kind,
                        .tree = parent->tree,
                        .parent = parent,
                        .first = first,
                        .body = body,
                        .end = body};
  *(parent->child ? &parent->last_child->next : &parent->child) = node;
  parent->last_child = node;
  EACH_TOKEN (token, first, body)
    token->statement = node;
  if (kind == NODE_DIRECTIVE) {
    node->traits = directive_traits(first);
    node->clauses = directive_first_clause(first);
  }
  return node;
}

static void read_references(struct node *node) {
  references_read(node);
  if (node->kind == NODE_FUNCTION && node->name) {
    struct table *functions = &node->tree->functions;
    uint64_t key = name_key(node->name->text);
    table_set(functions, key, table_get(functions, key) ? &node->tree->root : node);
  }
  for (struct node *child = node->child; child; child = child->next)
    read_references(child);
}

static void parse(struct tree *tree) {
  const char *code = string_skip_bom(tree->source->contents.data);
  if (fortran_is_source(tree->file))
    tokens_read_fortran(&tree->tokens, code, tree->file);
  else
    tokens_read_c(&tree->tokens, code);
  struct token *first = tree->tokens.list.items + 1;
  tree->root = (struct node){.kind = NODE_BLOCK,
                             .tree = tree,
                             .first = first,
                             .body = first,
                             .end = first + tree->tokens.list.count - 3};
  (tree->tokens.fortran ? tree_parse_fortran : tree_parse_c)(tree);
  read_references(&tree->root);
}

struct tree *tree_open(const char *file) {
  uint64_t key = digest_string(DIGEST_START, file);
  struct tree *tree = table_get(&trees, key);
  if (!tree) {
    tree = memory_zeroed(sizeof *tree);
    *tree = (struct tree){.file = file, .source = source_open(file)};
    table_set(&trees, key, tree);
    if (tree->source->contents.length)
      parse(tree);
  }
  return tree->root.tree ? tree : NULL;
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
  EACH_TOKEN (token, node->first, node->end)
    if (token->kind == TOKEN_NAME && token_in(token, words))
      return token;
  return NULL;
}
