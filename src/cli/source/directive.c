#include "source/source.h"

// A longer word comes before one that starts it, since Fortran need not put blanks between them.
static const struct {
  const char *word;
  unsigned trait;
} words[] = {
    {"parallel", OMP_PARALLEL},
    {"teams", OMP_TEAMS},
    {"target", OMP_TARGET},
    {"data", OMP_SCOPE},
    {"for", OMP_FOR},
    {"do", OMP_FOR},
    {"loop", OMP_FOR},
    {"distribute", OMP_DISTRIBUTE},
    {"simd", OMP_SIMD},
    {"tile", OMP_SIMD},
    {"unroll", OMP_SIMD},
    {"sections", OMP_SECTIONS},
    {"section", OMP_SECTION},
    {"single", OMP_SINGLE},
    {"workshare", OMP_WORKSHARE},
    {"master", OMP_MASTER},
    {"masked", OMP_MASTER},
    {"taskloop", OMP_TASKLOOP},
    {"taskgroup", OMP_TASKGROUP},
    {"taskwait", OMP_TASKWAIT},
    {"task", OMP_TASK},
    {"critical", OMP_CRITICAL},
    {"atomic", OMP_ATOMIC},
    {"ordered", OMP_ORDERED},
    {"scope", OMP_SCOPE},
    {"barrier", OMP_BARRIER},
    {"end", OMP_END},
};

// 0 unless the token is made of such words alone.
static unsigned traits_of_word(const struct token *token) {
  unsigned traits = 0;
  for (const char *at = token->text; *at;) {
    size_t i = 0;
    while (i < COUNT_OF(words) && !string_after(at, words[i].word))
      i++;
    if (i == COUNT_OF(words))
      return 0;
    traits |= words[i].trait;
    at = string_after(at, words[i].word);
  }
  return traits;
}

struct token *directive_first_clause(const struct token *sentinel) {
  const struct token *token = sentinel + 1;
  // After the first word, `ordered` is a clause; so is all that follows `ordered`.
  while (traits_of_word(token) && !token_is(token - 1, "ordered") &&
         (token == sentinel + 1 || token_is(token - 1, "end") || !token_is(token, "ordered")))
    token++;
  return (struct token *)token;
}

unsigned directive_traits(const struct token *sentinel) {
  unsigned traits = 0;
  const struct token *clause = directive_first_clause(sentinel);
  for (const struct token *token = sentinel + 1; token < clause; token++)
    traits |= traits_of_word(token);
  if (!traits || (traits == OMP_TARGET && token_in(clause, "enter exit update")) ||
      (traits == OMP_ORDERED && token_in(clause, "depend doacross")))
    return OMP_STANDALONE;
  return traits & (OMP_TASKWAIT | OMP_BARRIER) ? traits | OMP_STANDALONE : traits;
}

const char *directive_name(const struct node *directive) {
  return tokens_spell(directive->first + 1, directive->clauses);
}

const char *directive_spell(const struct node *directive) {
  bool fortran = node_is_fortran(directive);
  struct text text = {0};
  text_add(&text, fortran ? "!$omp " : "#pragma omp ");
  text_add(&text, tokens_spell(directive->first + 1, directive->first->partner));
  for (char *at = text.data; fortran && *at; at++)
    *at = (char)tolower((unsigned char)*at);
  return text_finish(&text);
}

struct node *directive_around(const struct node *node, unsigned traits) {
  node = node_around(node, NODE_DIRECTIVE);
  while (node && !(node->traits & traits))
    node = node_around(node->parent, NODE_DIRECTIVE);
  return (struct node *)node;
}

struct token *directive_clause(const struct node *directive, const char *clauses) {
  struct token *end = directive->first->partner,
               *clause = token_find(directive->clauses, end, clauses);
  if (clause == end && directive->closing) {
    end = directive->closing->partner;
    clause = token_find(directive_first_clause(directive->closing), end, clauses);
  }
  return clause == end ? NULL : clause;
}

struct token *clause_items(const struct token *clause) {
  struct token *colon = token_find(clause + 2, clause[1].partner, ":");
  return colon == clause[1].partner || token_in(clause, "linear aligned")
             ? (struct token *)clause + 2
             : colon + 1;
}

struct token *directive_lists(const struct node *directive, const char *clauses, const char *name) {
  const struct token *end = directive->first->partner;
  for (const struct token *clause = directive->clauses;
       (clause = token_find(clause, end, clauses)) != end; clause++)
    if (token_opens(clause + 1))
      for (struct token *item = clause_items(clause); item < clause[1].partner;
           item = token_after(item))
        if (item->text == name)
          return item;
  return NULL;
}

struct token *clause_around(const struct token *item) {
  return FIND_TOKEN(at, item->statement->first + 1, item,
                    token_opens(at + 1) && at[1].partner > item);
}

static struct node *first_loop_in(const struct node *node) {
  struct node *inner = node->child;
  while (inner && (inner->kind == NODE_BLOCK || inner->kind == NODE_DIRECTIVE))
    inner = inner->child;
  return inner && inner->kind == NODE_LOOP ? inner : NULL;
}

struct node *directive_loop(const struct node *directive, long depth) {
  if (!directive)
    return NULL;
  const struct token *collapse = directive_clause(directive, "collapse");
  long count = collapse && token_opens(collapse + 1) ? strtol(collapse[2].text, NULL, 10) : 1;
  if (!(directive->traits & (OMP_SHARED_LOOP | OMP_SIMD)) || (depth && depth >= count))
    return NULL;
  struct node *loop = first_loop_in(directive);
  for (; loop && depth; depth--)
    loop = first_loop_in(loop);
  return loop;
}

bool directive_has_index(const struct node *directive, const char *name) {
  const struct node *loop;
  for (long depth = 0; (loop = directive_loop(directive, depth)); depth++)
    if (loop->index && loop->index->text == name)
      return true;
  return false;
}
