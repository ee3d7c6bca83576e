// How the result model is saved. The writer and the reader both follow these tables, so a new
// member needs one row here and one entry in docs/result.schema.json.
#ifndef ARCHER_CLI_JSON_LAYOUT_H
#define ARCHER_CLI_JSON_LAYOUT_H

#include <stddef.h>

enum { RESULT_FORMAT = 1 };

enum json_form {
  FORM_STRING,  // const char *; left out if NULL.
  FORM_NUMBER,  // long.
  FORM_LARGE,   // long, of any size.
  FORM_NONZERO, // long; left out if 0.
  FORM_RANK,    // long; left out if -1.
  FORM_BOOLEAN,
  FORM_FLAG,    // bool; left out if false.
  FORM_SPOOLED, // Left out if empty.
  FORM_OBJECT,  // Left out if empty.
  FORM_INLINE,  // A struct whose members are written in the enclosing object.
  FORM_LIST,    // Left out if empty.
};

struct json_layout {
  const char *name;
  enum json_form form;
  size_t offset;
  // The members of an object, ended by a row without a name; or the one row for a list's items.
  const struct json_layout *inner;
  size_t item_size;
};

extern const struct json_layout json_finding_layout, json_run_layout, json_region_layout,
    json_note_layout, json_timer_layout, json_baseline_entry_layout;

#endif
