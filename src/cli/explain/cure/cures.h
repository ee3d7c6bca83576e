// What to change.
#pragma once

#include "explain/proof/proof.h"

// cures.c: the families of cures. Each fills in the cure and gives true if its evidence is there.
// Wrong advice is worse than none: `private` on a sum removes the race and breaks the result.

typedef bool cure_finder(const struct race *race, struct cure *cure);

// Tries the families in order.
void cure_find(const struct race *race, struct cure *cure);

cure_finder cure_libc_state;                                          // libc_state.c
cure_finder cure_packing, cure_growth;                                // containers.c
cure_finder cure_generator;                                           // generators.c
cure_finder cure_by_clause;                                           // clauses.c
cure_finder cure_by_waiting, cure_outliving_task, cure_by_depend;     // tasks.c
cure_finder cure_nested_thread_number;                                // thread_numbers.c
cure_finder cure_polling;                                             // polling.c
cure_finder cure_by_barrier;                                          // barriers.c
cure_finder cure_by_guard;                                            // guards.c
cure_finder cure_by_atomic, cure_shared_result;                       // updates.c
cure_finder cure_buffer, cure_scratch_member, cure_static;            // storage.c
cure_finder cure_unshared_loop, cure_repeated_store, cure_dependence; // loops.c

// For them: what to change, and the evidence. These three give true.
#define cure_advise(cure, kind, ...) cure_set_advice(cure, kind, string_format(__VA_ARGS__))
#define cure_because(cure, ...) cure_set_evidence(cure, string_format(__VA_ARGS__))
bool cure_set_advice(struct cure *cure, const char *kind, const char *text);
bool cure_set_evidence(struct cure *cure, const char *evidence);
// Advice that is not proved says what the user must make sure of. NULL adds nothing.
bool cure_add_condition(struct cure *cure, const char *condition);
// Shows the directive for the variable or its common block, and gives its words.
const char *cure_threadprivate(struct cure *cure, const struct reference *use);
// Whether every access of the race that has a reference is in the node.
bool race_is_within(const struct race *race, const struct node *node);

#define ADD_INITIALIZER                                                                            \
  "add `initializer(omp_priv = VALUE)` to the `declare reduction`, with a neutral value"

// copies.c and thread_numbers.c: for findings that are no races. Each gives a use of the variable, or NULL.
const struct reference *cure_copy(const struct finding *finding, struct cure *cure);
const struct reference *cure_short_table(const struct finding *finding, struct cure *cure);

// The libc function with hidden state that an access was made in, or NULL.
const char *libc_state_function(const struct race *race);

// clause_choice.c: the data-sharing clause that a shared variable lacks, and the directive that
// should have it.

struct clause_choice {
  struct node *host;  // NULL if there is no evidence for any clause.
  const char *kind;   // "private", "reduction" ...
  const char *clause; // Up to its items: "reduction(+: ".
  const char *evidence;
  const char *condition; // What the user must make sure of; NULL if the clause is proved right.
  bool exact;            // It is proved, and legal too.
  bool has_alias;        // It needs a copy for each thread, which no clause can give it.
};

// `use` is one of the variable inside a construct.
struct clause_choice clause_choose(struct reference *use);
// The clause to take the place of the one by which `host` has its own copy.
struct clause_choice clause_choose_instead(struct node *host, struct reference *use);

// legal.c: whether OpenMP and the compilers allow an edit where it would go. Each test lists what
// is known to be allowed, so an unknown construct or clause gets advice and no edit.

#define REPLACEABLE_CLAUSES "shared private firstprivate"

// `kind` is the clause's name, and `variable` a use of its item inside the directive.
bool legal_clause(const struct node *directive, const char *kind, const struct reference *variable);
// An `atomic` before the statement that writes `target`.
bool legal_atomic(const struct reference *target);
// Whether every thread of a team comes to the statement equally often, as it must to a barrier.
bool legal_barrier(const struct node *statement);
// Whether each construct around the statement has only clauses that put no limits on its body.
bool legal_surroundings(const struct node *statement);
// Whether a thread may hold a lock or a `critical` at the statement, so that a wait could hang.
bool legal_may_hold_lock(const struct node *statement);

// edit.c: changes to source text. A cure gets edits only if every one of its changes is exact.

struct change {
  const struct token *near; // On the line that changes.
  const char *start;
  size_t length;
  const char *text;
};

// All zero but for the tree is no change.
struct changes {
  const struct tree *tree;
  LIST(struct change) list;
  bool inexact;
};

// `clause` is the name and any modifier, as in `reduction(+: `; the items follow as they are.
const char *clause_text(const struct node *directive, const char *clause, const char *items);
// "#pragma omp barrier" or "!$omp barrier".
const char *directive_text(const struct node *near, const char *words);

void change_add_clauses(struct changes *changes, const struct node *directive, const char *clauses);
// Puts a directive on a line of its own.
void change_insert_before(struct changes *changes, const struct node *statement, const char *words);
// Gives the cure its edits, if they are exact, and frees the changes.
void changes_finish(struct changes *changes, struct cure *cure);

// Each of these makes all the changes of a cure.
void edit_insert_before(struct cure *cure, const struct node *statement, const char *words,
                        bool exact);
// Adds clauses for these names, and takes them out of the REPLACEABLE_CLAUSES.
void edit_sharing(struct cure *cure, const struct node *directive, string_list names,
                  const char *clauses, bool exact);
void edit_remove_word(struct cure *cure, const struct token *word, bool exact);
