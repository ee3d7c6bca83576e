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
  const struct node *executed; // Its directive.
  const struct node
      *directive;  // The one in hand: that, or one in it or in a function that it calls.
  bool has_plugin; // Then the run itself has checked most values.
  // These two are for the next report.
  bool may_not_happen; // That makes a warning of a finding.
  const char *help;    // NULL for the kind's own.
};

// `name` is where the variable is used, or NULL for none. The format gives the detail.
__attribute__((format(printf, 4, 5))) void review_report(struct review review, enum kind kind,
                                                         const struct token *name,
                                                         const char *format, ...);

// copies.c. Gives false for a private copy of which it cannot tell whether it is read unset.
bool review_copy(struct review review, struct reference *use);
// reductions.c.
void review_reduction(struct review review, struct reference *use);
// teams.c. The second is for a directive that may have run outside any region.
void review_team_size(struct review review);
void review_serial_loop(struct review review);
