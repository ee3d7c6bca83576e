#include "abi/tsan_options.h"
#include "launch/launch.h"

const char *tsan_options_get(const char *name) {
  char value[PATH_MAX];
  return tsan_option(name, value, sizeof value) ? string_keep(value) : NULL;
}

bool tsan_options_add(struct text *options, const char *name, const char *value) {
  char quote = strchr(value, '\'') ? '"' : '\'';
  if (strchr(value, quote))
    return false;
  text_add_item(options, " ", string_format("%s=%c%s%c", name, quote, value, quote));
  return true;
}

bool tsan_options_is_true(const char *name) {
  return string_is_any(tsan_options_get(name), STRING_ARRAY("1", "true", "yes"));
}
