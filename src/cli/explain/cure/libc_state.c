// The functions of libc that keep state between calls. The library has each write a global that is
// named after its state, unless TSan sees the buffer that the function returns. Libraries that are
// unsafe for threads have such a global too.
#include "explain/cure/cures.h"

// Any other state is that of one function, NAME, which has a NAME_r.
static const struct family {
  const char *state, *functions;
  const char *instead; // NULL for the `_r` form.
} families[] = {
    {"drand48", "drand48 lrand48 mrand48 srand48 seed48 lcong48", NULL},
    {"hsearch", "hsearch hcreate hdestroy", NULL},
    {"lgamma", "lgamma lgammaf lgammal", NULL},
    {"getopt", "getopt getopt_long getopt_long_only", "parse the options before the region"},
    {"l64a", "l64a", "put the call and the use of its result in a `critical`"},
};

static bool is_in_unsafe_library(const struct finding *finding) {
  return string_is(finding->variable.name, LIBC_STATE_PREFIX "library");
}

static const char *state_of(const struct finding *finding) {
  const char *name = finding->variable.name;
  if (string_is(name, "signgam") || string_is(name, "__signgam"))
    return "lgamma";
  LIST_EACH (access, finding->accesses) {
    const struct site *site = &access->site;
    // clang's interceptors are frames of the executable.
    const char *callee = site->via || !site->stack.count ? site->via : site->stack.items->function;
    bool has_buffer =
        string_is_any(callee, STRING_ARRAY("localtime", "gmtime", "ctime", "asctime"));
    if ((has_buffer && string_is(access->action, "write")) || is_in_unsafe_library(finding))
      return callee;
  }
  return string_after(name, LIBC_STATE_PREFIX);
}

static struct family family_of(const char *state) {
  ARRAY_EACH (family, families)
    if (string_is(state, family->state))
      return *family;
  return (struct family){state, state, NULL};
}

const char *libc_state_function(const struct race *race) {
  const char *state = state_of(race->finding);
  const struct token *call =
      state && race->statement ? node_find(race->statement, family_of(state).functions) : NULL;
  return call ? call->text : state;
}

bool cure_libc_state(const struct race *race, struct cure *cure) {
  const char *function = libc_state_function(race);
  if (!function)
    return false;
  if (is_in_unsafe_library(race->finding))
    return cure_advise(cure, "critical",
                       "put all such calls into this library in one named `critical`") &&
           cure_because(cure, "`%s` is not thread-safe: its library allows one thread at a time",
                        function);
  const char *instead = family_of(state_of(race->finding)).instead;
  cure_advise(
      cure, "reentrant", "%s",
      instead ? instead
              : string_format("call `%s_r`, with state that is private to the thread", function));
  return cure_because(cure, "`%s` keeps its state in one hidden variable", function);
}
