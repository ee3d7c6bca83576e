#include "model/result.h"

void limit_add(limit_list *list, enum limit_id limit, const char *text) {
  text = string_keep(text);
  if (!LIST_FIND(known, *list, known->text == text))
    *LIST_ADD(*list) = (struct limit){limit_row(limit)->id, text};
}

void limits_add_all(limit_list *list, limit_list more) {
  LIST_EACH (limit, more)
    limit_add(list, limit_named(limit->id), limit->text);
}

enum limit_id limit_named(const char *id_or_text) {
  // The records of release 1.0.0 have only a limit's sentence, which began like this.
  static const char *const first_words[LIMIT_COUNT] = {
      [LIMIT_IMPORTS] = "the OpenMP runtime's own calls",
      [LIMIT_PAUSED] = "the program paused checking",
      [LIMIT_IGNORE_SERIAL] = "ignore_serial=1: ",
      [LIMIT_FLUSH] = "all flushes were taken",
      [LIMIT_FAR_RACES] = "far-apart races can be missed",
      [LIMIT_SHADOW_RESET] = "the sanitizer wiped its history",
      [LIMIT_THREADS] = "more threads were alive",
      [LIMIT_NO_FIBERS] = "tasking=1: tasks that one thread runs",
      [LIMIT_FIBER_COUNT] = "tasking=1: there are more tasks",
      [LIMIT_FIBER_TIME] = "tasking=1: the tasks are very short",
      [LIMIT_STEER_TIME] = "steer: the waits have used up"};
  for (enum limit_id limit = 0; limit < LIMIT_COUNT; limit++)
    if (string_is(id_or_text, limit_row(limit)->id) ||
        (first_words[limit] && string_after(id_or_text, first_words[limit])))
      return limit;
  return LIMIT_UNKNOWN;
}
