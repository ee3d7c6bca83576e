// What the lines for the preprocessor tell about a file's other tokens. Nothing is expanded or
// included, and only an `#if 0` is known to be false.
#include "source/source.h"

static enum macro kind_of_macro(struct token *name, struct token *end) {
  bool has_parameters = name->start[name->length] == '(';
  bool has_code = FIND_TOKEN(at, name + 1, end,
                             at->kind != TOKEN_LITERAL && at->macro < MACRO_CONSTANT &&
                                 !token_in(at, "+ - * / << >> ( )"));
  if (has_parameters || has_code)
    return MACRO_CODE;
  return name + 2 == end && token_is_integer(name + 1) ? MACRO_INTEGER : MACRO_CONSTANT;
}

static void define(struct tokens *tokens, struct token *name, struct token *end) {
  uint64_t key = NAME_KEY(token_spell(name));
  struct token *meaning = memory_zeroed(sizeof *meaning);
  // Which of two definitions holds is not known.
  meaning->macro = name->macro ? MACRO_CODE : kind_of_macro(name, end);
  meaning->value = meaning->macro == MACRO_INTEGER ? name[1].value : 0;
  table_set(&tokens->macros, key, meaning);
  EACH_TOKEN (word, name, end)
    table_mark(&tokens->macro_words, NAME_KEY(word->text));
}

static void end_branch(struct tokens *tokens, bool is_last) {
  struct conditional *open = &tokens->conditionals.items[tokens->conditionals.count - 1];
  if (open->is_dead)
    tokens->list.count = open->first;
  for (size_t i = open->first; open->has_else && i < tokens->list.count; i++)
    tokens->list.items[i].uneditable = true;
  *open = (struct conditional){open->first, .has_else = true};
  tokens->conditionals.count -= is_last;
}

const char *preprocessor_take_line(struct tokens *tokens, const char *at) {
  size_t count = tokens->list.count;
  at = tokens_take_line(tokens, at, '\n');
  struct token *word = tokens->list.items + count,
               *end = tokens->list.items + tokens->list.count - 1;
  tokens->list.count = count;
  if (!token_is(word, "pragma"))
    *LIST_ADD(tokens->preprocessor_lines) = word->line;
  tokens->has_include |= token_is(word, "include");
  if (token_in(word, "define undef") && word[1].kind == TOKEN_NAME)
    define(tokens, word + 1, end);
  else if (token_in(word, "if ifdef ifndef"))
    *LIST_ADD(tokens->conditionals) =
        (struct conditional){count, .is_dead = token_is(word + 1, "0") && word + 2 == end};
  else if (tokens->conditionals.count &&
           (string_after(word->text, "el") || token_is(word, "endif")))
    end_branch(tokens, token_is(word, "endif"));
  return at;
}
