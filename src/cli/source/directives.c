// Stacks name only outlined constructs, and gcc's not even those, so the source is the one place
// that tells a `single` from a `critical`. Macros are not expanded: this labels a report and never
// decides whether there is one.
#include "source/directives.h"

#include "base/string.h"
#include "base/text.h"

#include <ctype.h>
#include <string.h>

enum { DEEPEST_NESTING = 200 };

struct cursor {
  const char *at;
  long line;
};

static void advance(struct cursor *cursor, size_t count) {
  for (; count && *cursor->at; count--)
    cursor->line += *cursor->at++ == '\n';
}

static size_t word_length(const char *at) {
  size_t length = 0;
  while (isalnum((unsigned char)at[length]) || at[length] == '_')
    length++;
  return length;
}

static size_t continuation_length(const char *at) {
  return string_after(at, "\\\n") ? 2 : string_after(at, "\\\r\n") ? 3 : 0;
}

static size_t comment_length(const char *at) {
  if (string_after(at, "//"))
    return strcspn(at, "\n");
  if (!string_after(at, "/*"))
    return 0;
  const char *end = strstr(at + 2, "*/");
  return end ? (size_t)(end + 2 - at) : strlen(at);
}

// Passes a preprocessor line, and gives its text with single spaces and no comments.
static const char *take_preprocessor_line(struct cursor *cursor) {
  struct text text = {0};
  bool spaced = false;
  while (*cursor->at && *cursor->at != '\n') {
    size_t gap = continuation_length(cursor->at) + comment_length(cursor->at) +
                 (isspace((unsigned char)*cursor->at) != 0);
    if (!gap) {
      text_add(&text, spaced && text.length > 1 ? " " : "");
      text_add_bytes(&text, cursor->at, 1);
    }
    spaced = gap;
    advance(cursor, gap ? gap : 1);
  }
  return text_finish(&text);
}

static void skip_blanks(struct cursor *cursor) {
  for (size_t gap; (gap = comment_length(cursor->at) + (isspace((unsigned char)*cursor->at) != 0));)
    advance(cursor, gap);
}

static void skip_to_code(struct cursor *cursor) {
  for (skip_blanks(cursor); *cursor->at == '#'; skip_blanks(cursor))
    take_preprocessor_line(cursor);
}

static void skip_token(struct cursor *cursor) {
  const char *at = cursor->at;
  size_t length = word_length(at);
  if (isdigit((unsigned char)*at)) {
    while (at[length] == '\'')
      length += 1 + word_length(at + length + 1);
  } else if (*at == '"' || *at == '\'') {
    for (length = 1; at[length] && at[length] != *at && at[length] != '\n'; length++)
      length += at[length] == '\\' && at[length + 1];
    length++;
  }
  advance(cursor, length ? length : 1);
}

// Passes one token or, from an opening bracket, all up to its partner.
static void skip_group(struct cursor *cursor) {
  long depth = 0;
  do {
    skip_to_code(cursor);
    if (!*cursor->at)
      return;
    depth += (strchr("({[", *cursor->at) != NULL) - (strchr(")}]", *cursor->at) != NULL);
    skip_token(cursor);
  } while (depth > 0);
}

static bool take_word(struct cursor *cursor, const char *word) {
  struct cursor next = *cursor;
  skip_to_code(&next);
  if (word_length(next.at) != strlen(word) || !string_after(next.at, word))
    return false;
  skip_token(&next);
  *cursor = next;
  return true;
}

static void skip_simple_statement(struct cursor *cursor) {
  // A block at the outermost level ends it too, which covers loops written as macros.
  for (char first = 0; first != ';' && first != '{';) {
    skip_to_code(cursor);
    first = *cursor->at;
    if (!first || first == '}')
      return;
    skip_group(cursor);
  }
}

static void skip_statement(struct cursor *cursor, int depth) {
  if (depth > DEEPEST_NESTING)
    return;
  if (take_word(cursor, "if")) {
    take_word(cursor, "constexpr");
    skip_group(cursor);
    skip_statement(cursor, depth + 1);
    if (take_word(cursor, "else"))
      skip_statement(cursor, depth + 1);
  } else if (take_word(cursor, "for") || take_word(cursor, "while")) {
    skip_group(cursor);
    skip_statement(cursor, depth + 1);
  } else {
    if (take_word(cursor, "do"))
      skip_statement(cursor, depth + 1);
    skip_simple_statement(cursor);
  }
}

static bool governs_statement(const char *directive) {
  static const char *const standalone[] = {"allocate",
                                           "assumes",
                                           "barrier",
                                           "begin",
                                           "cancel",
                                           "declare",
                                           "depobj",
                                           "end",
                                           "error",
                                           "flush",
                                           "interop",
                                           "nothing",
                                           "ordered depend",
                                           "ordered doacross",
                                           "requires",
                                           "scan",
                                           "target enter",
                                           "target exit",
                                           "target update",
                                           "taskwait",
                                           "taskyield",
                                           "threadprivate",
                                           NULL};
  const char *name = string_after(directive, "#pragma omp ");
  return name && !string_starts_any(name, standalone);
}

directive_list directives_scan(const char *code) {
  directive_list directives = {0};
  struct cursor cursor = {code, 1};
  for (skip_blanks(&cursor); *cursor.at; skip_blanks(&cursor)) {
    if (*cursor.at != '#') {
      skip_token(&cursor);
      continue;
    }
    long first_line = cursor.line;
    const char *text = take_preprocessor_line(&cursor);
    if (governs_statement(text)) {
      struct cursor end = cursor;
      skip_statement(&end, 0);
      *LIST_ADD(directives) = (struct directive){text, first_line, cursor.line, end.line};
    }
  }
  return directives;
}
