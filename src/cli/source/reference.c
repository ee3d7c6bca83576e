#include "source/source.h"

static const char c_keywords[] =
    "if else for while do switch case default return break continue goto sizeof new delete throw "
    "try catch int long short char float double unsigned signed void bool const auto struct true "
    "false nullptr NULL static_cast const_cast reinterpret_cast dynamic_cast constexpr";
static const char fortran_statements_without_uses[] =
    "use implicit format contains external intrinsic private public include import intent optional "
    "entry";
// Functions that only read their arguments.
static const char readers[] =
    "abs fabs fabsf sqrt sqrtf cbrt exp log log10 pow sin cos tan atan atan2 tanh floor ceil min "
    "max fmin fmax fminf fmaxf MIN MAX FABS SQRT mod modulo sign real dble int nint float sum size "
    "dabs dsqrt dexp dlog dmax1 dmin1 amax1 amin1 max0 min0 iand ior ieor merge maxval minval "
    "dot_product cmplx conjg aimag printf fprintf assert sizeof write print if elseif while case "
    "switch for return where";

static bool is_member_sign(const struct token *token, bool fortran) {
  return token->kind == TOKEN_SIGN && token_in(token, fortran ? "%" : ". -> ::");
}

static bool ends_operand(const struct token *token) {
  if (token->kind == TOKEN_NAME)
    return !token_in(token, "return else");
  if (token_is(token, ")")) // Not after the head of an `if` or a loop.
    return token->statement == token[1].statement;
  return token->kind == TOKEN_LITERAL || token_is(token, "]");
}

static bool is_prefix(const struct token *token, const char *signs) {
  return token->kind == TOKEN_SIGN && token_in(token, signs) && !ends_operand(token - 1);
}

static struct token *pass_steps(struct reference *use, struct token *at, struct text *path) {
  for (;;) {
    if (token_opens(at) && token_in(at, "[ (")) {
      use->subscripted = true;
      use->is_section |= use->fortran && token_find(at + 1, at->partner, ": ::") < at->partner;
      at = token_after(at);
    } else if (is_member_sign(at, use->fortran) && at[1].kind == TOKEN_NAME) {
      // A call such as `mesh.x(i) = 0` or `v.at(i).y` gives an element.
      if (!use->fortran && token_in(at, ". ->") && token_is(at + 2, "(") &&
          !token_in(token_after(at + 2), "= += -= *= /= |= &= ^= ++ -- . -> [")) {
        use->method = at + 1;
        return at;
      }
      text_add(path, at->text);
      text_add(path, at[1].text);
      at += 2;
    } else {
      return at;
    }
  }
}

// Takes in `*p`, `(*p)` and `(*p).x`.
static void read_extent(struct reference *use) {
  struct text path = {0};
  text_add(&path, use->name->text);
  use->end = use->steps_end = pass_steps(use, use->name + 1, &path);
  while (!use->fortran && !use->method) {
    if (is_prefix(use->first - 1, "*") && !token_in(use->end, "++ --")) {
      use->first--;
      use->stars++;
    } else if (use->stars && is_prefix(use->first - 1, "(") && use->first[-1].partner == use->end) {
      use->first--;
      use->end = pass_steps(use, use->end + 1, &path);
    } else {
      break;
    }
  }
  use->path = text_finish(&path);
}

static struct token *bracket_around(const struct token *token) {
  const struct token *first = token->statement->first;
  for (token--; token >= first && !token_opens(token); token--)
    token = token->partner ? token->partner : token;
  return token >= first ? (struct token *)token : NULL;
}

static enum role role_of_argument(struct reference *use) {
  struct token *bracket = bracket_around(use->first);
  if (!bracket || !token_is(bracket, "(") || bracket[-1].kind != TOKEN_NAME ||
      token_in(bracket - 1, readers))
    return ROLE_READ;
  const struct reference *declaration = declaration_find(bracket - 1);
  const struct reference *outer = bracket[-1].reference;
  if (use->fortran && !token_is(bracket - 2, "call") &&
      ((declaration && declaration->attributes & IS_ARRAY) || token_is(bracket - 2, "%") ||
       (outer && reference_writes(outer))))
    return ROLE_READ;
  use->callee = bracket - 1;
  bool may_write = token_is(bracket - 2, "call") || token_in(bracket - 1, "allocate deallocate");
  return may_write && use->fortran ? ROLE_PASSED : ROLE_READ;
}

static enum role role_of(struct reference *use) {
  bool fortran = use->fortran;
  if (token_in(use->end, fortran ? "= =>" : "=")) {
    use->sign = use->end;
    return ROLE_WRITE;
  }
  if (!fortran && token_in(use->end, "+= -= *= /= %= &= |= ^= <<= >>= ++ --"))
    use->sign = use->end;
  else if (!fortran && !use->method && is_prefix(use->first - 1, "++ --"))
    use->sign = use->first - 1;
  if (use->sign)
    return ROLE_UPDATE;
  bool is_address = !fortran && is_prefix(use->first - 1, "&");
  enum role role = token_in(use->first - 1 - is_address, "( , =") && token_in(use->end, ", )")
                       ? role_of_argument(use)
                       : ROLE_READ;
  bool is_input =
      fortran ? token_is(use->statement->first, "read") || token_is(use->first - 1, "=>") ||
                    (token_is(use->first - 1, "=") && token_in(use->first - 2, "iostat iomsg"))
              : token_is(use->first - 1, ">>") && node_find(use->statement, "cin");
  return is_address || is_input ? ROLE_PASSED : role;
}

struct reference *reference_add(struct token *name) {
  // A statement with a lambda in it may seem to declare the lambda's names first.
  struct reference *use = name->reference ? name->reference : memory_zeroed(sizeof *use);
  *use = (struct reference){.statement = name->statement, .path = name->text};
  use->fortran = node_is_fortran(name->statement);
  use->first = use->name = name;
  use->end = use->steps_end = name + 1;
  return name->reference = use;
}

static struct reference *add_use(struct token *name) {
  struct reference *use = reference_add(name);
  read_extent(use);
  use->role = role_of(use);
  return use;
}

static bool is_in_sizeof(const struct token *token) {
  while (token_in(token - 1, "( *"))
    token--;
  return token_is(token - 1, "sizeof");
}

static bool names_variable(const struct token *token) {
  const struct node *statement = token->statement;
  bool fortran = node_is_fortran(statement);
  if (token->kind != TOKEN_NAME || token->reference || is_member_sign(token - 1, fortran))
    return false;
  if (!fortran)
    return !token_in(token, c_keywords) && !is_in_sizeof(token);
  if (token == statement->first)
    return statement->kind == NODE_SIMPLE &&
           token_find(token, statement->body, "= =>") < statement->body;
  if (token_is(token + 1, "=") && bracket_around(token)) // A keyword argument.
    return false;
  return !token_is(token - 1, "call") &&
         (statement->kind == NODE_SIMPLE || !token_in(token, "then if while case default"));
}

// A clause uses the original variable where it copies it in or out.
static void read_clauses(struct node *directive) {
  struct token *end = directive->first->partner;
  for (struct token *clause = directive->first + 1; clause < end; clause = token_after(clause)) {
    if (!token_opens(clause + 1))
      continue;
    bool is_copied = token_in(clause, "firstprivate lastprivate reduction linear");
    EACH_TOKEN (item, clause_items(clause), clause[1].partner) {
      if (token_is(clause, "threadprivate"))
        table_mark(&directive->tree->threadprivate, NAME_KEY(item->text));
      if (!names_variable(item) ||
          !(is_copied || token_in(clause, "if num_threads schedule final")))
        continue;
      add_use(item)->role = token_is(clause, "lastprivate")        ? ROLE_WRITE
                            : token_in(clause, "reduction linear") ? ROLE_UPDATE
                                                                   : ROLE_READ;
    }
  }
}

void references_read(struct node *node) {
  if (node->kind == NODE_DIRECTIVE) {
    read_clauses(node);
    return;
  }
  declarations_read(node);
  if (node->kind == NODE_FUNCTION || !node_around(node, NODE_FUNCTION) ||
      (node_is_fortran(node) && token_in(node->first, fortran_statements_without_uses) &&
       !token_is(node->first + 1, "=")))
    return;
  EACH_TOKEN (token, node->first, node->body)
    if (token->statement == node && names_variable(token))
      add_use(token);
  if (node->kind == NODE_SIMPLE)
    accumulation_read(node);
}

bool reference_is_whole(const struct reference *reference) {
  return reference->end == reference->first + 1;
}

bool reference_writes(const struct reference *reference) {
  return reference->role == ROLE_WRITE || reference->role == ROLE_UPDATE;
}

bool reference_same_text(const struct reference *one, const struct reference *other) {
  return tokens_same(one->first, one->end, other->first, other->end);
}

const char *reference_spell(const struct reference *reference) {
  return tokens_spell(reference->first, reference->end);
}

const char *reference_spell_array(const struct reference *reference) {
  const struct token *end = reference->steps_end;
  while (end[-1].partner && end > reference->name + 1)
    end = end[-1].partner;
  return tokens_spell(reference->name, end);
}

const struct reference *reference_parameter(const struct reference *argument,
                                            const struct node *function) {
  const struct token *name = function ? function->name : NULL;
  if (!name || !argument->callee || argument->callee->text != name->text ||
      !token_opens(name + 1) || token_is(argument->first - 1, "="))
    return NULL;
  struct token *taken = function->name + 2, *end = name[1].partner;
  for (const struct token *given = argument->callee + 2;
       (given = token_find(given, argument->first, ",")) < argument->first; given++)
    taken = token_find(taken, end, ",") + 1;
  end = token_find(taken, end, ",");
  const struct reference *parameter = FIND_REFERENCE(use, taken, end, true);
  return parameter ? table_get(&function->declared, NAME_KEY(parameter->path)) : NULL;
}

const struct token *reference_last_name(const struct reference *reference) {
  const struct token *last = reference->name;
  for (const struct token *at = last; at < reference->steps_end; at = token_after(at))
    last = at->kind == TOKEN_NAME ? at : last;
  return last;
}
