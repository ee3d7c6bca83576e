// A private copy that is read unset, or whose value is thrown away.
#include "explain/cure/cures.h"

// flang leaves some variables without a name. Then it is a private one that the statement reads.
static bool is_copy(const struct reference *use, const struct node *directive, const char *name) {
  bool is_listed = directive_lists(directive, PRIVATIZING_CLAUSES, use->name->text);
  if (!name || !*name)
    return is_listed && use->role != ROLE_WRITE && !directive_has_index(directive, use->path);
  return (use->fortran ? strcasecmp : strcmp)(use->name->text, name) == 0 &&
         (is_listed || directive_clause(directive, "default"));
}

// The read may be in a function that the construct hands the copy to.
static struct reference *find_copy(const struct finding *finding, struct node **host) {
  LIST_EACH (frame, finding->accesses.items->site.stack) {
    const struct node *statement = frame_focus(frame);
    EACH_DIRECTIVE_AROUND (directive, statement, ~0U) {
      struct reference *use = FIND_REFERENCE(any, statement->first, statement->body,
                                             is_copy(any, directive, finding->variable.name));
      *host = directive;
      if (use && !statement->traits)
        return object_of(use)->is_variable ? use : NULL;
    }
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
  const char *instead =
      old ? string_format(", in place of `%s(%s)`", token_spell(clause_around(old)), name) : "";
  edit_sharing(cure, host, (string_list){&use->name->text, 1}, clause,
               choice.exact && !finding->warning);
  cure_advise(cure, choice.kind, "add `%s` to the `%s` at line %d%s", clause, directive_name(host),
              host->first->line, instead);
  cure_because(cure, "%s", choice.evidence);
  cure_add_condition(cure, choice.condition);
  return use;
}
