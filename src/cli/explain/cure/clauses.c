// Cures by a data-sharing clause. A directive that lacks one for the variable that was reported
// often lacks others, whose races TSan merges or the optimizer hides. So the edit adds all that the
// directive is known to need, and is the same for each of its findings.
#include "explain/cure/cures.h"

struct clause {
  const char *start;
  struct text items;
};

// The clauses that are proved for a directive, and their edit.
struct clause_plan {
  string_list names;
  const char *clauses;
  struct cure cure;
};

static struct clause_plan *plan_of(struct node *host) {
  if (host->plan)
    return host->plan;
  struct clause_plan *plan = host->plan = memory_zeroed(sizeof *plan);
  SCOPED LIST(struct clause) clauses = {0};
  SCOPED struct table tried = {0};
  EACH_REFERENCE (use, host->body, host->end) {
    const struct node *apart =
        directive_around(use->statement, OMP_GUARD | OMP_SINGLE | OMP_MASTER);
    if ((!reference_writes(use) && use->role != ROLE_PASSED) || node_contains(host, apart) ||
        !object_is_direct(object_of(use)) || !object_is_shared(use) ||
        !table_mark(&tried, NAME_KEY(use->name->text)))
      continue;
    struct clause_choice choice = clause_choose(use);
    if (choice.host != host || !choice.exact)
      continue;
    *LIST_ADD(plan->names) = use->name->text;
    if (!LIST_FIND(clause, clauses, clause->start == choice.clause))
      LIST_ADD(clauses)->start = choice.clause;
    text_add_item(&LIST_FIND(clause, clauses, clause->start == choice.clause)->items, ", ",
                  token_spell(use->name));
  }
  LIST_EACH (clause, clauses)
    plan->clauses = string_join(plan->clauses, " ",
                                clause_text(host, clause->start, text_finish(&clause->items)));
  if (plan->clauses)
    edit_sharing(&plan->cure, host, plan->names, plan->clauses, true);
  return plan;
}

static bool prescribe(const struct race *race, struct reference *use, struct clause_choice choice,
                      struct cure *cure) {
  const struct clause_plan *plan = choice.exact ? plan_of(choice.host) : NULL;
  const char *clauses = clause_text(choice.host, choice.clause, token_spell(use->name)),
             *others = "";
  if (plan && LIST_FIND(name, plan->names, *name == use->name->text)) {
    clauses = plan->clauses;
    others = plan->names.count > 1 ? "; the other variables are shared by mistake too" : "";
    cure->directive = plan->cure.directive;
    LIST_EACH (edit, plan->cure.edits)
      *LIST_ADD(cure->edits) = *edit;
  } else {
    edit_sharing(cure, choice.host, (string_list){&use->name->text, 1}, clauses, choice.exact);
  }
  cure_advise(cure, choice.kind, "add `%s` to the `%s` at %s", clauses, directive_name(choice.host),
              race_line(race, choice.host));
  cure_because(cure, "%s%s", choice.evidence, others);
  return cure_add_condition(cure, choice.condition);
}

static bool try_variable(const struct race *race, struct reference *use, struct cure *cure) {
  struct clause_choice choice = clause_choose(use);
  if (!choice.host)
    return false;
  // The race must be between two threads of that construct, or of the loops of its region.
  const struct node *team = directive_around(choice.host, OMP_TEAM);
  if (!race_is_within(race, choice.host) && !(team && race_is_within(race, team)))
    return false;
  if (choice.has_alias && !string_is(choice.kind, "reduction"))
    return cure_advise(cure, "alias",
                       "give each thread its own `%s` inside the region, together with the "
                       "pointers, references or other names that lead to it",
                       token_spell(use->name)) &&
           cure_because(
               cure, "%s; but it has another name, which a clause would leave with the shared one",
               choice.evidence);
  // In several teams at once, each would still write its result to the one variable.
  bool is_automatic = !use->object->is_global && !(use->object->attributes & IS_ALIAS);
  if (!choice.condition && !is_automatic && !string_is(choice.kind, "private") &&
      (side_outer_team(race->subject) || side_outer_team(race->other)))
    choice.condition = "only one thread at a time calls this function";
  choice.exact = choice.exact && !choice.condition && race_is_within(race, choice.host);
  return prescribe(race, use, choice, cure);
}

bool cure_by_clause(const struct race *race, struct cure *cure) {
  const struct side *side = race->subject;
  const struct node *guard = side_directive(side, OMP_GUARD);
  if (guard && !side_directive(race->other, OMP_GUARD) && race->other->writes)
    side = race->other;
  else if (guard) // Only a reduction makes both guards needless.
    return string_is(clause_choose(side->use).kind, "reduction") && race->other->use &&
           directive_around(guard, OMP_TEAMS) && try_variable(race, side->use, cure);
  // The variable itself, or what a caller passed for it.
  struct reference *use = side->use;
  for (size_t depth = 0; use && depth < side->call_count; use = side_argument(side, use, depth++))
    if (try_variable(race, use, cure))
      return true;
  // A shared subscript sends one thread to another's element.
  if (side->use)
    EACH_REFERENCE (part, side->use->name + 1, side->use->end)
      if (reference_is_whole(part) && try_variable(race, part, cure))
        return cure_because(cure, "the subscript is shared, and %s", cure->evidence);
  return false;
}
