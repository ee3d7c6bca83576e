// Turns the addresses of a run record into the lines of the user's directives.
#include "symbolize/symbolize.h"

// The runtime may be called from a clause's line, and for a loop from the loop's own.
static bool is_directive_of(const struct node *directive, const char *kind, long line) {
  if (line <= directive->first->partner->line)
    return true;
  if (string_is(kind, "parallel"))
    return directive->traits & OMP_DISTRIBUTE && directive->traits & OMP_PARALLEL;
  return string_is(kind, "loop") && directive->traits & OMP_SHARED_LOOP;
}

static const struct node *directive_of(const struct place *place, const char *kind) {
  const struct node *directive = tree_directive_at(tree_open(place->file), place->line);
  // flang starts a region from a line of its body.
  if (directive && node_is_fortran(directive) && string_is(kind, "parallel"))
    return directive_around(directive, OMP_PARALLEL);
  return directive && is_directive_of(directive, kind, place->line) ? directive : NULL;
}

// Moves a place that has a module and an offset to the directive of `code`.
static void set_line(struct place *place, struct binary *binary, struct place code,
                     const char *kind) {
  code.module = place->module;
  code.offset = place->offset;
  code.function = code.function ? code.function : binary_place(binary, code.offset - 1).function;
  *place = code;
  if (!code.file)
    return;
  moved_source_find(&(struct frame){
      .function = code.function, .file = code.file, .line = code.line, .module = code.module});
  place->path = source_open(code.file)->path;
  const struct node *directive = directive_of(&code, kind);
  if (directive) {
    place->line = directive->first->line;
    place->column = directive->first->column;
  }
}

void sites_locate(struct place *place, struct binary *binary, const char *kind) {
  const struct fork *fork = forks_find(binary, place->offset);
  struct place code = binary_place(binary, place->offset - 1);
  if (fork && fork->places.count == 1)
    code = *fork->places.items;
  else if (fork)
    code.line = code.column = 0;
  set_line(place, binary, code, fork ? fork->kind : kind);
}

static void add_unexecuted(struct regions *regions, struct binary *binary, const struct fork *fork,
                           struct listing listing) {
  LIST_EACH (code, fork->places) {
    struct region region = {.kind = fork->kind,
                            .place = {.module = listing.module, .offset = (long)fork->end},
                            .instrumented = fork->instrumented,
                            .uncertain = listing.uncertain};
    set_line(&region.place, binary, *code, fork->kind);
    if (region.place.line)
      regions_add(regions, &region);
  }
}

void sites_locate_executed(struct regions *regions, struct binary *binary, struct region *region) {
  const struct fork *fork = forks_find(binary, region->place.offset);
  sites_locate(&region->place, binary, region->kind);
  region->merged = fork && fork->places.count > 1;
  if (region->merged && !region->external)
    add_unexecuted(regions, binary, fork,
                   (struct listing){region->place.module, .uncertain = true});
}

// Whether a call starts a league, or lies in an outlined body, which may be a league's.
static bool may_be_of_league(struct binary *binary, const struct fork *fork) {
  const struct symbol *function = binary_function_at(binary, fork->start);
  return string_is(fork->kind, "teams") || (function && forks_is_body(function));
}

bool sites_list_regions(struct regions *regions, struct binary *binary, struct listing listing) {
  forks_read(binary);
  bool complete = !binary->has_other_forks;
  bool hidden_league =
      listing.hidden_sites && LIST_FIND(fork, binary->forks, string_is(fork->kind, "teams"));
  LIST_EACH (fork, binary->forks) {
    if (string_is(fork->kind, "task"))
      continue;
    complete = complete && fork->places.items->line;
    struct listing own = listing;
    own.uncertain |= hidden_league && may_be_of_league(binary, fork);
    add_unexecuted(regions, binary, fork, own);
  }
  return complete;
}
