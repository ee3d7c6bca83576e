// A table with one element for each thread that is indexed inside a nested region, or is too short.
#include "explain/cure/cures.h"

static bool is_indexed_by_thread(const struct reference *use) {
  return mention_of_result(use->name + 1, use->end, "omp_get_thread_num");
}

bool cure_nested_thread_number(const struct race *race, struct cure *cure) {
  const struct reference *use = race->use;
  const struct node *outer = side_outer_team(race->subject);
  outer = outer ? outer : side_outer_team(race->other);
  if (!outer || !is_indexed_by_thread(use))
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

const struct reference *cure_short_table(const struct finding *finding, struct cure *cure) {
  const struct node *statement = frame_focus(site_frame(&finding->accesses.items->site));
  const struct reference *use =
      statement ? FIND_REFERENCE(any, statement->first, statement->body, is_indexed_by_thread(any))
                : NULL;
  if (!use)
    return NULL;
  const struct reference *declaration = object_of(use)->declaration;
  const struct node *sized =
      declaration && declaration->attributes & IS_ARRAY ? declaration->statement : NULL;
  if (finding->accesses.count > 1) // The allocation.
    sized = frame_focus(site_frame(&finding->accesses.items[1].site));
  const struct token *call =
      sized ? mention_of_result(sized->first, sized->body, "omp_get_num_threads") : NULL;
  cure_advise(
      cure, "table-size",
      "give `%s` room for `omp_get_max_threads()` threads, or for as many as the region asks for",
      reference_spell_array(use));
  if (call && !directive_around(call->statement, OMP_TEAM))
    cure_because(
        cure,
        "its size comes from `omp_get_num_threads()` at line %d, which gives 1 outside a region",
        call->line);
  else if (sized)
    cure_because(cure, "the size that it gets at %s:%d does not follow the team's",
                 path_name(sized->tree->file), sized->first->line);
  return use;
}
