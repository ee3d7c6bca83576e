#include "source/source.h"

enum { MARK_COLUMN = 6, LAST_FIXED_COLUMN = 72, CARD_WIDTH = 80 };

// The suffix decides, unless the text cannot be in fixed form, as under -ffree-form.
static bool is_fixed_form(const char *code, const char *file) {
  const char *suffix = strrchr(file, '.');
  if (!suffix || (isdigit((unsigned char)suffix[2]) && strcasecmp(suffix, ".f77") != 0) ||
      strcasecmp(suffix, ".fypp") == 0)
    return false;
  for (const char *line = code; *line; line += *line == '\n') {
    size_t indent = strspn(line, " ");
    if (indent < MARK_COLUMN - 1 && isalpha((unsigned char)line[indent]) && !strchr("cCdD", *line))
      return false;
    line = strchrnul(line, '\n');
  }
  return true;
}

static void end_statement(struct tokens *tokens) {
  const struct token *last = &tokens->list.items[tokens->list.count - 1];
  if (last->kind == TOKEN_BREAK || last->kind == TOKEN_EDGE)
    return;
  struct token end = {TOKEN_BREAK, last->line, last->column + last->length, .text = string_keep(""),
                      .start = last->start + last->length};
  *LIST_ADD(tokens->list) = end;
}

// Gives whether the line ends in `&`.
static bool take_code(struct tokens *tokens, const char *at, const char *end) {
  bool continued = false;
  while (at < end && *at != '!') {
    if (isspace((unsigned char)*at)) {
      at++;
      continue;
    }
    continued = *at == '&';
    if (*at == ';')
      end_statement(tokens);
    at = *at == '&' || *at == ';' ? at + 1 : tokens_take(tokens, at);
  }
  return continued;
}

static bool is_blank(const char *at, const char *end) {
  at += strspn(at, " \t\r");
  return at >= end || *at == '!';
}

static bool read_free_line(struct tokens *tokens, const char *at, const char *end, bool continued) {
  at += strspn(at, " \t");
  bool is_directive = strncasecmp(at, "!$omp", strlen("!$omp")) == 0;
  if (string_after(at, "!$ ") || string_after(at, "!$&"))
    at += 2;
  if (!is_directive && is_blank(at, end))
    return continued;
  if (!continued)
    end_statement(tokens);
  if (is_directive && !continued)
    tokens_add(tokens, TOKEN_DIRECTIVE, at, strlen("!$omp"));
  return take_code(tokens, is_directive ? at + strlen("!$omp") : at, end);
}

static void read_fixed_line(struct tokens *tokens, const char *line, const char *end) {
  bool is_comment = strchr("cC*!", *line), has_sentinel = is_comment && line[1] == '$';
  bool is_directive = has_sentinel && strncasecmp(line + 2, "omp", 3) == 0;
  const char *label = line + (is_directive ? MARK_COLUMN - 1 : has_sentinel ? 2 : 0);
  if ((is_comment && !has_sentinel) || (is_blank(label, end) && !string_after(line, "     !")))
    return;
  const char *mark = label + strspn(label, " 0123456789");
  bool has_tab = *mark == '\t' && mark - line < MARK_COLUMN;
  if (!has_tab && mark - line < MARK_COLUMN - 1)
    return;
  mark = has_tab ? mark + 1 : line + MARK_COLUMN - 1;
  bool continues = has_tab ? *mark >= '1' && *mark <= '9' : !strchr(" 0\t", *mark);
  if (end - line > LAST_FIXED_COLUMN && end - line <= CARD_WIDTH + 1 &&
      line[LAST_FIXED_COLUMN - 1] == ' ' && line[LAST_FIXED_COLUMN - 2] == ' ')
    end = line + LAST_FIXED_COLUMN;
  if (!continues) {
    end_statement(tokens);
    if (is_directive)
      tokens_add(tokens, TOKEN_DIRECTIVE, line, strlen("!$omp"));
    take_code(tokens, label, mark);
  }
  take_code(tokens, mark + (continues || !has_tab), end);
}

void tokens_read_fortran(struct tokens *tokens, const char *code, const char *file) {
  tokens->fixed_form = is_fixed_form(code, file);
  for (bool continued = false; *code; code = tokens_pass(tokens, code, 1)) {
    const char *end = strchrnul(code, '\n');
    if (*code == '#')
      end = preprocessor_take_line(tokens, code + 1);
    else if (tokens->fixed_form)
      read_fixed_line(tokens, code, end);
    else
      continued = read_free_line(tokens, code, end, continued);
    code = end;
  }
  end_statement(tokens);
}
