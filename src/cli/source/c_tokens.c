#include "source/source.h"

static size_t continuation_length(const char *at) {
  const char *rest = *at == '\\' ? string_after(at + 1 + (at[1] == '\r'), "\n") : NULL;
  return rest ? (size_t)(rest - at) : 0;
}

// Of a comment, a blank or a continuation; 0 for anything else, a line's end included.
static size_t gap_length(const char *at) {
  const char *end = at;
  if (*at == '/' && at[1] == '/') {
    while (*end && *end != '\n')
      end += continuation_length(end) ? continuation_length(end) : 1;
  } else if (*at == '/' && at[1] == '*') {
    end = strstr(at + 2, "*/");
    end = end ? end + 2 : strchr(at, 0);
  } else {
    end += continuation_length(at) + (*at != '\n' && isspace((unsigned char)*at));
  }
  return (size_t)(end - at);
}

// What follows `word` and the blanks before it, or NULL.
static const char *after_word(const char *at, const char *word) {
  while (at && gap_length(at))
    at += gap_length(at);
  return string_after(at, word);
}

const char *tokens_take_line(struct tokens *tokens, const char *at, char last) {
  while (*at && *at != '\n' && *at != last)
    at = gap_length(at) ? tokens_pass(tokens, at, gap_length(at)) : tokens_take(tokens, at);
  tokens_add(tokens, TOKEN_BREAK, at, 0);
  return at;
}

static const char *take_directive(struct tokens *tokens, const char *start, const char *at,
                                  char last) {
  tokens_add(tokens, TOKEN_DIRECTIVE, start, (size_t)(at - start))->uneditable = last == '"';
  at = tokens_take_line(tokens, tokens_pass(tokens, start, (size_t)(at - start)), last);
  const char *closed = *at == '"' ? after_word(at + 1, ")") : NULL;
  return closed ? tokens_pass(tokens, at, (size_t)(closed - at)) : at;
}

static size_t raw_string_length(const char *at) {
  if (!strchr("RLuU", *at) ||
      !string_starts_any(at, STRING_ARRAY("R\"", "LR\"", "uR\"", "UR\"", "u8R\"")))
    return 0;
  const char *delimiter = strchr(at, '"') + 1;
  const char *closing = string_format(")%.*s\"", (int)strcspn(delimiter, "(\n"), delimiter);
  const char *end = strstr(at, closing);
  return end ? (size_t)(end - at) + strlen(closing) : 0;
}

static const char *take_next(struct tokens *tokens, const char *at) {
  if (*at == '\n' || gap_length(at))
    return tokens_pass(tokens, at, *at == '\n' ? 1 : gap_length(at));
  if (*at == '#') {
    const char *rest = after_word(after_word(at + 1, "pragma"), "omp");
    return rest ? take_directive(tokens, at, rest, '\n') : preprocessor_take_line(tokens, at + 1);
  }
  const char *quoted = after_word(after_word(string_after(at, "_Pragma"), "("), "\"");
  if (after_word(quoted, "omp"))
    return take_directive(tokens, at, after_word(quoted, "omp"), '"');
  size_t raw = raw_string_length(at);
  if (!raw)
    return tokens_take(tokens, at);
  tokens_add(tokens, TOKEN_LITERAL, at, 2);
  return tokens_pass(tokens, at, raw);
}

void tokens_read_c(struct tokens *tokens, const char *code) {
  while (*code)
    code = take_next(tokens, code);
}
