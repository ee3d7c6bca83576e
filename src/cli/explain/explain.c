#include "explain/explain.h"

#include "base/string.h"
#include "base/text.h"
#include "explain/cure/clause_choice.h"
#include "explain/cure/cures.h"
#include "explain/fit.h"
#include "explain/origin.h"
#include "source/source.h"

enum { MOST_STATEMENT_LINES = 12 };

static struct excerpt excerpt_of(const char *file, long first, long last) {
  const struct source *source = source_open(file);
  if (first == last)
    return (struct excerpt){file, first, source_line(source, first)};
  struct text text = {0};
  for (long line = first; line <= last && source_line(source, line); line++)
    text_add_item(&text, "\n", source_line(source, line));
  return (struct excerpt){file, first, text.length ? text_finish(&text) : NULL};
}

// Kept only where the access's own line is not all of it.
static void show_statement(const struct side *side) {
  const struct node *statement = side->calls[0];
  if (!statement || statement->first == statement->body || statement->child)
    statement = side->use ? statement : NULL;
  if (!statement)
    return;
  long first = statement->first->line, last = statement->body[-1].line;
  if (last - first >= MOST_STATEMENT_LINES)
    first = last = side->use ? side->use->name->line : side->frame->line;
  if (first != side->frame->line || last != first)
    side->access->statement = excerpt_of(statement->tree->file, first, last);
}

// A global keeps the name that TSan gives it, unless the reference says more.
static const char *name_of(const struct race *race) {
  const struct reference *use = race->subject->use;
  const char *global = race->finding->variable.name;
  bool is_reached = use->object->shape.indirect || use->object->attributes & IS_ALIAS;
  bool is_bracketed = use->first->partner == use->end - 1;
  if (!global || (*global == '/' && !is_reached))
    return tokens_spell(use->first + is_bracketed, use->end - is_bracketed);
  if (is_reached || (string_has(global, "::") && !use->object->function &&
                     (use->path == use->name->text || use->object->shape.is_static_member)))
    return global;
  return use->path == use->name->text ? token_spell(use->name) : reference_spell(use);
}

static const char *why_shared(const struct race *race) {
  const struct reference *use = race->subject->use;
  const struct object *object = use->object;
  const char *name = token_spell(use->name);
  const struct reference *argument = side_argument(race->subject, use, 0);
  bool fortran = node_is_fortran(use->name->statement);
  if (object->is_member)
    return string_format("`%s` is a member, and the threads share `this`", name);
  if (object->shape.is_static_member)
    return "it is a static member, so all objects of the class share it";
  if (argument && argument->path != use->name->text &&
      (object->shape.indirect || object->attributes & IS_ALIAS))
    return string_format("`%s` stands for `%s`, which is passed at %s", name,
                         reference_spell(argument), race_line(race, argument->name->statement));
  if (!object_is_direct(object))
    return NULL;
  if (object->common)
    return string_format("`%s` is in the common block /%s/, which all threads share", name,
                         object->common);
  if (object->function && object->attributes & IS_STATIC &&
      !token_is(object->function->first, "program"))
    return string_format(
        !fortran ? "`%s` is static, so all calls share it"
        : object->declaration->attributes & IS_STATIC
            ? "`%s` is saved, so all calls share it"
            : "`%s` is initialized in its declaration, which makes it saved, so all calls share it",
        name);
  const struct node *loop = node_around(use->name->statement, NODE_LOOP);
  if (loop && loop->index && loop->index->text == use->path && object_is_shared(use))
    return string_format(
        "`%s` is the index of an inner loop, but is declared outside the construct", name);
  return NULL;
}

// Where the access is to a parameter: the variable of a caller that lacks a clause, or NULL.
static const struct reference *variable_of_caller(const struct side *side) {
  struct reference *use = side_argument(side, side->use, 0);
  for (size_t depth = 1; use && depth < side->call_count; use = side_argument(side, use, depth++))
    if (clause_choose((struct flow_subject){use, side->frame, false}).host)
      return use;
  return NULL;
}

static void describe_memory(const struct race *race, struct explanation *explanation) {
  const struct object *object = race->subject->use->object;
  explanation->name = name_of(race);
  explanation->guess = race->guess && explanation->name != race->finding->variable.name;
  if (race->guess)
    return;
  const struct reference *passed = variable_of_caller(race->subject);
  if (passed) {
    explanation->sharing = string_format("it is passed at %s, and used as `%s`",
                                         race_line(race, passed->name->statement),
                                         reference_spell(race->subject->use));
    explanation->name = token_spell(passed->name);
    if (passed->object->file)
      explanation->declaration =
          excerpt_of(passed->object->file, passed->object->line, passed->object->line);
    return;
  }
  explanation->sharing = why_shared(race);
  const struct debug_variable *member = &object->shape.member;
  // Then the name is not that of the pointer that was used.
  const char *global = fit_global_name(race, race->subject);
  if (global && global != race->subject->use->name->text && object->shape.indirect) {
    const struct debug_variable *variable = debug_find_global(race->subject->frame, global);
    if (variable && variable->file && variable->line)
      explanation->declaration = excerpt_of(variable->file, variable->line, variable->line);
  } else if (member->file && member->line && !string_has(member->file, "/include/c++/")) {
    explanation->declaration = excerpt_of(member->file, member->line, member->line);
  } else if (object->file && object->line) {
    explanation->declaration = excerpt_of(object->file, object->line, object->line);
  }
}

static void describe_origin(const struct race *race, struct explanation *explanation) {
  const struct site *allocation = &race->finding->variable.allocation;
  const struct token *origin = origin_find(race);
  const char *file = origin ? origin->statement->tree->file : NULL;
  if (origin && (origin->line != allocation->line || !string_is(file, allocation->file)))
    explanation->origin = excerpt_of(file, origin->line, origin->line);
}

void explain_finding(struct finding *finding) {
  struct explanation *explanation = &finding->explanation;
  bool is_saved = !explanation->accesses && explanation->name;
  if (!finding_is_race(finding) || is_saved || explanation->accesses == finding->accesses.count)
    return;
  LIST_FREE(explanation->cure.edits);
  *explanation = (struct explanation){.accesses = finding->accesses.count};
  struct race race;
  bool has_source = race_open(&race, finding);
  race_name(&race);
  const char *function = libc_state_function(&race);
  if (function)
    explanation->name = string_format("%s()", function);
  else if (race.subject->use)
    describe_memory(&race, explanation);
  else if (string_after(finding->variable.name, "/"))
    explanation->name = fit_global_name(&race, race.subject);
  if (has_source) {
    LIST_EACH (side, race.sides)
      show_statement(side);
    describe_origin(&race, explanation);
  }
  cure_find(&race, &explanation->cure);
  LIST_FREE(race.sides);
}
