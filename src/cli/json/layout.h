// How the result model is saved. The writer and the reader both follow these tables, so a new
// member needs one row here and one entry in docs/result.schema.json.
#pragma once

#include "model/result.h"

#include <jansson.h>

enum json_form {
  FORM_STRING,  // const char *; left out if NULL.
  FORM_NUMBER,  // long.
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
  long largest; // Of a number.
  bool required;
};

typedef LIST(char) any_list;

extern const struct json_layout json_finding_layout, json_run_layout, json_region_layout,
    json_timer_layout, json_baseline_entry_layout;

// A JSON string, with U+FFFD for each byte that is not UTF-8. NULL for NULL.
json_t *json_text(const char *text);
// NULL for a member that is left out.
json_t *json_layout_encode(const struct json_layout *row, const void *owner);
// Writes some text and then a value, which it releases.
void json_write(FILE *stream, const char *before, json_t *value);
// The same for item number `index` of an array whose brackets the caller writes.
void json_write_item(FILE *stream, size_t index, json_t *value);

// Whole documents.

typedef LIST(struct finding) saved_finding_list;

// The members of a result that are read back. The others are derived from these.
struct saved_result {
  run_list runs;
  saved_finding_list races, warnings, set_aside_races, thread_states;
  long suppressed;
  region_list regions, loops;
  string_list notes;
  struct saved_profile {
    timer_list tree;
  } profile;
};

struct saved_baseline {
  baseline_entries findings;
};

extern const struct json_format {
  const char *title, *version_member;
  int version;
  const struct json_layout *layout;
} json_result_format, json_baseline_format;

// NULL after a message.
json_t *json_document_read(FILE *stream, const char *path);
// Fills the format's struct. False after a message; free the struct in either case.
bool json_document_decode(const struct json_format *format, json_t *document, const char *path,
                          void *value);
void json_layout_free(const struct json_layout *row, void *owner);
