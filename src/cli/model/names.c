#include "model/finding.h"

const char *names_finish(string_list *names, size_t most) {
  SCOPED struct table seen = {0};
  struct text text = {0};
  LIST_EACH (name, *names)
    if (*name && table_mark(&seen, STRING_KEY(*name)) && seen.count <= most)
      text_add_item(&text, ", ", *name);
  if (seen.count > most)
    text_add_format(&text, " and %zu more", seen.count - most);
  LIST_FREE(*names);
  return seen.count ? text_finish(&text) : NULL;
}
