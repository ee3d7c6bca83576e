// Races that containers and bit-fields make out of code that looks independent.
#include "explain/cure/cures.h"

bool cure_packing(const struct race *race, struct cure *cure) {
  const struct reference *use = race->use, *other = race->other->use;
  const struct shape *shape = &use->object->shape;
  bool is_bitset = string_is(shape->container, "bitset");
  // Elements that the data choose may be the very same, which no other type would cure.
  if (shape->is_packed)
    return cure_advise(cure, "packing",
                       "make `%s` %s, which does not pack its elements; any element that two "
                       "threads use still needs a guard",
                       reference_spell_array(use),
                       is_bitset ? "an `array<char, N>`" : "a `vector<char>`") &&
           cure_because(cure, "a `%s` keeps its elements as bits of shared words",
                        is_bitset ? "bitset" : "vector<bool>");
  if (!other || !shape->is_bit_field || !other->object->shape.is_bit_field ||
      other->object->shape.member.die.addr == shape->member.die.addr)
    return false;
  cure_advise(
      cure, "packing",
      "give each a whole type such as `unsigned char`, or put `unsigned : 0;` between them");
  return cure_because(cure, "`%s` and `%s` are bit-fields in one word, which is stored as a whole",
                      reference_spell(use), reference_spell(other));
}

// The member function or operator that adds to a container, or NULL.
static const char *growing_call(const struct side *side) {
  static const char growing[] = "push_back emplace_back push_front emplace_front insert emplace "
                                "push append try_emplace insert_or_assign";
  const struct reference *use = side->use;
  const char *container = use->object->shape.container;
  if (use->method)
    return token_in(use->method, growing) ? use->method->text : NULL;
  if (use->subscripted && string_has(container, "map") && (side->in_library || side->writes))
    return "[]";
  bool appends = use->sign && token_is(use->sign, "+=");
  return appends && string_is(container, "basic_string") ? "+=" : NULL;
}

bool cure_growth(const struct race *race, struct cure *cure) {
  const struct side *side = race->subject;
  const char *call = growing_call(side);
  if (!call || side_directive(side, OMP_GUARD) || side_directive(race->other, OMP_GUARD) ||
      side->calls[0] != race->other->calls[0])
    return false;
  const char *name = *call == '[' ? reference_spell_array(side->use) : reference_spell(side->use);
  cure_advise(cure, "container",
              "fill one container for each thread and merge them afterwards, or put every use of "
              "`%s` in a `critical`",
              name);
  return cure_because(cure, "`%s` at %s %s `%s` in several threads at once", call,
                      race_line(race, side->calls[0]), *call == '[' ? "changes" : "grows", name);
}
