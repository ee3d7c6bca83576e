#include "launch/launch.h"
#include "options.h"

EMBED(help_text, "help.txt");
__attribute__((visibility("hidden"))) extern const char help_text[];

static const struct subcommand {
  const char *name;
  enum option_scope scope;
  int (*main)(void);
  const char *operands;
} subcommands[] = {{"run", FOR_RUN, run_main, " [options] -- PROGRAM [ARGS...]"},
                   {"report", FOR_REPORT, report_main, " [options] FILE-OR-FOLDER..."},
                   {"doctor", FOR_DOCTOR, doctor_main, ""}};

// Without a subcommand, it lists them all.
static int print_help(FILE *stream, const struct subcommand *subcommand) {
  const char *examples = strstr(help_text, "\nExamples:");
  if (subcommand)
    fprintf(stream, "Usage: archer %s%s\n", subcommand->name, subcommand->operands);
  else
    fprintf(stream,
            "Usage: archer SUBCOMMAND [ARGS...]\nFinds data races in OpenMP programs.\n\n%s",
            string_slice(help_text, examples - help_text));
  options_print_help(stream, subcommand ? subcommand->scope : FOR_RUN);
  fputs(examples, stream);
  return stream == stdout ? 0 : STATUS_USAGE;
}

static int compile(const struct language *language, string_list arguments) {
  SCOPED struct compiler compiler;
  const char *error;
  if (compiler_choose(&compiler, language, &error))
    return compiler_run(&compiler, arguments);
  message_print("%s", error);
  return STATUS_NOT_FOUND;
}

int main(int argc, char **argv) {
  static const struct language *const languages[] = {&language_c, &language_cxx, &language_fortran};
  const char *own_name = path_name(argv[0]);
  string_list words = {(const char **)argv + 1, argc - 1};
  if (string_is(own_name, SYMBOLIZER_NAME))
    return symbolizer_run(words);
  ARRAY_EACH (language, languages)
    if (string_is(string_after(own_name, "archer-"), (*language)->subcommand))
      return compile(*language, words);
  if (argc < 2)
    return print_help(stderr, NULL);
  ARRAY_EACH (language, languages)
    if (string_is(argv[1], (*language)->subcommand))
      return compile(*language, (string_list){words.items + 1, words.count - 1});
  bool wants_help = string_is_any(argv[1], STRING_ARRAY("--help", "-h", "help"));
  ARRAY_EACH (subcommand, subcommands)
    if (string_is(wants_help ? argv[2] : argv[1], subcommand->name)) {
      options_parse(subcommand->scope, argv + 2);
      return wants_help || options.help ? print_help(stdout, subcommand) : subcommand->main();
    }
  if (wants_help)
    return print_help(stdout, NULL);
  if (!string_is(argv[1], "--version"))
    message_exit_usage("unknown subcommand \"%s\"; to check a program, write `archer run -- "
                       "PROGRAM`, and for the rest see `archer --help`",
                       argv[1]);
  puts("archer " ARCHER_VERSION);
  return 0;
}
