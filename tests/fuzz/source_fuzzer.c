// Reads any bytes as C, free-form and fixed-form Fortran, and checks the shape of each tree.
#include "source/source.h"

#define REQUIRE(claim) ((claim) ? (void)0 : (fprintf(stderr, "failed: %s\n", #claim), abort()))

static void check_directive(const struct node *directive) {
  REQUIRE(token_opens(directive->first));
  REQUIRE(directive->clauses <= directive->first->partner);
  REQUIRE(string_has(directive_spell(directive), "omp"));
  directive_name(directive);
  directive_lists(directive, PRIVATIZING_CLAUSES, string_keep("x"));
  directive_has_index(directive, string_keep("i"));
}

static void check_node(const struct node *node) {
  REQUIRE(node->tree->root.first <= node->first && node->first <= node->body);
  REQUIRE(node->body <= node->end && node->end <= node->tree->root.end);
  if (node->kind == NODE_DIRECTIVE)
    check_directive(node);
  for (const struct node *child = node->child; child; child = child->next) {
    REQUIRE(child->parent == node && child->first >= node->first);
    check_node(child);
  }
}

static void check_tokens(const struct tree *tree) {
  EACH_TOKEN(token, tree->root.first, tree->root.end) {
    REQUIRE(token->line >= token[-1].line);
    REQUIRE(!token->partner || token->partner->partner == token);
    const struct node *directive = tree_directive_at(tree, token->line);
    REQUIRE(!directive || directive->first->line <= token->line);
  }
  EACH_REFERENCE(use, tree->root.first, tree->root.end) {
    REQUIRE(use->first <= use->name && use->name < use->end);
    reference_spell(use);
    declaration_find(use->name);
  }
}

// The reader never frees a tree. For a long search, pass -fork=1, which starts afresh now and then.
const char *__asan_default_options(void) { // NOLINT(bugprone-reserved-identifier)
  return "detect_leaks=0";
}

int LLVMFuzzerTestOneInput(const unsigned char *data, size_t size) {
  static const char *const files[] = {"a.cpp", "a.f90", "a.f"};
  // A block of its own, so that AddressSanitizer sees a read past the text's end.
  char *code = memory_zeroed(size + 1);
  for (size_t i = 0; i < size; i++)
    code[i] = (char)data[i];
  for (size_t i = 0; i < COUNT_OF(files); i++) {
    struct tree *tree = tree_read(files[i], code);
    check_node(&tree->root);
    check_tokens(tree);
  }
  free(code);
  return 0;
}
