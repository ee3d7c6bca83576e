#include "model/limit.h"

#include "base/string.h"

void limit_add(weakness_list *list, enum limit limit, const char *text) {
  text = string_keep(text);
  LIST_EACH (known, *list)
    if (known->text == text)
      return;
  *LIST_ADD(*list) = (struct weakness){limit_row(limit)->id, text};
}

enum limit limit_named(const char *id_or_text) {
  for (enum limit limit = 0; limit < LIMIT_COUNT; limit++)
    if (string_is(id_or_text, limit_row(limit)->id) ||
        string_is(id_or_text, limit_row(limit)->text))
      return limit;
  return LIMIT_UNKNOWN;
}
