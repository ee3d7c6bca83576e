// A thread's copy of a variable that starts with the wrong value, or whose value is thrown away.
#include "explain/cure/cures.h"

static struct reference *use_in(const struct node *node, const char *name) {
  return FIND_REFERENCE(use, node->first, node->end,
                        use->statement->kind != NODE_DIRECTIVE &&
                            (use->fortran ? strcasecmp : strcmp)(use->name->text, name) == 0);
}

// The finding's last access is at the directive that makes the copy, or in what that governs.
static struct reference *find_copy(const struct finding *finding, struct node **host) {
  const struct node *statement =
      access_statement(finding->accesses.count ? LIST_LAST(finding->accesses) : NULL);
  EACH_DIRECTIVE_AROUND (directive, finding->variable.name ? statement : NULL, ~0U) {
    struct reference *use = use_in(*host = directive, finding->variable.name);
    if (use && (directive_lists(directive, PRIVATIZING_CLAUSES, use->name->text) ||
                directive_clause(directive, "default")))
      return object_of(use)->is_variable ? use : NULL;
  }
  return NULL;
}

const struct reference *cure_copy(const struct finding *finding, struct cure *cure) {
  struct node *host;
  struct reference *use = find_copy(finding, &host);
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
  const struct reference *use =
      statement && finding->variable.name ? use_in(statement, finding->variable.name) : NULL;
  if (!use)
    return NULL;
  LIST_EACH (frame, finding->accesses.items->site.stack)
    region = region ? region : directive_around(frame_statement(frame), OMP_PARALLEL);
  if (region)
    cure_advise(cure, "copyin", "add `copyin(%s)` to the `%s` at %s:%d", token_spell(use->name),
                directive_name(region), path_name(region->tree->file), region->first->line);
  return use;
}
