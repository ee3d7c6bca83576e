// Mutual exclusion that is missing on one side, or differs between the two.
#include "explain/cure/cures.h"

static const char lock_unsetters[] =
    "omp_unset_lock omp_unset_nest_lock pthread_mutex_unlock unlock";

// The lock that a statement takes, or NULL.
static const char *lock_taken(const struct node *statement) {
  const struct token *call =
      node_find(statement, "omp_set_lock omp_set_nest_lock pthread_mutex_lock");
  if (!call && node_find(statement, "lock_guard scoped_lock unique_lock") &&
      statement->body[-1].partner)
    call = statement->body[-1].partner - 1;
  if (!call || statement->kind != NODE_SIMPLE || !token_opens(call + 1))
    return NULL;
  return tokens_spell(call + 2 + token_is(call + 2, "&"), call[1].partner);
}

// The last lock that was taken on every way to the statement, with none released since.
static const char *lock_held(const struct node *statement) {
  for (; statement && statement->parent && statement->kind != NODE_FUNCTION &&
         !(statement->traits & OMP_CONCURRENT);
       statement = statement->parent) {
    const char *held = NULL;
    bool released = false;
    for (const struct node *node = statement->parent->child;
         node != statement && statement->parent->kind != NODE_CHOICE; node = node->next) {
      bool releases = node_find(node, lock_unsetters);
      released = released || releases;
      held = releases ? NULL : lock_taken(node) ? lock_taken(node) : held;
    }
    if (held || released)
      return held;
  }
  return NULL;
}

// "`critical(name)`", "the lock `l`", or NULL.
static const char *guard_of(const struct side *side) {
  const struct node *guard = side_directive(side, OMP_GUARD);
  if (guard && guard->traits & OMP_CRITICAL && token_is(guard->first + 2, "("))
    return string_format("`critical(%s)`", guard->first[3].text);
  if (guard && (!(guard->traits & OMP_ATOMIC) || side->access->atomic))
    return string_format("`%s`", guard->first[1].text);
  if (side->access && side->access->atomic)
    return string_keep("`atomic`");
  for (size_t i = 0; i < side->call_count; i++) {
    if (lock_held(side->calls[i]))
      return string_format("the lock `%s`", lock_held(side->calls[i]));
    if (directive_around(side->calls[i], OMP_TEAM | OMP_TASK))
      break;
  }
  return NULL;
}

bool cure_by_guard(const struct race *race, struct cure *cure) {
  const struct side *one = guard_of(race->subject) ? race->subject : race->other;
  const struct side *other = one == race->subject ? race->other : race->subject;
  if (!race->other->calls[0] || other->calls[0]->kind == NODE_DIRECTIVE ||
      one->calls[0]->kind == NODE_DIRECTIVE)
    return false;
  const char *guard = guard_of(one), *second = guard_of(other);
  if (guard == second)
    return false;
  const char *here = race_line(race, one->calls[0]), *there = race_line(race, other->calls[0]);
  if (second)
    return cure_advise(cure, "guard", "guard both sides in the same way") &&
           cure_because(cure, "%s is under %s and %s under %s, which do not exclude each other",
                        here, guard, there, second);
  cure_advise(cure, "guard", "put the %s at %s under %s too", other->access->action, there, guard);
  if (here == there)
    return cure_because(cure, "one thread reaches %s under %s, and the other under no guard", here,
                        guard);
  return cure_because(cure, "%s is under %s, and %s under no guard", here, guard, there);
}
