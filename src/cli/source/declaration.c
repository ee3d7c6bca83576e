// Which names a statement declares, and in which scope. Types are left to the debug information.
#include "source/source.h"

static const char c_numbers[] = "int long short char float double unsigned signed bool size_t";
static const char fortran_numbers[] = "integer real double doubleprecision complex logical";

static const struct {
  const char *words;
  unsigned attribute;
} c_words[] = {{"static", IS_STATIC},      {"extern", IS_EXTERN},
               {"constexpr", IS_CONSTANT}, {"thread_local _Thread_local __thread", IS_THREAD_LOCAL},
               {c_numbers, IS_NUMBER},     {0}},
  fortran_words[] = {
      {"save data", IS_STATIC},     {"dimension", IS_ARRAY},
      {"pointer", IS_POINTER},      {"allocatable", IS_ALLOCATABLE},
      {"parameter", IS_CONSTANT},   {"optional", IS_OPTIONAL},
      {"common", IS_IN_COMMON},     {"target equivalence namelist volatile", IS_TARGET},
      {fortran_numbers, IS_NUMBER}, {0}};

static unsigned attributes_in(const struct token *at, const struct token *end, bool fortran) {
  unsigned attributes = 0;
  // The arguments of a template say nothing of the class.
  for (; at < end && !token_is(at, "<"); at = token_after(at))
    for (__typeof__(*c_words) *row = fortran ? fortran_words : c_words; row->words; row++)
      attributes |= token_in(at, row->words) ? row->attribute : 0;
  return attributes;
}

// Fortran may spread what it says of one name over several statements.
static struct reference *declare(struct node *scope, struct token *name, unsigned attributes) {
  struct reference *declaration = reference_add(name);
  declaration->role = ROLE_DECLARED;
  declaration->attributes = attributes;
  const struct reference *earlier = table_get(&scope->declared, NAME_KEY(name->text));
  if (earlier && node_is_fortran(scope)) {
    declaration->attributes |= earlier->attributes;
    declaration->common = earlier->common;
  }
  table_set(&scope->declared, NAME_KEY(name->text), declaration);
  return declaration;
}

static struct token *pass_template_arguments(struct token *at, struct token *end) {
  for (long depth = 0; at < end; at = token_after(at)) {
    depth += token_is(at, "<") - token_is(at, ">") - 2 * token_is(at, ">>");
    if (depth <= 0)
      return at + 1;
  }
  return end;
}

// The first name that `const std::vector<int> &name = ...` declares, or NULL for an expression.
static struct token *first_declarator(struct token *at, struct token *end) {
  if (at->kind != TOKEN_NAME || token_in(at, "return delete goto throw case using typedef new"))
    return NULL;
  long words = 0;
  while (at < end && (at->kind == TOKEN_NAME || token_in(at, ":: * & && <"))) {
    words += at->kind == TOKEN_NAME && !token_is(at - 1, "::");
    at = token_is(at, "<") ? pass_template_arguments(at, end) : at + 1;
  }
  if (token_is(at, "(") && token_is(at + 1, "*") && at->partner == at + 3 && token_is(at + 4, "["))
    return at + 2;
  bool ends_name = at[-1].kind == TOKEN_NAME && (at == end || token_in(at, "= , [ ( { :"));
  return words > 1 && ends_name ? at - 1 : NULL;
}

static void declare_c(struct node *scope, struct token *name, unsigned attributes) {
  const struct token *sign = name - 1;
  while (token_in(sign, "const restrict __restrict __restrict__"))
    sign--;
  attributes |= token_in(sign, "& &&") ? IS_ALIAS : token_is(sign, "*") ? IS_POINTER : 0;
  if (token_is(name + 1, "["))
    attributes |= attributes & IS_PARAMETER ? IS_POINTER : IS_ARRAY;
  const struct token *after = name + 1;
  while (token_is(after, "["))
    after = token_after(after);
  declare(scope, name, attributes | (token_in(after, "= ( { :") ? IS_INITIALIZED : 0));
}

static void read_c_declaration(struct node *scope, struct token *first, struct token *end) {
  struct token *name = first_declarator(first, end);
  unsigned attributes = name ? attributes_in(first, name, false) : 0;
  while (name && name < end && name->kind == TOKEN_NAME) {
    declare_c(scope, name, attributes);
    for (name = token_find(name, end, ",") + 1; name < end && token_in(name, "* & const");)
      name++;
  }
}

static void read_c_parameters(struct node *function) {
  struct token *bracket =
      token_find(function->name ? function->name : function->first, function->body, "(");
  bracket += token_is(bracket - 1, "operator") && token_is(bracket + 2, "(") ? 2 : 0;
  if (!token_is(bracket, "(") || !token_opens(bracket))
    return;
  for (struct token *at = bracket + 1; at < bracket->partner; at++) {
    struct token *name = first_declarator(at, bracket->partner);
    if (name)
      declare_c(function, name, IS_PARAMETER | attributes_in(at, name, false));
    at = token_find(name ? name : at, bracket->partner, ",");
  }
}

static void read_c(struct node *node) {
  struct token *bracket = node->first + 1;
  if (node->kind == NODE_FUNCTION)
    read_c_parameters(node);
  else if (node->kind == NODE_SIMPLE)
    read_c_declaration(node->parent, node->first, node->body);
  else if (token_is(node->first, "for") && token_opens(bracket))
    read_c_declaration(node, bracket + 1, token_find(bracket + 1, bracket->partner, ";"));
}

static void read_fortran_entities(struct node *statement) {
  struct token *end = statement->body, *colons = token_find(statement->first, end, "::");
  struct token *at = colons < end ? colons + 1 : statement->first + 1;
  unsigned attributes = attributes_in(statement->first, at, true);
  if (token_in(statement->first, "parameter equivalence"))
    at++;
  struct token *common = NULL;
  for (bool expects_name = true; at < end; at = token_after(at)) {
    if (attributes & IS_IN_COMMON && token_is(at, "/") && token_is(at + 2, "/")) {
      common = at + 1;
      at += 2;
      expects_name = true;
    } else if (expects_name && at->kind == TOKEN_NAME && !token_is(at, "precision")) {
      unsigned own = (token_is(at + 1, "(") ? IS_ARRAY : 0) |
                     (token_in(token_find(at, end, ", = =>"), "= =>") ? IS_INITIALIZED : 0);
      struct reference *declaration = declare(statement->parent, at, attributes | own);
      declaration->common = common ? common : declaration->common;
      expects_name = false;
    } else if (token_is(at, ",")) {
      expects_name = true;
    }
  }
}

// Dummy arguments, a function's result, and the names of an `associate`.
static void read_fortran_aliases(struct node *node, struct token *first, unsigned attributes) {
  EACH_TOKEN (at, first, node->body)
    if (at->kind == TOKEN_NAME && token_in(at + 1, attributes & IS_PARAMETER ? ", )" : "=>"))
      declare(node, at, attributes);
}

static void read_fortran(struct node *node) {
  static const char others[] = "character type class dimension common save data pointer "
                               "allocatable parameter target equivalence namelist optional";
  if (node->kind == NODE_FUNCTION && node->name)
    read_fortran_aliases(node, node->name + 1, IS_ALIAS | IS_PARAMETER);
  else if (node->kind == NODE_BLOCK && token_is(node->first, "associate"))
    read_fortran_aliases(node, node->first, IS_ALIAS);
  else if (node->kind == NODE_SIMPLE &&
           (token_in(node->first, fortran_numbers) || token_in(node->first, others)) &&
           !token_in(token_find(node->first, node->body, ":: = %"), "= %"))
    read_fortran_entities(node);
}

void declarations_read(struct node *node) {
  (node_is_fortran(node) ? read_fortran : read_c)(node);
}

struct reference *declaration_find(const struct token *use) {
  for (const struct node *scope = use->statement; scope; scope = scope->parent) {
    struct reference *declaration = table_get(&scope->declared, NAME_KEY(use->text));
    // A class's members are in scope before their declarations.
    if (declaration && (declaration->name <= use || !node_around(scope, NODE_FUNCTION)))
      return declaration;
  }
  return NULL;
}
