// Writes structs as JSON, by their layouts. A large document goes out an item at a time, so that it
// need not fit in memory.
#include "json/layout.h"

json_t *json_text(const char *text) {
  json_t *string = json_string(text);
  if (string || !text)
    return string;
  SCOPED struct text valid = {0};
  while (*text) {
    unsigned char lead = (unsigned char)*text;
    size_t length = strnlen(text, lead >= 0xf0 ? 4 : lead >= 0xe0 ? 3 : lead >= 0xc0 ? 2 : 1);
    json_t *letter = json_stringn(text, length);
    text_add(&valid, letter ? json_string_value(letter) : "\xef\xbf\xbd");
    text += letter ? length : 1;
    json_decref(letter);
  }
  return json_string(valid.data);
}

static json_t *unless_empty(json_t *json) {
  if (json_object_size(json) || json_array_size(json) || json_string_length(json))
    return json;
  json_decref(json);
  return NULL;
}

static json_t *encode_members(const struct json_layout *rows, const void *value) {
  json_t *object = json_object();
  for (const struct json_layout *row = rows; row->name; row++) {
    json_t *member = json_layout_encode(row, value);
    if (member && row->form == FORM_INLINE) {
      json_object_update(object, member);
      json_decref(member);
    } else if (member) {
      json_object_set_new_nocheck(object, row->name, member);
    }
  }
  return object;
}

json_t *json_layout_encode(const struct json_layout *row, const void *owner) {
  const void *value = (const char *)owner + row->offset;
  switch (row->form) {
  case FORM_STRING:
    return json_text(*(const char *const *)value);
  case FORM_NUMBER:
    return json_integer(*(const long *)value);
  case FORM_NONZERO:
    return *(const long *)value ? json_integer(*(const long *)value) : NULL;
  case FORM_RANK:
    return *(const long *)value >= 0 ? json_integer(*(const long *)value) : NULL;
  case FORM_BOOLEAN:
    return json_boolean(*(const bool *)value);
  case FORM_FLAG:
    return *(const bool *)value ? json_true() : NULL;
  case FORM_SPOOLED: {
    SCOPED char *text = spool_read(*(const struct spooled *)value);
    return unless_empty(json_text(text));
  }
  case FORM_LIST: {
    any_list list;
    memcpy(&list, value, sizeof list);
    json_t *array = list.count ? json_array() : NULL;
    for (size_t i = 0; i < list.count; i++)
      json_array_append_new(array,
                            json_layout_encode(row->inner, list.items + i * row->inner->item_size));
    return array;
  }
  default: {
    json_t *object = encode_members(row->inner, value);
    return row->item_size ? object : unless_empty(object);
  }
  }
}

void json_write(FILE *stream, const char *before, json_t *value) {
  SCOPED char *text = memory_check(json_dumps(value, JSON_ENCODE_ANY));
  fprintf(stream, "%s%s", before, text);
  json_decref(value);
}

void json_write_item(FILE *stream, size_t index, json_t *value) {
  json_write(stream, index ? ",\n  " : "\n  ", value);
}
