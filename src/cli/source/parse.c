#include "source/source.h"

struct node *node_add(struct node *parent, enum node_kind kind, struct token *first,
                      struct token *body) {
  struct node *node = memory_zeroed(sizeof *node);
  *node = (struct node){kind, parent->tree, parent, .first = first, .body = body, .end = body};
  *(parent->child ? &parent->last_child->next : &parent->child) = node;
  parent->last_child = node;
  EACH_TOKEN (token, first, body)
    token->statement = node;
  if (kind == NODE_DIRECTIVE) {
    node->traits = directive_traits(first);
    node->clauses = directive_first_clause(first);
    if (!(node->traits & (OMP_STANDALONE | OMP_END)))
      *LIST_ADD(node->tree->directives) = node;
  }
  return node;
}

static void read_references(struct node *node) {
  references_read(node);
  if (node->kind == NODE_FUNCTION && node->name) {
    struct table *functions = &node->tree->functions;
    uint64_t key = NAME_KEY(node->name->text);
    table_set(functions, key, table_get(functions, key) ? &node->tree->root : node);
  }
  EACH_CHILD (child, node)
    read_references(child);
}

struct tree *tree_read(const char *file, const char *code) {
  struct tree *tree = memory_zeroed(sizeof *tree);
  tree->file = file;
  tokens_read(&tree->tokens, string_skip_bom(code), file);
  struct token *first = tree->tokens.list.items + 1;
  struct token *end = first + tree->tokens.list.count - 3;
  tree->root = (struct node){NODE_BLOCK, tree, .first = first, .body = first, .end = end};
  (tree->tokens.fortran ? tree_parse_fortran : tree_parse_c)(tree);
  read_references(&tree->root);
  return tree;
}

struct tree *tree_open(const char *file) {
  static struct table trees;
  struct tree *tree = table_get(&trees, STRING_KEY(file));
  const struct source *source = source_open(file);
  if (!tree && source->contents.length) {
    tree = tree_read(file, source->contents.data);
    tree->source = source;
    table_set(&trees, STRING_KEY(file), tree);
  }
  return tree;
}
