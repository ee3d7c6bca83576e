#include "options.h"

struct options options;

// Each parser stores a value, and gives NULL or what is wrong with it.
static const char *take_flag(void *member, const char *value) {
  *(bool *)member = true;
  return value ? "takes no value" : NULL;
}

static const char *take_path(void *member, const char *value) {
  *(const char **)member = value;
  return NULL;
}

static const char *take_paths(void *member, const char *value) {
  return take_path(LIST_ADD(*(string_list *)member), value);
}

static const char *take_count(void *member, const char *value) {
  char *end;
  long count = *(long *)member = strtol(value, &end, 10);
  bool is_valid = !*end && count > 0 && count <= INT_MAX;
  return is_valid ? NULL : string_format("needs a whole number from 1 up, not \"%s\"", value);
}

// The suffixes are those of timeout(1).
static const char *take_seconds(void *member, const char *value) {
  char *unit;
  double *seconds = member;
  *seconds = strtod(value, &unit);
  *seconds *= string_is(unit, "m") ? 60 : string_is(unit, "h") ? 3600 : 1;
  if (string_is_any(unit, STRING_ARRAY("", "s", "m", "h")) && *seconds > 0 && isfinite(*seconds))
    return NULL;
  return string_format("needs a time above 0, such as 90, 0.5 or 10m, not \"%s\"", value);
}

static const char *take_percent(void *member, const char *value) {
  char *end;
  double percent = *(double *)member = strtod(value, &end);
  const char *unit = string_trim(end, strlen(end));
  if (end == value || (*unit && !string_is(unit, "%")) || !(percent >= 0 && percent <= 100))
    return string_format("needs a percentage from 0 to 100, such as 80, 80%% or 80.5, not \"%s\"",
                         value);
  // Taken at its word, a fraction would let nearly any run pass.
  if (!*unit && percent > 0 && percent < 1)
    return string_format("takes a percentage, not a fraction: write %g%% or %g%%", percent * 100,
                         percent);
  return NULL;
}

static const struct option {
  void *member;
  const char *(*take)(void *member, const char *value);
  unsigned scopes;
  const char *usage, *help;
} table[] = {
#define OPTION(type, member, take, scopes, usage, help, more)                                      \
  {&options.member, take, scopes, usage, help},
#include "options.def"
};

static const struct option *option_called(const char *name) {
  ARRAY_EACH (option, table)
    if (name == string_slice(option->usage, strcspn(option->usage, " ")))
      return option;
  message_exit_usage("unknown option %s; --help lists the options", name);
}

// Gives the last word that the option used.
static char **parse_option(enum option_scope scope, char **words) {
  const char *word = string_is(*words, "-h") ? "--help" : *words;
  const char *name = string_slice(word, strcspn(word, "="));
  const char *value = string_after(word + strlen(name), "=");
  const struct option *option = option_called(name);
  if (!(option->scopes & scope))
    message_exit_usage("%s is not an option of this subcommand", name);
  bool needs_value = option->take != take_flag;
  if (needs_value && !value && words[1] && !string_after(words[1], "--"))
    value = *++words;
  if (needs_value && (!value || !*value))
    message_exit_usage("%s needs a value: %s", name, option->usage);
  const char *fault = option->take(option->member, value);
  if (fault)
    message_exit_usage("%s %s", name, fault);
  return words;
}

void options_parse(enum option_scope scope, char **words) {
  for (bool ended = false; *words; words++) {
    if (!ended && string_is(*words, "--")) {
      ended = true;
    } else if (!ended && (*words)[0] == '-' && (*words)[1]) {
      words = parse_option(scope, words);
    } else {
      *LIST_ADD(options.operands) = *words;
      ended = ended || scope == FOR_RUN;
    }
  }
}

void options_print_help(FILE *stream, enum option_scope scope) {
  enum { USAGE_WIDTH = 21 };
  fputs("\nOptions:\n", stream);
  ARRAY_EACH (option, table) {
    const char *usage = option->usage;
    if (strlen(usage) >= USAGE_WIDTH)
      usage = string_format("%s\n  %*s", usage, USAGE_WIDTH, "");
    if (option->scopes & scope)
      fprintf(stream, "  %-*s%s\n", USAGE_WIDTH, usage, option->help);
  }
}
