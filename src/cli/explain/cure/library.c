// Races that the C and C++ libraries make out of code that looks independent.
#include "base/string.h"
#include "explain/cure/cures.h"

static const struct {
  const char *function, *instead;
} hidden_states[] = {
    {"strtok", "strtok_r"},   {"rand", "rand_r"},           {"random", "random_r"},
    {"drand48", "erand48"},   {"lrand48", "nrand48"},       {"mrand48", "jrand48"},
    {"gmtime", "gmtime_r"},   {"localtime", "localtime_r"}, {"ctime", "ctime_r"},
    {"asctime", "asctime_r"}, {"lgamma", "lgamma_r"},       {"lgammaf", "lgammaf_r"},
    {"lgammal", "lgammal_r"}, {"hsearch", "hsearch_r"},     {"ecvt", "ecvt_r"},
    {"fcvt", "fcvt_r"},       {"getpwnam", "getpwnam_r"},   {"getpwuid", "getpwuid_r"},
};

static const char *reentrant_form(const char *function) {
  for (size_t i = 0; i < COUNT_OF(hidden_states); i++)
    if (string_is(function, hidden_states[i].function))
      return hidden_states[i].instead;
  return NULL;
}

const char *hidden_state_function(const struct finding *finding) {
  LIST_EACH (access, finding->accesses)
    if (reentrant_form(access->site.via) && string_is(finding->variable.storage, "global"))
      return access->site.via;
  return NULL;
}

bool cure_hidden_state(const struct race *race, struct cure *cure) {
  const char *function = hidden_state_function(race->finding);
  return function &&
         cure_set(cure, "reentrant",
                  string_format("call `%s`, with state that is private to the thread",
                                reentrant_form(function)),
                  string_format("`%s` keeps its state in one hidden variable", function));
}

bool cure_packing(const struct race *race, struct cure *cure) {
  const struct reference *use = race->subject->use, *other = race->other->use;
  const struct shape *shape = &use->object->shape;
  // Elements that the data choose may be the very same, which no other type would cure.
  if (shape->is_packed)
    return cure_set(
        cure, "packing",
        string_format("make `%s` %s, which does not pack its elements; any element that two "
                      "threads use still needs a guard",
                      reference_spell_array(use),
                      string_is(shape->container, "bitset") ? "an `array<char, N>`"
                                                            : "a `vector<char>`"),
        string_format("a `%s` keeps its elements as bits of shared words",
                      string_is(shape->container, "bitset") ? "bitset" : "vector<bool>"));
  if (!other || !shape->is_bit_field || !other->object->shape.is_bit_field ||
      other->object->shape.member.die.addr == shape->member.die.addr)
    return false;
  return cure_set(
      cure, "packing",
      "give each a whole type such as `unsigned char`, or put `unsigned : 0;` between them",
      string_format("`%s` and `%s` are bit-fields in one word, which is stored as a whole",
                    reference_spell(use), reference_spell(other)));
}

bool cure_growth(const struct race *race, struct cure *cure) {
  static const char growing[] = "push_back emplace_back push_front emplace_front insert emplace "
                                "push append try_emplace insert_or_assign";
  const struct side *side = race->subject;
  const struct reference *use = side->use;
  bool is_indexed_map = use->subscripted && string_has(use->object->shape.container, "map");
  if (!(use->method && token_in(use->method, growing)) && !(is_indexed_map && side->in_library))
    return false;
  if (side_directive(side, OMP_GUARD, NULL) || side_directive(race->other, OMP_GUARD, NULL) ||
      side->calls[0] != race->other->calls[0])
    return false;
  const char *name = is_indexed_map ? reference_spell_array(use) : reference_spell(use);
  return cure_set(cure, "container",
                  string_format("fill one container for each thread and merge them afterwards, or "
                                "put every use of `%s` in a `critical`",
                                name),
                  string_format("`%s` at %s grows `%s` in several threads at once",
                                is_indexed_map ? "operator[]" : use->method->text,
                                race_line(race, side->calls[0]), name));
}
