// Work that is not shared out at all, and loops that cannot be.
#include "explain/cure/cures.h"

// A `parallel for` inside a `parallel`.
static bool cure_nested_team(const struct race *race, struct cure *cure) {
  const struct node *host = directive_around(race->statement, OMP_FOR);
  const struct node *team = directive_around(host, OMP_PARALLEL);
  const struct node *outer =
      team ? directive_around(team->parent, OMP_CONCURRENT | OMP_MASTER) : NULL;
  if (!outer || outer->traits != OMP_PARALLEL || !race_is_within(race, host) || !race->other->use ||
      !reference_same_text(race->use, race->other->use) || !subscripts_are_own(race->use, host) ||
      node_find(outer, "omp_get_thread_num"))
    return false;
  cure_advise(cure, "worksharing",
              "drop the inner `parallel` at %s, so that one team shares the loop",
              race_line(race, team));
  return cure_because(cure,
                      "each thread of the `parallel` at %s starts a team that runs all of the loop",
                      race_line(race, outer));
}

bool cure_unshared_loop(const struct race *race, struct cure *cure) {
  const struct node *region = directive_around(race->statement, ~0U), *loop = NULL;
  if (cure_nested_team(race, cure))
    return true;
  if (!region || region->traits != OMP_PARALLEL || !race->other->use ||
      !reference_same_text(race->use, race->other->use))
    return false;
  for (const struct node *node = race->statement; node != region; node = node->parent)
    loop = node->kind == NODE_LOOP ? node : loop;
  // The threads may have divided the work by their numbers.
  bool may_be_divided = !loop || node_find(loop, "omp_get_thread_num omp_get_num_threads") ||
                        node_contains(region, node_around(loop, NODE_CHOICE));
  if (may_be_divided || FIND_TOKEN(at, loop->first, loop->end, at->kind == TOKEN_DIRECTIVE) ||
      !node_contains(loop, race->other->calls[0]) || !subscripts_have_index(race->use, loop) ||
      subscripts_vary(race->use, region))
    return false;
  cure_advise(cure, "worksharing",
              "if its iterations are independent, share out the loop at %s with `omp %s`",
              race_line(race, loop), race->use->fortran ? "do" : "for");
  return cure_because(cure, "the `parallel` at %s has every thread run all of the loop",
                      race_line(race, region));
}

// Only then are two threads in it at once sure to be in different iterations of one run of it.
static bool runs_alone(const struct node *host) {
  const struct node *team = directive_around(host, OMP_TEAM);
  const struct node *outer = team ? directive_around(team->parent, OMP_PARALLEL) : NULL;
  return !outer && !(directive_clause(host, "nowait") && node_around(host, NODE_LOOP));
}

static bool advise_serial(const struct race *race, const struct node *loop, struct cure *cure) {
  return cure_advise(cure, "dependence",
                     "the loop at %s carries a dependence, and no clause cures that: run it "
                     "serially, or restructure it so that its iterations are independent",
                     race_line(race, loop));
}

static bool cure_scalar_dependence(const struct race *race, const struct node *loop,
                                   struct cure *cure) {
  struct reference *use = race->use;
  struct flow flow = flow_through(loop, use);
  // A value that only its own update reads may be a reduction that was not recognized.
  bool is_used = FIND_USE(
      read, loop, use, read->statement->kind == NODE_SIMPLE && !node_changes(read->statement, use));
  return reference_is_whole(use) && object_is_direct(use->object) && flow.first_write &&
         flow.surely_old && !flow.opaque && is_used && advise_serial(race, loop, cure) &&
         cure_because(cure, "an iteration reads at line %d the `%s` that an earlier one wrote",
                      flow.old_read->name->line, token_spell(use->name));
}

static bool cure_array_dependence(const struct race *race, const struct node *host,
                                  struct cure *cure) {
  const struct reference *written = race->use, *other = race->other->use;
  const struct node *loop = directive_loop(host, 0);
  // Of a one-sided race, the other access is known only to be another thread's.
  if (!race->other->frames[0]) {
    if (!race->subject->writes)
      written =
          FIND_USE(use, loop, race->use, use->path == race->use->path && reference_writes(use));
    other = !written ? NULL
                     : FIND_USE(use, loop, written,
                                use->path == written->path && use->subscripted &&
                                    !reference_same_text(use, written));
  }
  if (!other || !other->subscripted || !reference_writes(written) ||
      reference_same_text(written, other) ||
      (written->reduction && written->reduction == other->reduction &&
       only_accumulates(loop, written)) ||
      !(subscripts_follow_work(written, host) || subscripts_follow_work(other, host)) ||
      node_find(loop, "omp_get_thread_num"))
    return false;
  const char *evidence = string_format("one iteration %s `%s` where another writes `%s`",
                                       reference_writes(other) ? "writes" : "reads",
                                       reference_spell(other), reference_spell(written));
  if (written->path == other->path)
    return advise_serial(race, loop, cure) && cure_because(cure, "%s", evidence);
  cure_advise(cure, "dependence",
              "if `%s` and `%s` are meant to be different arrays, correct the pointers; if not, "
              "the loop carries a dependence, and no clause cures that",
              reference_spell_array(written), reference_spell_array(other));
  return cure_because(cure, "%s, and they are the same memory", evidence);
}

bool cure_dependence(const struct race *race, struct cure *cure) {
  const struct node *host = directive_around(race->statement, OMP_CONCURRENT);
  const struct node *loop = directive_loop(host, 0);
  if (!loop || !runs_alone(host) ||
      (race->other->frames[0] && !node_contains(loop, race->other->calls[0])))
    return false;
  return race->use->subscripted ? cure_array_dependence(race, host, cure)
                                : cure_scalar_dependence(race, loop, cure);
}

bool cure_repeated_store(const struct race *race, struct cure *cure) {
  struct node *statement = race->statement;
  const struct node *region = directive_around(statement, ~0U);
  if (!region || region->traits != OMP_PARALLEL || race->use->role != ROLE_WRITE ||
      statement->kind != NODE_SIMPLE || race->other->calls[0] != statement ||
      !race->other->writes || node_contains(region, node_around(statement, NODE_LOOP)))
    return false;
  EACH_REFERENCE (use, statement->first, statement->body)
    if (use != race->use && !token_is(use->name, "omp_get_num_threads") &&
        (!object_of(use)->is_variable || !object_is_shared(use) || node_changes(region, use)))
      return false;
  cure_advise(
      cure, "single",
      "have one thread do it: put %s in a `single`, or move it before the region if it can be",
      race_line(race, statement));
  return cure_because(cure, "every thread stores the same value in `%s`",
                      reference_spell(race->use));
}
