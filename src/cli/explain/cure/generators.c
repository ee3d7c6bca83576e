// Random numbers, of which every draw changes the generator.
#include "base/string.h"
#include "explain/cure/cures.h"

bool cure_generator(const struct race *race, struct cure *cure) {
  const struct reference *use = race->subject->use;
  const char *class_name = use->object->shape.class_name;
  bool is_distribution = string_ends(class_name, "_distribution");
  bool is_seed = use->callee && token_in(use->callee, "rand_r erand48 nrand48 jrand48 drand48_r "
                                                      "lrand48_r mrand48_r random_r");
  if (!is_seed &&
      !(race->subject->in_library && (is_distribution || string_ends(class_name, "_engine"))))
    return false;
  // A plain copy for each thread would draw the same numbers in all.
  return cure_set(cure, "generator",
                  string_format("give each thread its own `%s`: declare it inside the region%s",
                                token_spell(reference_last_name(use)),
                                is_distribution ? "" : ", and seed each one differently"),
                  string_format("every draw at %s changes its state",
                                race_line(race, race->subject->calls[0])));
}
