#include "explain/cure/cures.h"

enum { FIXED_WIDTH = 72, FREE_WIDTH = 132, LONGEST_LINE = 999 };

static const char *line_start(const struct token *token) {
  return token->start - (token->column - 1);
}

static size_t line_length(const struct token *token) {
  return strcspn(line_start(token), "\r\n");
}

static const char *line_end_of(const struct token *token) {
  return line_start(token)[line_length(token)] == '\r' ? "\r\n" : "\n";
}

static const char *indent_of(const struct token *token) {
  return string_slice(line_start(token), strspn(line_start(token), " \t"));
}

static void add(struct changes *changes, const struct token *near, const char *start, size_t length,
                const char *text) {
  *LIST_ADD(changes->list) = (struct change){near, start, length, text};
  changes->inexact |= near->uneditable || line_length(near) > LONGEST_LINE ||
                      near->statement == NULL || near->statement->tree != changes->tree ||
                      start + length > line_start(near) + line_length(near);
}

const char *clause_text(const struct node *directive, const char *clause, const char *items) {
  struct text text = {0};
  bool shouts = node_is_fortran(directive) && isupper((unsigned char)*directive->first[1].start);
  for (; *clause; clause++)
    text_add_bytes(&text, &(char){(char)(shouts ? toupper((unsigned char)*clause) : *clause)}, 1);
  return string_format("%s%s)", text_finish(&text), items);
}

const char *directive_text(const struct node *near, const char *words) {
  return string_format("%s %s", node_is_fortran(near) ? "!$omp" : "#pragma omp", words);
}

// Breaks the clauses after commas and between clauses, wherever a Fortran line would be too long.
static const char *continued(const struct node *directive, const char *clauses) {
  const struct token *sentinel = directive->first, *last = sentinel->partner - 1;
  bool fixed = directive->tree->tokens.fixed_form;
  const char *next_line = string_format("%s%s%s%s&", fixed ? "" : " &", line_end_of(last),
                                        indent_of(sentinel), token_spell(sentinel));
  size_t width = fixed ? FIXED_WIDTH : FREE_WIDTH - strlen(" &");
  size_t column = (size_t)last->column + (size_t)last->length - 1;
  struct text text = {0};
  for (const char *at = clauses; *at; at += *at == ' ') {
    size_t size = strcspn(at, ",)");
    size += at[size] != '\0';
    if (column + 1 + size > width) {
      text_add(&text, next_line);
      column = strlen(strrchr(next_line, '\n') + 1);
    }
    text_add(&text, " ");
    text_add_bytes(&text, at, size);
    column += 1 + size;
    at += size;
  }
  return text_finish(&text);
}

void change_add_clauses(struct changes *changes, const struct node *directive,
                        const char *clauses) {
  const struct token *sentinel = directive->first, *last = sentinel->partner - 1;
  const char *end = last->start + last->length;
  // A card's sequence number must stay in its columns.
  bool is_numbered =
      directive->tree->tokens.fixed_form && !strchr("!\r\n", end[strspn(end, " \t")]);
  bool lacks_room = node_is_fortran(directive) && last->column + last->length > FREE_WIDTH - 1;
  changes->inexact |= sentinel->uneditable || is_numbered || lacks_room;
  add(changes, last, end, 0,
      node_is_fortran(directive) ? continued(directive, clauses) : string_format(" %s", clauses));
}

static void remove_tokens(struct changes *changes, const struct token *first,
                          const struct token *last) {
  first -= token_is(first - 1, ",") && first[-1].line == first->line;
  const char *start = first[-1].start + first[-1].length;
  // It must leave something on its line, and no comma without a clause after it.
  if (first[-1].line != last->line || (token_is(last + 1, ",") && !token_is(first, ","))) {
    changes->inexact = true;
    start = first->start;
  }
  add(changes, last, start, (size_t)(last->start + last->length - start), "");
}

static bool is_listed(string_list names, const char *name) {
  return LIST_FIND(listed, names, *listed == name);
}

static void unshare_in(struct changes *changes, const struct token *clause, string_list names) {
  const struct token *end = clause[1].partner, *first_kept = clause + 2;
  while (first_kept < end && is_listed(names, first_kept->text))
    first_kept += 2;
  if (first_kept >= end) {
    remove_tokens(changes, clause, end);
    return;
  }
  if (first_kept > clause + 2)
    add(changes, clause + 2, clause[2].start, (size_t)(first_kept->start - clause[2].start), "");
  for (const struct token *item = first_kept; item < end; item++)
    if (is_listed(names, item->text))
      remove_tokens(changes, item, item);
}

void change_insert_before(struct changes *changes, const struct node *statement,
                          const char *words) {
  const struct token *first = statement->first;
  const char *start = line_start(first);
  // Nothing may precede it on its line, not even a comment's end or a conditional sentinel.
  changes->inexact |= start + strspn(start, " \t") != first->start ||
                      (node_is_fortran(statement) && first[-1].kind != TOKEN_BREAK);
  const char *indent = statement->tree->tokens.fixed_form ? "" : indent_of(first);
  add(changes, first, start, 0,
      string_format("%s%s%s", indent, directive_text(statement, words), line_end_of(first)));
}

// The directive that starts at `sentinel` as it would read, on one line.
static const char *changes_show(const struct changes *changes, const struct token *sentinel) {
  struct text text = {0};
  text_add(&text, *sentinel->text == '_' ? "#pragma omp" : token_spell(sentinel));
  for (const struct token *token = sentinel + 1; token < sentinel->partner; token++) {
    if (LIST_FIND(change, changes->list,
                  change->start <= token->start && token->start < change->start + change->length))
      continue;
    bool is_apart = token->start != token[-1].start + token[-1].length;
    text_add(&text, is_apart && text.data[text.length - 1] != '(' ? " " : "");
    text_add(&text, token_spell(token));
  }
  return text_finish(&text);
}

static int compare_changes(const void *one_entry, const void *other_entry) {
  const struct change *one = one_entry, *other = other_entry;
  return COMPARE(one->start, other->start);
}

void changes_finish(struct changes *changes, struct cure *cure) {
  LIST_SORT(changes->list, compare_changes);
  const struct change *all = changes->list.items;
  // The changes of one line make one edit.
  for (size_t i = 0; !changes->inexact && i < changes->list.count;) {
    const struct token *near = all[i].near;
    const char *start = line_start(near), *at = start;
    struct text after = {0};
    for (; i < changes->list.count && all[i].near->line == near->line; i++) {
      text_add_bytes(&after, at, all[i].start > at ? (size_t)(all[i].start - at) : 0);
      text_add(&after, all[i].text);
      at = all[i].start + all[i].length;
    }
    text_add_bytes(&after, at, (size_t)(start + line_length(near) - at));
    *LIST_ADD(cure->edits) =
        (struct edit){changes->tree->file, changes->tree->source->path, near->line,
                      string_slice(start, line_length(near)), text_finish(&after)};
  }
  LIST_FREE(changes->list);
}

void edit_insert_before(struct cure *cure, const struct node *statement, const char *words,
                        bool exact) {
  struct changes changes = {statement->tree, .inexact = !exact};
  change_insert_before(&changes, statement, words);
  changes_finish(&changes, cure);
  cure->directive = directive_text(statement, words);
}

void edit_sharing(struct cure *cure, const struct node *directive, string_list names,
                  const char *clauses, bool exact) {
  struct changes changes = {directive->tree, .inexact = !exact};
  for (const struct token *at = directive->first + 1; at < directive->first->partner;
       at = token_after(at))
    if (token_in(at, REPLACEABLE_CLAUSES) && token_opens(at + 1))
      unshare_in(&changes, at, names);
  cure->directive = string_format("%s %s", changes_show(&changes, directive->first), clauses);
  change_add_clauses(&changes, directive, clauses);
  changes_finish(&changes, cure);
}

void edit_remove_word(struct cure *cure, const struct token *word, bool exact) {
  const struct node *construct = word->statement;
  struct changes changes = {construct->tree, .inexact = !exact || construct->first->uneditable};
  remove_tokens(&changes, word, word);
  cure->directive =
      changes_show(&changes, word < construct->body ? construct->first : construct->closing);
  changes_finish(&changes, cure);
}
