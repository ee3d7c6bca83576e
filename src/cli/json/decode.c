// Reads JSON into structs, by their layouts.
#include "json/layout.h"

// Each function here gives NULL, "" if the value itself is wrong, or else the way to what is wrong
// in it: ".races[3] has a missing or wrong kind".
static const char *decode(const struct json_layout *row, json_t *json, void *owner);

static const char *decode_members(const struct json_layout *rows, json_t *object, void *value) {
  for (const struct json_layout *row = rows; row->name; row++) {
    json_t *member = row->form == FORM_INLINE ? object : json_object_get(object, row->name);
    const char *wrong = row->required ? "" : NULL;
    if (member && !json_is_null(member))
      wrong = decode(row, member, value);
    else if (row->form == FORM_RANK)
      *(long *)((char *)value + row->offset) = -1;
    if (string_is(wrong, ""))
      return string_format(" has a missing or wrong %s", row->name);
    if (wrong)
      return row->form == FORM_INLINE ? wrong : string_format(".%s%s", row->name, wrong);
  }
  return NULL;
}

static const char *decode_list(const struct json_layout *item, json_t *array, void *value) {
  any_list list = {0};
  const char *wrong = NULL;
  for (; !wrong && list.count < json_array_size(array); list.count++) {
    list.items = memory_extend(list.items, list.count, item->item_size);
    wrong =
        decode(item, json_array_get(array, list.count), list.items + list.count * item->item_size);
  }
  memcpy(value, &list, sizeof list);
  return wrong && *wrong ? string_format("[%zu]%s", list.count - 1, wrong) : wrong;
}

static const char *decode(const struct json_layout *row, json_t *json, void *owner) {
  void *value = (char *)owner + row->offset;
  switch (row->form) {
  case FORM_STRING:
    *(const char **)value = json_is_string(json) ? string_keep(json_string_value(json)) : NULL;
    return json_is_string(json) ? NULL : "";
  case FORM_SPOOLED:
    *(struct spooled *)value = spool_write(json_string_value(json), json_string_length(json));
    return json_is_string(json) ? NULL : "";
  case FORM_NUMBER:
  case FORM_NONZERO:
  case FORM_RANK: {
    long number = *(long *)value = (long)json_integer_value(json);
    return json_is_integer(json) && number >= 0 && number <= row->largest ? NULL : "";
  }
  case FORM_BOOLEAN:
  case FORM_FLAG:
    *(bool *)value = json_is_true(json);
    return json_is_boolean(json) ? NULL : "";
  case FORM_LIST:
    return json_is_array(json) ? decode_list(row->inner, json, value) : "";
  default:
    return json_is_object(json) ? decode_members(row->inner, json, value) : "";
  }
}

void json_layout_free(const struct json_layout *row, void *owner) {
  void *value = (char *)owner + row->offset;
  if (row->form == FORM_LIST) {
    SCOPED any_list list;
    memcpy(&list, value, sizeof list);
    for (size_t i = 0; i < list.count; i++)
      json_layout_free(row->inner, list.items + i * row->inner->item_size);
    return;
  }
  for (const struct json_layout *member = row->inner; member && member->name; member++)
    json_layout_free(member, value);
}

json_t *json_document_read(FILE *stream, const char *path) {
  // Editors add a byte order mark, which jansson refuses.
  int letter = getc(stream);
  for (const char *mark = "\xef\xbb\xbf"; *mark && letter == (unsigned char)*mark; mark++)
    letter = getc(stream);
  ungetc(letter, stream);
  json_error_t error;
  json_t *document = json_loadf(stream, JSON_REJECT_DUPLICATES, &error);
  if (!document && ferror(stream))
    message_print("cannot read %s: %m", path);
  else if (letter == 0xff || letter == 0xfe)
    message_print("%s is not UTF-8 text; save it as UTF-8", path);
  else if (!document)
    message_print("%s is damaged or not JSON: line %d: %s", path, error.line, error.text);
  return document;
}

bool json_document_decode(const struct json_format *format, json_t *document, const char *path,
                          void *value) {
  long long version = json_integer_value(json_object_get(document, format->version_member));
  if (version > format->version)
    return message_print("%s has format %lld, which needs a newer archer; this one reads format %d",
                         path, version, format->version);
  if (version != format->version)
    return message_print("%s is not %s: its \"%s\" must be the integer %d", path, format->title,
                         format->version_member, format->version);
  const char *wrong = decode(format->layout, document, value);
  if (wrong)
    message_print("%s is damaged: %s%s", path, *wrong == '.' ? "" : "it ", wrong + 1);
  return !wrong;
}
