// Judges the source of the constructs that a run executed, for bugs that are no races.
#pragma once

#include "collect/collect.h"
#include "explain/cure/cures.h"

// sharing.c: finds the constructs, and reports.

// Adds findings for those in the result that have not been judged yet.
void sharing_check(struct pipeline *pipeline);

struct review {
  struct pipeline *pipeline;
  const struct region *region; // A region or a loop of the result.
  struct node *executed;       // Its directive.
  bool has_plugin;             // Then the run itself has checked most values.
};

struct flaw {
  enum kind kind;
  const struct token *name; // Of the variable, or NULL.
  struct {
    const char *action;
    const struct token *at;
  } steps[2];
  const char *detail;
  const char *help;    // NULL for the kind's own.
  bool may_not_happen; // That makes a warning of a finding.
};

void review_report(const struct review *review, struct flaw flaw);

// These take a directive in the executed one, or in a function that it calls.

// copies.c. Gives false for a private copy of which it cannot tell whether it is read unset.
bool review_copy(const struct review *review, const struct node *directive, struct reference *use);
// reductions.c.
void review_reduction(const struct review *review, const struct node *directive,
                      struct reference *use);

// teams.c: these judge the executed construct itself.
void review_team_size(const struct review *review);
void review_copyin(const struct review *review);
// For a loop that ran outside any region.
void review_serial_loop(const struct review *review, const struct node *loop);
