#include "source/source.h"

static bool is_name_letter(char letter) {
  return isalnum((unsigned char)letter) || letter == '_' || letter == '$' || (letter & 0x80);
}

static size_t name_length(const char *at) {
  size_t length = 0;
  while (is_name_letter(at[length]))
    length++;
  return length;
}

// Of a Fortran operator such as `.and.`, or 0.
static size_t dotted_length(const char *at) {
  size_t length = 1;
  while (*at == '.' && isalpha((unsigned char)at[length]))
    length++;
  return length > 1 && at[length] == '.' ? length + 1 : 0;
}

static size_t number_length(const char *at, bool fortran) {
  size_t length = 1;
  while (is_name_letter(at[length]) ||
         (at[length] == '.' && !(fortran && dotted_length(at + length))) ||
         (at[length] == '\'' && !fortran && isalnum((unsigned char)at[length + 1])) ||
         (at[length] && strchr("+-", at[length]) && strchr("eEdDpP", at[length - 1])))
    length++;
  return length;
}

static size_t quoted_length(const char *at, bool fortran) {
  size_t length = 1;
  for (; at[length] && at[length] != *at && at[length] != '\n'; length++)
    length += !fortran && at[length] == '\\' && at[length + 1];
  return length + (at[length] == *at);
}

static size_t sign_length(const char *at, bool fortran) {
  static const char *const of_c[] = {
      "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&",
      "||",  "+=",  "-=", "*=", "/=", "%=", "&=", "|=", "^=", "::", NULL};
  static const char *const of_fortran[] = {"**", "//", "==", "/=", "<=", ">=", "=>", "::", NULL};
  if (fortran && dotted_length(at))
    return dotted_length(at);
  for (const char *const *sign = fortran ? of_fortran : of_c; *sign; sign++)
    if (**sign == *at && string_after(at, *sign))
      return strlen(*sign);
  return 1;
}

struct token *tokens_add(struct tokens *tokens, enum token_kind kind, const char *at, size_t size) {
  char lower[64];
  bool folds = tokens->fortran && size <= sizeof lower;
  for (size_t i = 0; folds && i < size; i++)
    lower[i] = (char)tolower((unsigned char)at[i]);
  int column = (int)(at - tokens->line_start) + 1;
  const char *text = string_slice(folds ? lower : at, size);
  struct token *token = LIST_ADD(tokens->list);
  *token = (struct token){kind, tokens->line, column, (int)size, .text = text, .start = at};
  return token;
}

const char *tokens_pass(struct tokens *tokens, const char *at, size_t size) {
  for (; size && *at; size--)
    if (*at++ == '\n') {
      tokens->line++;
      tokens->line_start = at;
    }
  return at;
}

const char *tokens_take(struct tokens *tokens, const char *at) {
  struct token *token;
  if (isdigit((unsigned char)at[*at == '.']))
    token = tokens_add(tokens, TOKEN_LITERAL, at, number_length(at, tokens->fortran));
  else if (*at == '"' || *at == '\'')
    token = tokens_add(tokens, TOKEN_LITERAL, at, quoted_length(at, tokens->fortran));
  else if (is_name_letter(*at))
    token = tokens_add(tokens, TOKEN_NAME, at, name_length(at));
  else
    token = tokens_add(tokens, TOKEN_SIGN, at, sign_length(at, tokens->fortran));
  const struct token *macro =
      tokens->macros.count ? table_get(&tokens->macros, NAME_KEY(token_spell(token))) : NULL;
  token->macro = macro ? macro->macro : NO_MACRO;
  token->value = macro ? macro->value : 0;
  if (token_is_integer(token))
    token->value = (int)strtol(token->text, NULL, 10);
  return tokens_pass(tokens, at, (size_t)token->length);
}

// A bracket without a partner, as branches of an `#if` leave them, is passed like any other sign.
static void pair_brackets(struct tokens *tokens) {
  SCOPED LIST(struct token *) open = {0};
  LIST_EACH (token, tokens->list) {
    static const char opening[] = "([{", closing[] = ")]}";
    const char *closes = token->kind == TOKEN_SIGN ? strchr(closing, *token->text) : NULL;
    if (token->kind == TOKEN_DIRECTIVE ||
        (token->kind == TOKEN_SIGN && strchr(opening, *token->text)))
      *LIST_ADD(open) = token;
    while (token->kind == TOKEN_BREAK && open.count &&
           open.items[open.count - 1]->kind != TOKEN_DIRECTIVE)
      open.count--;
    struct token *last = open.count ? open.items[open.count - 1] : NULL;
    if (last && (token->kind == TOKEN_BREAK || (closes && last->kind == TOKEN_SIGN &&
                                                *last->text == opening[closes - closing]))) {
      last->partner = token;
      token->partner = last;
      open.count--;
    }
  }
}

void tokens_read(struct tokens *tokens, const char *code, const char *file) {
  *tokens = (struct tokens){.fortran = fortran_is_source(file), .line_start = code};
  tokens_add(tokens, TOKEN_EDGE, code, 0);
  tokens->line = 1;
  if (tokens->fortran)
    tokens_read_fortran(tokens, code, file);
  else
    tokens_read_c(tokens, code);
  tokens_add(tokens, TOKEN_EDGE, strchr(code, 0), 0);
  tokens_add(tokens, TOKEN_EDGE, strchr(code, 0), 0);
  pair_brackets(tokens);
  LIST_FREE(tokens->conditionals);
}

bool token_is(const struct token *token, const char *text) {
  return *token->text == *text && strcmp(token->text, text) == 0;
}

bool token_in(const struct token *token, const char *texts) {
  const char *text = token->text;
  for (const char *at = texts; *text && (at = strchr(at, *text)); at++) {
    size_t same = 1;
    while (text[same] && text[same] == at[same])
      same++;
    if (!text[same] && (at == texts || at[-1] == ' ') && (!at[same] || at[same] == ' '))
      return true;
  }
  return false;
}

bool token_is_integer(const struct token *token) {
  return token->kind == TOKEN_LITERAL && !token->text[strspn(token->text, "0123456789lL")];
}

bool token_opens(const struct token *token) {
  return token->partner && token->partner > token;
}

struct token *token_after(const struct token *token) {
  return token_opens(token) ? token->partner + 1 : (struct token *)token + 1;
}

struct token *token_find(const struct token *first, const struct token *end, const char *texts) {
  while (first < end && !token_in(first, texts))
    first = token_after(first);
  return (struct token *)(first < end ? first : end);
}

bool tokens_same(const struct token *one, const struct token *one_end, const struct token *other,
                 const struct token *other_end) {
  bool same = one_end - one == other_end - other;
  for (; same && one < one_end; one++, other++)
    same = one->text == other->text && one->kind != TOKEN_EDGE;
  return same;
}

const char *tokens_spell(const struct token *first, const struct token *end) {
  struct text text = {0};
  for (const struct token *token = first; token < end; token++) {
    if (token != first && token->start != token[-1].start + token[-1].length)
      text_add(&text, " ");
    text_add_bytes(&text, token->start, (size_t)token->length);
  }
  return text_finish(&text);
}

const char *token_spell(const struct token *token) {
  return string_slice(token->start, (size_t)token->length);
}
