#include "explain/cure/cures.h"

// A variable that each iteration needs for itself races whatever else is wrong, so it comes before
// missing synchronization. The plain statement of a dependence is for what nothing else cures.
static cure_finder *const families[] = {
    cure_nested_thread_number,
    cure_packing,
    cure_generator,
    cure_by_clause,
    cure_buffer,
    cure_growth,
    cure_scratch_member,
    cure_by_waiting,
    cure_outliving_task,
    cure_polling,
    cure_by_barrier,
    cure_by_guard,
    cure_unshared_loop,
    cure_repeated_store,
    cure_by_atomic,
    cure_shared_result,
    cure_by_depend,
    cure_static,
    cure_dependence,
};

void cure_find(const struct race *race, struct cure *cure) {
  // A race with a pending operation of MPI comes with its help, and no clause cures it.
  if (race->finding->help || cure_libc_state(race, cure) || !race->use)
    return;
  // Where the guess is between scalars that all race, one edit has the clauses for all.
  if (race->guess) {
    if (!race->use->subscripted)
      cure_by_clause(race, cure);
    return;
  }
  for (size_t i = 0; i < COUNT_OF(families) && !families[i](race, cure);)
    i++;
}

bool cure_set_advice(struct cure *cure, const char *kind, const char *text) {
  cure->kind = kind;
  cure->text = text;
  return true;
}

bool cure_set_evidence(struct cure *cure, const char *evidence) {
  cure->evidence = evidence;
  return true;
}

const char *cure_threadprivate(struct cure *cure, const struct reference *use) {
  const char *block = use->object->common;
  const char *words = block ? string_format("threadprivate(/%s/)", block)
                            : string_format("threadprivate(%s)", token_spell(use->name));
  cure->directive = directive_text(use->statement, words);
  return words;
}

bool cure_add_condition(struct cure *cure, const char *condition) {
  if (condition)
    cure->text = string_format("%s, if %s", cure->text, condition);
  return true;
}

bool race_is_within(const struct race *race, const struct node *node) {
  LIST_EACH (side, race->sides) {
    bool is_within = !side->use;
    for (size_t i = 0; i < side->call_count && !is_within; i++)
      is_within = node_contains(node, side->calls[i]);
    if (!is_within)
      return false;
  }
  return true;
}
