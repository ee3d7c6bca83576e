// A thread's copy of a variable that starts with the wrong value, or whose value is thrown away.
#include "explain/cure/cures.h"

static bool is_named(const struct reference *use, const char *name) {
  return name && (use->fortran ? strcasecmp : strcmp)(use->name->text, name) == 0;
}

// The use that gets its copy from the directive. flang leaves some variables without a name.
static struct reference *copy_made_by(const struct node *directive, const struct node *statement,
                                      const char *name) {
  if (!name || !*name)
    return FIND_REFERENCE(use, statement->first, statement->body,
                          use->role != ROLE_WRITE &&
                              directive_lists(directive, "private", use->name->text) &&
                              !directive_has_index(directive, use->path));
  struct reference *use =
      FIND_REFERENCE(any, directive->body, directive->end,
                     any->statement->kind != NODE_DIRECTIVE && is_named(any, name));
  return use && (directive_lists(directive, PRIVATIZING_CLAUSES, use->name->text) ||
                 directive_clause(directive, "default"))
             ? use
             : NULL;
}

// The directive is the innermost on the finding's stacks that makes such a copy.
static struct reference *find_copy(const struct finding *finding, struct node **host) {
  LIST_EACH (access, finding->accesses)
    LIST_EACH (frame, access->site.stack)
      EACH_DIRECTIVE_AROUND (directive, frame_statement(frame), ~0U) {
        struct reference *use =
            copy_made_by(*host = directive, frame_statement(frame), finding->variable.name);
        directive->tree->frame = frame;
        if (use)
          return object_of(use)->is_variable ? use : NULL;
      }
  return NULL;
}

const struct reference *cure_copy(const struct finding *finding, struct cure *cure) {
  struct node *host;
  struct reference *use = find_copy(finding, &host);
  if (use && directive_lists(host, "reduction", use->name->text)) {
    cure_advise(cure, "initialize", "%s", ADD_INITIALIZER);
    return use;
  }
  struct clause_choice choice = use ? clause_choose_instead(host, use) : (struct clause_choice){0};
  if (!choice.host)
    return use;
  const char *name = token_spell(use->name), *clause = clause_text(host, choice.clause, name);
  const struct token *old = directive_lists(host, REPLACEABLE_CLAUSES, use->name->text);
  edit_sharing(cure, host, (string_list){&use->name->text, 1}, clause,
               choice.exact && !finding->warning);
  cure_advise(cure, choice.kind, "add `%s` to the `%s` at line %d%s", clause, directive_name(host),
              host->first->line,
              old ? string_format(", in place of `%s(%s)`", token_spell(clause_around(old)), name)
                  : "");
  cure_because(cure, "%s", choice.evidence);
  cure_add_condition(cure, choice.condition);
  return use;
}

const struct reference *cure_original(const struct finding *finding, struct cure *cure) {
  struct node *host;
  const struct reference *use = find_copy(finding, &host);
  if (use)
    cure_advise(cure, "initialize", "initialize `%s` before the `%s` at line %d",
                token_spell(use->name), directive_name(host), host->first->line);
  return use;
}

const struct reference *cure_copyin(const struct finding *finding, struct cure *cure) {
  const struct node *statement = access_statement(finding->accesses.items), *region = NULL;
  const struct reference *use = statement ? FIND_REFERENCE(any, statement->first, statement->body,
                                                           is_named(any, finding->variable.name))
                                          : NULL;
  if (!use)
    return NULL;
  LIST_EACH (frame, finding->accesses.items->site.stack)
    region = region ? region : directive_around(frame_statement(frame), OMP_PARALLEL);
  if (region)
    cure_advise(cure, "copyin", "add `copyin(%s)` to the `%s` at %s:%d", token_spell(use->name),
                directive_name(region), path_name(region->tree->file), region->first->line);
  return use;
}
