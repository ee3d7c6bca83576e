#include "options.h"

#include "tsan/tsan.h"

struct options options;

SECTION_DECLARE(const struct option, archer_options);

SECTION_ENTRY(archer_options)
static const struct option table[] = {
    {"enable", &options.enable, 1, "0 switches Archer off"},
    {"verbose", &options.verbose, 0, "say at start-up whether Archer is checking"},
    {"help", &options.help, 0, "print this list"},
    {"flush_edge", &options.flush_edge, 1,
     "flushes order each other; 0 finds more races, but flags hand-made synchronization"},
    {"flush_shadow", &options.flush_shadow, 0,
     "drop TSan's access history after each outermost region"},
    {"all_memory", &options.all_memory, 0, "no effect: omp_all_memory is always honoured"},
    {"print_max_rss", &options.print_max_rss, 0, "print the peak memory use at exit"},
    {"report_data_leak", &options.report_data_leak, 0, "fail if Archer leaks one of its records"},
};

#define BLANKS " \t"
#define SEPARATORS BLANKS ",:;\r\n"

static const struct option *find(const char *name, size_t length) {
  SECTION_EACH (const struct option, option, archer_options)
    if (strlen(option->name) == length && strncmp(option->name, name, length) == 0)
      return option;
  return NULL;
}

static void assign(const struct option *option, const char *value, size_t length) {
  char *end;
  long number = strtol(value, &end, 10);
  if (length == 0 || end != value + length || number < INT_MIN || number > INT_MAX)
    log_line("ARCHER_OPTIONS: '%s' needs an integer, not '%.*s'", option->name, (int)length, value);
  else
    *option->value = (int)number;
}

// Applies NAME or NAME=VALUE, and returns what follows it.
static const char *apply(const char *text) {
  size_t name_length = strcspn(text, SEPARATORS "="), value_length = 1;
  const char *value = "1", *rest = text + name_length;
  if (rest[strspn(rest, BLANKS)] == '=') {
    value = rest + strspn(rest, BLANKS) + 1;
    const char *after_blanks = value + strspn(value, BLANKS);
    if (strspn(after_blanks, "+-0123456789") > 0) // "a = 1" has a value; "a= b=1" has none
      value = after_blanks;
    value_length = strcspn(value, SEPARATORS);
    rest = value + value_length;
  }
  const struct option *option = find(text, name_length);
  if (option)
    assign(option, value, value_length);
  else
    log_line("ARCHER_OPTIONS: unknown option '%.*s'; help=1 lists the options",
             (int)(name_length ? name_length : (size_t)(rest - text)), text);
  return rest;
}

void options_parse(const char *text) {
  SECTION_EACH (const struct option, option, archer_options)
    *option->value = option->initial;
  while (text && *(text += strspn(text, SEPARATORS)))
    text = apply(text);
}

void options_print_help(void) {
  log_plain("Archer " ARCHER_VERSION ". ARCHER_OPTIONS holds NAME=INTEGER settings, separated by "
            "spaces, commas or colons.\nThe defaults:");
  SECTION_EACH (const struct option, option, archer_options)
    log_plain("  %s=%d%*s%s", option->name, option->initial, 18 - (int)strlen(option->name), "",
              option->help);
}
