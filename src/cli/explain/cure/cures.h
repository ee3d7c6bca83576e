// The families of cures. Each fills in the cure and gives true if its evidence is there.
// Wrong advice is worse than none: `private` on a sum removes the race and breaks the result.
#ifndef ARCHER_CLI_CURES_H
#define ARCHER_CLI_CURES_H

#include "explain/race.h"

typedef bool cure_finder(const struct race *race, struct cure *cure);

// Tries the families in order.
void cure_find(const struct race *race, struct cure *cure);

cure_finder cure_libc_state;                                          // libc_state.c
cure_finder cure_packing, cure_growth;                                // containers.c
cure_finder cure_generator;                                           // generators.c
cure_finder cure_by_clause;                                           // clauses.c
cure_finder cure_by_waiting, cure_by_depend;                          // tasks.c
cure_finder cure_polling;                                             // polling.c
cure_finder cure_by_barrier;                                          // barriers.c
cure_finder cure_by_guard;                                            // guards.c
cure_finder cure_by_atomic, cure_shared_result;                       // updates.c
cure_finder cure_buffer, cure_scratch_member, cure_static;            // storage.c
cure_finder cure_unshared_loop, cure_repeated_store, cure_dependence; // loops.c

// For them. Gives true.
bool cure_set(struct cure *cure, const char *kind, const char *text, const char *evidence);
// Whether every access of the race that has a reference is in the node.
bool race_is_within(const struct race *race, const struct node *node);
// The operator if every use in `node` of the variable or array of `use` accumulates with it.
const char *only_accumulates(const struct node *node, const struct reference *use);
// The libc function with hidden state that an access was made in, or NULL.
const char *libc_state_function(const struct race *race);

#endif
