// How well a reference fits what TSan tells of an access: the line, at best the column, the size,
// the action and the storage.
#ifndef ARCHER_CLI_FIT_H
#define ARCHER_CLI_FIT_H

#include "explain/race.h"

enum score {
  IMPOSSIBLE = -1000,
  NAMED_BY_TSAN = 12,
  CERTAIN_TO_RACE = 8, // A shared scalar that every thread here writes without a guard.
  SAME_ON_BOTH_SIDES = 6,
  IN_ITS_METHOD = 6, // The access is in a library's method of the object's class.
  AT_THE_COLUMN = 4,
  LIKELY_TO_RACE = 2, // One that some thread may.
  SAME_ACTION = 1,
  UNKNOWN_NAME = -2,
  PRIVATE = -5,
  OTHER_ACTION = -5,
  OTHER_LINE = -7,
  OWN_ELEMENT = -16, // Both sides take the element of their own iteration.
};

// `construct` is the one around the access, or NULL. The sum of the scores above that apply.
long fit_score(const struct race *race, const struct side *side, struct reference *use,
               const struct node *construct);
// A write without a guard to a shared scalar, which races as soon as two threads run it.
bool is_racing_write(const struct reference *use);
// The name in the source of the global that TSan names, or of the variable in its common block.
const char *fit_global_name(const struct race *race, const struct side *side);

#endif
