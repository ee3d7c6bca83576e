#include "options.h"
#include "expect.h"

#include <string.h>
#include <unistd.h>

OPTION(seed, 0, "a number");
OPTION(trial, 0, "a switch");

/* Parses, and returns what was printed. */
static const char *parse(const char *text) {
  static char printed[4096];
  int ends[2];
  EXPECT(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
  options_parse(text);
  close(ends[1]);
  close(STDERR_FILENO);
  ssize_t length = read(ends[0], printed, sizeof printed - 1);
  EXPECT(length >= 0 && dup2(STDOUT_FILENO, STDERR_FILENO) >= 0);
  printed[length] = '\0';
  close(ends[0]);
  return printed;
}

static void has_defaults(void) {
  EXPECT(!*parse(NULL) && options.enable == 1 && options.flush_edge == 1 && !option_trial);
  EXPECT(!*parse(" ,:\t") && options.enable == 1);
}

static void takes_any_separator(void) {
  static const char *const spellings[] = {
      "verbose=2 enable=0",     "verbose=2\tenable=0",          "verbose=2,enable=0",
      "verbose=2:enable=0",     " verbose=2 ,, enable=0 ",      "verbose=2\r\nenable=0\r\n",
      "verbose = 2; enable =0", "verbose=1 verbose=+2 enable=0"};
  for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++)
    EXPECT(!*parse(spellings[i]) && options.verbose == 2 && options.enable == 0);
  EXPECT(!*parse("verbose trial") && options.verbose == 1 && option_trial == 1);
}

static void names_each_fault_and_goes_on(void) {
  static const char *const faults[][2] = {{"verbos=1 seed=5", "'verbos'"},
                                          {"verbose=yes seed=5", "'yes'"},
                                          {"verbose=1x seed=5", "'1x'"},
                                          {"verbose= seed=5", "'verbose'"},
                                          {"=1 seed=5", "'=1'"},
                                          {"%s%n seed=5", "'%s%n'"},
                                          {"verbose=99999999999 seed=5", "'99999999999'"}};
  for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
    const char *printed = parse(faults[i][0]);
    EXPECT(strstr(printed, faults[i][1]) && strchr(printed, '\n') == printed + strlen(printed) - 1);
    EXPECT(option_seed == 5 && options.verbose == 0);
  }
}

int main(void) {
  has_defaults();
  takes_any_separator();
  names_each_fault_and_goes_on();
  return 0;
}
