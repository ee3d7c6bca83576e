#include "base/base.h"

static struct table pool;

const char *string_slice(const char *start, size_t length) {
  length = strnlen(start, length);
  for (uint64_t key = digest_bytes(DIGEST_START, start, length);; key++) {
    char *kept = table_get(&pool, key);
    if (!kept) {
      kept = memory_check(strndup(start, length));
      table_set(&pool, key, kept);
      return kept;
    }
    if (strncmp(kept, start, length) == 0 && !kept[length])
      return kept;
  }
}

const char *string_keep(const char *string) {
  return string_slice(string, strlen(string));
}

char *string_scratch(const char *format, va_list values) {
  static char *buffer;
  char *previous = buffer; // It may be among the values.
  if (vasprintf(&buffer, format, values) < 0)
    message_fatal("a text is too long to show");
  free(previous);
  return buffer;
}

const char *string_format(const char *format, ...) {
  va_list values;
  va_start(values, format);
  const char *kept = string_keep(string_scratch(format, values));
  va_end(values);
  return kept;
}

const char *string_trim(const char *start, size_t length) {
  for (; length && isspace((unsigned char)*start); length--)
    start++;
  while (length && isspace((unsigned char)start[length - 1]))
    length--;
  return string_slice(start, length);
}

const char *string_join(const char *first, const char *separator, const char *second) {
  bool has_both = first && *first && second && *second;
  return string_format("%s%s%s", first ? first : "", has_both ? separator : "",
                       second ? second : "");
}

const char *string_counted(long count, const char *noun) {
  const char *plural = string_ends(noun, "s") || string_ends(noun, "ch") ? "es" : "s";
  return string_format("%ld %s%s", count, noun, count == 1 ? "" : plural);
}

const char *string_after(const char *string, const char *prefix) {
  if (!string)
    return NULL;
  for (; *prefix; prefix++, string++)
    if (*string != *prefix)
      return NULL;
  return string;
}

bool string_ends(const char *string, const char *suffix) {
  return string && strlen(string) >= strlen(suffix) &&
         strcmp(string + strlen(string) - strlen(suffix), suffix) == 0;
}

bool string_has(const char *string, const char *part) {
  return string && strstr(string, part);
}

bool string_is(const char *string, const char *other) {
  return string && other && strcmp(string, other) == 0;
}

bool string_is_any(const char *string, const char *const *list) {
  while (*list && !string_is(string, *list))
    list++;
  return *list;
}

bool string_starts_any(const char *string, const char *const *prefixes) {
  while (*prefixes && !string_after(string, *prefixes))
    prefixes++;
  return *prefixes;
}

bool string_has_any(const char *string, const char *const *parts) {
  while (*parts && !string_has(string, *parts))
    parts++;
  return *parts;
}

const char *string_skip_bom(const char *string) {
  const char *rest = string_after(string, "\xef\xbb\xbf");
  return rest ? rest : string;
}
