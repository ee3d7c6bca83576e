// A directive governs nothing until its end is seen, so those that stand alone need no list.
#include "source/fortran_directives.h"

#include "base/string.h"
#include "base/text.h"
#include "source/fortran_line.h"

#include <ctype.h>
#include <string.h>

// A directive that waits for its `end`, or a DO loop, which may carry directives.
struct open {
  const char *construct; // NULL for a loop.
  long label;            // Of the statement that ends a loop, or 0.
  size_t first, count;   // Its directives.
};

struct scan {
  directive_list directives;
  LIST(struct open) open;
  struct text directive; // Collects continuation lines.
  long directive_line, directive_end;
  size_t for_loop;    // How many of the last directives wait for a DO statement.
  bool for_statement; // The last directive is an atomic that has no statement yet.
  long line;
};

static const char *lower_case(const char *start, size_t length, bool keep_blanks) {
  struct text text = {0};
  for (size_t i = 0; i < length; i++) {
    char letter = (char)(isspace((unsigned char)start[i]) ? ' ' : tolower((unsigned char)start[i]));
    if (letter != ' ' || (keep_blanks && text.length && text.data[text.length - 1] != ' '))
      text_add_bytes(&text, &letter, 1);
  }
  return text_finish(&text);
}

// The construct's keywords, from text without blanks, which are optional. NULL for a loop construct.
static const char *construct_of(const char *words) {
  static const char *const loops[] = {"do",         "simd", "loop",   "taskloop",
                                      "distribute", "tile", "unroll", NULL};
  static const char *const combining[] = {"parallel", "target", "teams", "master", "masked"};
  static const char *const last[] = {"sections", "single",    "workshare", "critical",
                                     "ordered",  "atomic",    "scope",     "taskgroup",
                                     "taskwait", "taskyield", "task",      "data"};
  const char *at = words;
  for (size_t i = 0; i < COUNT_OF(combining);)
    if (string_after(at, combining[i]))
      at += strlen(combining[i]), i = 0;
    else
      i++;
  if (string_starts_any(at, loops))
    return NULL;
  for (size_t i = 0; i < COUNT_OF(last); i++)
    if (string_after(at, last[i]))
      return string_slice(words, (size_t)(at - words) + strlen(last[i]));
  return string_slice(words, (size_t)(at - words));
}

static void close_from(struct scan *scan, size_t index, long line) {
  const struct open *open = &scan->open.items[index];
  for (size_t i = 0; scan->directives.items && i < open->count; i++)
    scan->directives.items[open->first + i].last_line = line;
  scan->open.count = index;
}

// Closes the innermost open construct of this name or, for NULL, the innermost loop.
static void close_innermost(struct scan *scan, const char *construct, long line) {
  for (size_t i = scan->open.count; i--;)
    if (scan->open.items[i].construct == construct) {
      close_from(scan, i, line);
      return;
    }
}

static void finish_directive(struct scan *scan) {
  if (!scan->directive.length)
    return;
  const char *text = lower_case(scan->directive.data, scan->directive.length, true);
  const char *words = lower_case(text, strlen(text), false), *ended = string_after(words, "end");
  text_free(&scan->directive);
  const char *construct = construct_of(ended ? ended : words);
  if (ended && construct)
    close_innermost(scan, construct, scan->directive_line);
  if (ended || (construct && !*construct))
    return;
  if (construct)
    *LIST_ADD(scan->open) = (struct open){construct, 0, scan->directives.count, 1};
  scan->for_loop = construct ? 0 : scan->for_loop + 1;
  scan->for_statement = string_is(construct, "atomic");
  *LIST_ADD(scan->directives) =
      (struct directive){string_format("!$omp %s", string_trim(text, strlen(text))),
                         scan->directive_line, scan->directive_end, 0};
}

// `rest` follows the sentinel. In fixed form, a mark in its first column continues a directive.
static void read_directive_line(struct scan *scan, const char *rest) {
  struct text *text = &scan->directive;
  bool marked = *rest && !strchr(" 0", *rest);
  rest = fortran_line_code(rest + (*rest != '\0'));
  if (text->length && text->data[text->length - 1] == '&')
    text->data[text->length - 1] = ' ';
  else if (!marked)
    finish_directive(scan);
  if (!text->length)
    scan->directive_line = scan->line;
  scan->directive_end = scan->line;
  text_add_item(text, " ", rest + (*rest == '&'));
}

static void read_statement(struct scan *scan, const char *statement) {
  char *at;
  long label = strtol(statement, &at, 10);
  at += strspn(at, " ");
  const char *name_end = at + strspn(at, "abcdefghijklmnopqrstuvwxyz0123456789_");
  name_end += strspn(name_end, " ");
  const char *start = *name_end == ':' ? name_end + 1 : at;
  start += strspn(start, " ");
  const char *control = string_after(start, "do");
  if (control && (!*control || strchr(" ,0123456789", *control)) && !string_after(control, " =")) {
    *LIST_ADD(scan->open) = (struct open){NULL, strtol(control, NULL, 10),
                                          scan->directives.count - scan->for_loop, scan->for_loop};
    scan->for_loop = 0;
    return;
  }
  // Several loops may end at one label.
  bool ends_by_label = false;
  for (size_t i = scan->open.count; label && i--;)
    if (scan->open.items[i].label == label) {
      close_from(scan, i, scan->line);
      ends_by_label = true;
    }
  if (!ends_by_label && !strchr(start, '=') &&
      (string_after(start, "end do") || string_after(start, "enddo")))
    close_innermost(scan, NULL, scan->line);
}

static void read_line(struct scan *scan, const char *start, size_t length) {
  const char *line = lower_case(start, length, true);
  if (*line && strchr("!c*", *line) && string_after(line + 1, "$omp")) {
    read_directive_line(scan, line + strlen("!$omp"));
    return;
  }
  const char *code = fortran_line_code(line);
  if (!*code || *code == '#')
    return;
  finish_directive(scan);
  if (scan->for_statement) {
    scan->directives.items[scan->directives.count - 1].last_line = scan->line;
    scan->for_statement = string_ends(code, "&");
  }
  for (code += string_after(code, "!$") ? 2 : 0; *code; code += *code == ';') {
    size_t size = strcspn(code, ";");
    read_statement(scan, string_trim(code, size));
    code += size;
  }
}

directive_list fortran_directives_scan(const char *code) {
  struct scan scan = {0};
  for (; *code; code += *code == '\n') {
    size_t length = strcspn(code, "\n");
    scan.line++;
    read_line(&scan, code, length);
    code += length;
  }
  finish_directive(&scan);
  LIST_FREE(scan.open);
  return scan.directives;
}
