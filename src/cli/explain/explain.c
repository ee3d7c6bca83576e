#include "explain/explain.h"
#include "explain/cure/cures.h"

enum { MOST_STATEMENT_LINES = 12 };

static struct excerpt excerpt_of(const char *file, long first, long last) {
  if (!file || !first)
    return (struct excerpt){0};
  const struct source *source = source_open(file);
  struct text text = {0};
  for (long line = first; line <= last && source_line(source, line); line++)
    text_add_item(&text, "\n", source_line(source, line));
  return (struct excerpt){file, first, text.length ? text_finish(&text) : NULL};
}

// Kept only where the access's own line is not all of it.
static void show_statement(const struct side *side) {
  const struct node *statement = side->calls[0];
  if (!statement || (!side->use && (statement->first == statement->body || statement->child)))
    return;
  long first = statement->first->line, last = statement->body[-1].line;
  if (last - first >= MOST_STATEMENT_LINES)
    first = last = side->use ? side->use->name->line : side->frame->line;
  if (first != side->frame->line || last != first)
    side->access->statement = excerpt_of(statement->tree->file, first, last);
}

// A global keeps the name that TSan gives it, unless the reference says more.
static const char *name_of(const struct race *race) {
  const struct reference *use = race->use;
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
  const struct reference *use = race->use;
  const struct object *object = use->object;
  const char *name = token_spell(use->name);
  const struct reference *argument = side_argument(race->subject, use, 0);
  if (object->is_member)
    return string_format("`%s` is a member, and the threads share `this`", name);
  if (object->shape.is_static_member)
    return "it is a static member, so all objects of the class share it";
  if (argument && argument->path != use->name->text &&
      (object->shape.indirect || object->attributes & IS_ALIAS))
    return string_format("`%s` stands for `%s`, which is passed at %s", name,
                         reference_spell(argument), race_line(race, argument->statement));
  if (!object_is_direct(object))
    return NULL;
  if (object->common)
    return string_format("`%s` is in the common block /%s/, which all threads share", name,
                         object->common);
  if (object->function && object->attributes & IS_STATIC &&
      !token_is(object->function->first, "program"))
    return string_format(
        !use->fortran ? "`%s` is static, so all calls share it"
        : object->declaration->attributes & IS_STATIC
            ? "`%s` is saved, so all calls share it"
            : "`%s` is initialized in its declaration, which makes it saved, so all calls share it",
        name);
  const struct node *loop = node_around(use->statement, NODE_LOOP);
  if (loop && loop->index && loop->index->text == use->path && object_is_shared(use))
    return string_format(
        "`%s` is the index of an inner loop, but is declared outside the construct", name);
  return NULL;
}

static void describe_memory(const struct race *race, struct explanation *explanation) {
  const struct reference *use = race->use;
  const struct object *object = use->object;
  explanation->name = name_of(race);
  explanation->guess = race->guess && explanation->name != race->finding->variable.name;
  if (race->guess)
    return;
  const struct reference *passed = side_use_in_region(race->subject);
  // A member says more than the object that was passed.
  bool is_callers =
      (object->shape.indirect || object->attributes & IS_ALIAS) && use->path == use->name->text;
  if (passed && passed != use && is_callers && passed->object->is_variable) {
    explanation->sharing = string_format("it is passed at %s, and used as `%s`",
                                         race_line(race, passed->statement), reference_spell(use));
    explanation->name = reference_spell(passed);
    explanation->declaration =
        excerpt_of(passed->object->file, passed->object->line, passed->object->line);
    return;
  }
  explanation->sharing = why_shared(race);
  struct debug_variable own = {.file = object->file, .line = (int)object->line};
  const struct debug_variable *member = &object->shape.member, *declared = &own;
  // Then the name is not that of the pointer that was used.
  const char *global = storage_global_name(race, race->subject);
  if (global && global != use->name->text && object->shape.indirect)
    declared = debug_find_global(race->subject->frame, global);
  else if (member->file && member->line && !string_has(member->file, "/include/c++/"))
    declared = member;
  if (declared)
    explanation->declaration = excerpt_of(declared->file, declared->line, declared->line);
}

static void describe_origin(const struct race *race, struct explanation *explanation) {
  const struct site *allocation = &race->finding->variable.allocation;
  const struct token *origin = origin_find(race);
  const char *file = origin ? origin->statement->tree->file : NULL;
  if (origin && (origin->line != allocation->line || !string_is(file, allocation->file)))
    explanation->origin = excerpt_of(file, origin->line, origin->line);
}

static void explain_race(struct finding *finding) {
  struct explanation *explanation = &finding->explanation;
  struct race race = race_open(finding);
  naming_choose(&race);
  const char *function = libc_state_function(&race);
  if (function)
    explanation->name = string_format("%s()", function);
  else if (race.use)
    describe_memory(&race, explanation);
  else if (race.subject->unwritten_name && !finding->variable.name)
    explanation->name = race.subject->unwritten_name;
  else if (string_after(finding->variable.name, "/"))
    explanation->name = storage_global_name(&race, race.subject);
  LIST_EACH (side, race.sides)
    show_statement(side);
  if (LIST_FIND(side, race.sides, side->frames[0]))
    describe_origin(&race, explanation);
  cure_find(&race, &explanation->cure);
  LIST_FREE(race.sides);
}

static void explain_finding(struct finding *finding) {
  struct explanation *explanation = &finding->explanation;
  bool is_table = finding_is(finding, KIND_SHORT_THREAD_TABLE);
  bool is_copy =
      finding_is(finding, KIND_UNINITIALIZED_PRIVATE) || finding_is(finding, KIND_LOST_VALUE);
  bool is_saved = !explanation->accesses && explanation->name;
  if (is_saved || explanation->accesses == finding->accesses.count ||
      !(is_table || is_copy || finding_is_race(finding)))
    return;
  LIST_FREE(explanation->cure.edits);
  *explanation = (struct explanation){.accesses = finding->accesses.count};
  if (finding_is_race(finding)) {
    explain_race(finding);
    return;
  }
  explanation->name = finding->variable.name;
  const struct reference *use =
      (is_table ? cure_short_table : cure_copy)(finding, &explanation->cure);
  if (use) {
    explanation->name = is_table ? reference_spell_array(use) : token_spell(use->name);
    explanation->declaration = excerpt_of(use->object->file, use->object->line, use->object->line);
  }
}

// The loop, task or region of an access, where its source is at hand.
static const struct node *construct_of(const struct access *access) {
  const struct construct *construct = &access->site.construct;
  const struct tree *tree = construct->file ? tree_open(construct->file) : NULL;
  return directive_around(tree_directive_at(tree, construct->line), OMP_CONCURRENT);
}

static bool mark_constructs(const struct finding *finding, struct table *constructs, bool adds) {
  bool is_marked = false;
  LIST_EACH (access, finding->accesses) {
    uint64_t key = (uintptr_t)construct_of(access);
    is_marked = is_marked || (key && table_get(constructs, key));
    if (key && adds)
      table_mark(constructs, key);
  }
  return is_marked;
}

void explain_findings(const struct findings *all) {
  SCOPED finding_list findings = findings_with_warnings(all);
  SCOPED struct table uncured = {0};
  SCOPED struct table edited = {0};
  LIST_EACH (finding, findings) {
    explain_finding(*finding);
    const struct explanation *explanation = &(*finding)->explanation;
    bool is_cured = explanation->cure.edits.count;
    // A patch can take only one of two different edits of a line.
    LIST_EACH (edit, explanation->cure.edits) {
      uint64_t line = digest_number(STRING_KEY(edit->file), edit->line);
      is_cured &= !table_get(&edited, line) || table_get(&edited, line) == edit->after;
      table_set(&edited, line, (void *)edit->after);
    }
    if (!is_cured && (explanation->accesses || finding_is_race(*finding)))
      mark_constructs(*finding, &uncured, true);
  }
  // A patch promises the serial program's result, which half a cure of a construct cannot give.
  LIST_EACH (finding, findings)
    if ((*finding)->explanation.accesses && mark_constructs(*finding, &uncured, false))
      LIST_FREE((*finding)->explanation.cure.edits);
}
