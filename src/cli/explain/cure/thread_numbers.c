// A table with one element for each thread, indexed inside a nested region.
#include "explain/cure/cures.h"

// Whether the tokens ask for the thread's number, or name a variable that the region sets from it.
static bool takes_thread_number(struct token *first, struct token *end, const struct node *scope) {
  EACH_REFERENCE (part, first, end)
    if (token_is(part->name, "omp_get_thread_num") ||
        FIND_REFERENCE(use, scope->body, scope->end,
                       use->path == part->path && token_is(use->end, "=") &&
                           token_is(use->end + 1, "omp_get_thread_num")))
      return true;
  return false;
}

bool cure_nested_thread_number(const struct race *race, struct cure *cure) {
  const struct reference *use = race->use;
  const struct node *statement = use->statement;
  const struct node *outer = side_outer_team(race->subject);
  const struct node *scope = directive_around(statement, OMP_TEAM);
  scope = scope ? scope : node_around(statement, NODE_FUNCTION);
  outer = outer ? outer : side_outer_team(race->other);
  if (!outer || !scope || !use->subscripted || !takes_thread_number(use->name + 1, use->end, scope))
    return false;
  cure_advise(cure, "thread-number",
              "index `%s` by the outer thread too: take `omp_get_thread_num()` before the inner "
              "region, or use `omp_get_ancestor_thread_num`",
              reference_spell_array(use));
  return cure_because(cure,
                      "`omp_get_thread_num()` counts within the innermost team, and each thread of "
                      "the region at %s starts a team with its own thread 0",
                      race_line(race, outer));
}
