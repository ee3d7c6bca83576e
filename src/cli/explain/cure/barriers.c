// Two parts of a region with no barrier between them.
#include "explain/cure/cures.h"

static const char all_come[] = "every thread of the team comes there equally often";

// From `first` up to `end`, which are siblings or NULL.
static bool has_barrier(const struct node *first, const struct node *end) {
  for (const struct node *node = first; node && node != end; node = node->next) {
    bool is_implied = node->traits & OMP_WORKSHARING && !(node->traits & OMP_TEAM) &&
                      !directive_clause(node, "nowait");
    if (is_implied || node->traits & OMP_BARRIER ||
        (node->kind == NODE_BLOCK && has_barrier(node->child, NULL)))
      return true;
  }
  return false;
}

static bool remove_nowait(const struct race *race, const struct node *construct,
                          const struct node *later, struct cure *cure) {
  const struct token *nowait = directive_clause(construct, "nowait");
  bool is_legal = legal_barrier(construct);
  edit_remove_word(cure, nowait, is_legal && !token_is(nowait + 1, "("));
  cure_advise(cure, "nowait", "remove the `nowait` at line %d", nowait->line);
  cure_because(cure, "a thread can reach %s while another is still in the `%s` at %s",
               race_line(race, later), directive_name(construct), race_line(race, construct));
  return cure_add_condition(cure, is_legal ? NULL : all_come);
}

static bool add_barrier(const struct race *race, const struct node *before, struct cure *cure) {
  bool is_legal = legal_barrier(before);
  // In a loop, the next round would need a second barrier.
  const struct node *loop = node_around(before->parent, NODE_LOOP);
  bool is_enough =
      !node_contains(directive_around(before->parent, OMP_TEAM), loop) || has_barrier(before, NULL);
  bool has_block = node_is_fortran(before) || before->parent->kind == NODE_BLOCK;
  edit_insert_before(cure, before, "barrier", is_legal && is_enough && has_block);
  cure_advise(cure, "barrier", "add a `barrier` before %s", race_line(race, before));
  return cure_add_condition(cure, is_legal ? NULL : all_come);
}

// The statements come in the order in which they run.
static bool cure_between(const struct race *race, const struct node *first,
                         const struct node *second, bool first_writes, struct cure *cure) {
  const struct node *common = node_common(first, second),
                    *later = node_child_toward(common, second);
  const struct node *construct = directive_around(first, OMP_WORKSHARING | OMP_MASTER);
  if (!node_contains(node_child_toward(common, first), construct))
    construct = NULL;
  if (construct && construct->traits & OMP_TEAM)
    return false;
  if (construct && construct->traits & OMP_WORKSHARING)
    return directive_clause(construct, "nowait") && remove_nowait(race, construct, second, cure);
  if (construct)
    return add_barrier(race, later, cure) &&
           cure_because(cure, "the `%s` at %s has no barrier at its end", directive_name(construct),
                        race_line(race, construct));
  const struct node *next = directive_around(second, OMP_WORKSHARING | OMP_MASTER);
  return !first_writes && node_contains(later, next) && add_barrier(race, later, cure) &&
         cure_because(cure, "a thread can enter the `%s` at %s while another still reads at %s",
                      directive_name(next), race_line(race, next), race_line(race, first));
}

bool cure_by_barrier(const struct race *race, struct cure *cure) {
  struct node *met[2];
  if (!race_meet(race->subject, race->other, met))
    return false;
  const struct node *common = node_common(met[0], met[1]);
  const struct node *around = directive_around(common, OMP_CONCURRENT | OMP_MASTER | OMP_GUARD);
  if (common == met[0] || common == met[1] || common->kind == NODE_CHOICE ||
      (around && around->traits & ~(OMP_PARALLEL | OMP_TARGET)))
    return false;
  size_t first = met[0]->first > met[1]->first;
  struct node *early = node_child_toward(common, met[first]),
              *late = node_child_toward(common, met[!first]);
  if (has_barrier(early, late)) {
    // Then the later one meets the earlier one in the next round of a loop.
    const struct node *loop = node_around(common, NODE_LOOP);
    if (!loop || (around && !node_contains(around, loop)) || has_barrier(late, NULL) ||
        has_barrier(common->child, early))
      return false;
    first = !first;
  }
  return cure_between(race, met[first], met[!first], (first ? race->other : race->subject)->writes,
                      cure);
}
