// Each function here reads from `at`, no further than `end`, and gives the first token it left.
#include "source/source.h"

static struct token *parse_statement(struct node *parent, struct token *at, struct token *end,
                                     int depth);

static void parse_braces(struct node *node, struct token *brace, int depth) {
  for (struct token *at = brace + 1; at < brace->partner;)
    at = parse_statement(node, at, brace->partner, depth + 1);
  node->end = brace->partner + 1;
}

static struct token *parse_body(struct node *node, struct token *end, int depth) {
  return node->end = node->end < end ? parse_statement(node, node->end, end, depth + 1) : end;
}

// Whether a brace within a statement holds statements, as that of a lambda, of
// `KOKKOS_LAMBDA(int i) {...}` or of GNU's `({...})` does.
static bool holds_statements(const struct node *statement, const struct token *brace) {
  if (!token_is(brace, "{") || !token_opens(brace) ||
      (token_find(statement->first, brace, "struct class union") != brace &&
       !token_in(brace - 1, ") ]")))
    return false;
  for (const struct token *at = brace + 1; at < brace->partner; at = token_after(at))
    if (at->kind == TOKEN_DIRECTIVE || token_in(at, "; for if while switch"))
      return true;
  return false;
}

static void parse_lambdas(struct node *statement, int depth) {
  for (struct token *at = statement->first; at < statement->body; at++) {
    if (!holds_statements(statement, at))
      continue;
    struct token *head = at;
    while (head > statement->first && !token_in(head - 1, "( [ { } , = return"))
      head = head[-1].partner >= statement->first && !token_opens(head - 1) ? head[-1].partner
                                                                            : head - 1;
    enum node_kind kind = token_is(at - 1, "(") ? NODE_BLOCK : NODE_FUNCTION;
    parse_braces(node_add(statement, kind, head, at), at, depth);
    at = at->partner;
  }
}

// The name before a function's parameters, or NULL if this is not the head of a function.
static struct token *function_name(struct token *first, struct token *brace) {
  for (struct token *at = first; at < brace; at = token_after(at)) {
    if (token_is(at, "operator"))
      return at;
    if (token_is(at + 1, "(") && at->kind == TOKEN_NAME &&
        !token_in(at, "__attribute__ alignas decltype __declspec"))
      return at;
  }
  return NULL;
}

// Whether a brace in a statement holds values, not statements or members.
static bool is_initializer(struct token *first, struct token *brace, bool in_function) {
  if (token_in(first, "struct class union namespace extern template") &&
      !token_in(brace - 1, "= ]") && !function_name(first, brace))
    return false;
  if (in_function) // All but a loop that is written as a macro.
    return brace != token_after(first + 1) || !token_is(brace - 1, ")");
  return !function_name(first, brace) || token_is(brace - 1, "=") ||
         token_in(token_after(brace), ", {");
}

static struct token *parse_other(struct node *parent, struct token *first, struct token *end,
                                 int depth) {
  bool in_function = node_around(parent, NODE_FUNCTION);
  struct token *at = first;
  for (; at < end && !token_is(at, ";") && (at == first || at->kind != TOKEN_DIRECTIVE);
       at = token_after(at)) {
    if (!token_is(at, "{") || !token_opens(at) || is_initializer(first, at, in_function))
      continue;
    struct token *name = function_name(first, at);
    enum node_kind kind = !name ? NODE_BLOCK : in_function ? NODE_LOOP : NODE_FUNCTION;
    struct node *node = node_add(parent, kind, first, at);
    node->name = name;
    parse_braces(node, at, depth);
    return node->end;
  }
  struct node *node = node_add(parent, NODE_SIMPLE, first, at < end ? at : end);
  parse_lambdas(node, depth);
  return node->end = at < end && token_is(at, ";") ? at + 1 : node->body;
}

static struct token *loop_index(struct token *bracket) {
  struct token *sign = token_find(bracket + 1, bracket->partner, "= : ;");
  return token_in(sign, "= :") && sign[-1].kind == TOKEN_NAME ? sign - 1 : NULL;
}

static struct token *parse_control(struct node *parent, struct token *at, struct token *bracket,
                                   struct token *end, int depth) {
  struct node *node = node_add(parent, token_in(at, "for while") ? NODE_LOOP : NODE_CHOICE, at,
                               token_after(bracket));
  node->index = token_is(at, "for") ? loop_index(bracket) : NULL;
  parse_body(node, end, depth);
  if (token_is(at, "if") && node->end < end && token_is(node->end, "else")) {
    node->exhaustive = true;
    node->end++;
    parse_body(node, end, depth);
  }
  return node->end;
}

// The `while (...);` or each `catch` that follows the body is a further child.
static struct token *parse_do_or_try(struct node *parent, struct token *at, struct token *end,
                                     int depth) {
  struct node *node = node_add(parent, token_is(at, "do") ? NODE_LOOP : NODE_BLOCK, at, at + 1);
  parse_body(node, end, depth);
  if (node->kind == NODE_LOOP && token_is(node->end, "while"))
    return parse_body(node, end, depth);
  while (node->kind == NODE_BLOCK && node->end < end && token_is(node->end, "catch"))
    parse_body(node, end, depth);
  return node->end;
}

static struct token *parse_statement(struct node *parent, struct token *at, struct token *end,
                                     int depth) {
  if (depth > DEEPEST_NESTING)
    return end;
  if (at->kind == TOKEN_DIRECTIVE) {
    struct node *node = node_add(parent, NODE_DIRECTIVE, at, token_after(at));
    return node->traits & (OMP_STANDALONE | OMP_END) ? node->end : parse_body(node, end, depth);
  }
  if (token_is(at, "{") && token_opens(at)) {
    parse_braces(node_add(parent, NODE_BLOCK, at, at), at, depth);
    return token_after(at);
  }
  struct token *bracket = at + 1 + token_is(at + 1, "constexpr");
  if (token_in(at, "if for while switch catch") && token_opens(bracket))
    return parse_control(parent, at, bracket, end, depth);
  if (token_in(at, "do try"))
    return parse_do_or_try(parent, at, end, depth);
  if (token_is(at, "case") || (at->kind == TOKEN_NAME && token_is(at + 1, ":"))) {
    struct token *colon = token_find(at, end, ":");
    return node_add(parent, NODE_SIMPLE, at, colon < end ? colon + 1 : end)->end;
  }
  return parse_other(parent, at, end, depth);
}

void tree_parse_c(struct tree *tree) {
  for (struct token *at = tree->root.first; at < tree->root.end;)
    at = parse_statement(&tree->root, at, tree->root.end, 0);
}
