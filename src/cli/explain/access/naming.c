// Finds the reference behind each access. The table of facts names the variable at a line and
// column. Without it, and among the references to one variable, a ladder of tests decides: each
// keeps the candidates that pass it, if any do. Optimizers move the accesses of scalars to other
// lines, so the construct's racing scalars are candidates too.
#include "explain/access/access.h"

enum { MOST_CANDIDATES = 64 };

struct search {
  const struct race *race;
  struct side *side;
  const struct node *around; // The construct, or else the function.
  struct token *first, *end; // The statements of the access's line.
  string_list described;
  const struct search *partner; // That of the other access.
  LIST(struct reference *) candidates;
};

typedef bool candidate_test(const struct search *search, const struct reference *use);

static bool is_described(const struct search *search, const struct reference *use) {
  return LIST_FIND(name, search->described,
                   *name == use->name->text || *name == reference_last_name(use)->text);
}

static bool is_named_by_tsan(const struct search *search, const struct reference *use) {
  return storage_is_named(search->race, search->side, use);
}

static bool is_shared_with_task(const struct reference *variable) {
  const struct node *function = variable->object->function;
  return function && FIND_USE(use, function, variable,
                              directive_around(use->statement, OMP_TASK) && object_is_shared(use));
}

static bool may_be_shared(const struct search *search, const struct reference *use) {
  bool is_handle = search->side->in_library && !use->object->shape.is_number;
  return use->object->is_variable && (!object_is_direct(use->object) || is_handle ||
                                      object_is_shared(use) || is_shared_with_task(use));
}

// Two iterations never meet where both take the element of their own index.
static bool may_meet_partner(const struct search *search, const struct reference *use) {
  const struct node *loop = directive_around(use->statement, OMP_SHARED_LOOP);
  bool is_own = false;
  LIST_EACH (other, search->partner->candidates) {
    if ((*other)->path != use->path)
      continue;
    if (!node_contains(loop, (*other)->statement) || !reference_same_text(use, *other))
      return true;
    is_own = subscripts_are_own(use, loop) && !use->object->shape.is_packed;
  }
  return !is_own;
}

static bool has_partner(const struct search *search, const struct reference *use) {
  return LIST_FIND(other, search->partner->candidates,
                   (*other)->path == use->path && (*other)->subscripted == use->subscripted);
}

// Whether the access is in a library's method of the object's class.
static bool is_in_its_method(const struct search *search, const struct reference *use) {
  const char *function = search->side->access->site.stack.items->function;
  return search->side->in_library && use->object->shape.class_name && function &&
         string_ends(string_slice(function, strcspn(function, "<")), use->object->shape.class_name);
}

// Of a function's arguments, the first is the one that it writes, as a rule.
static bool is_its_argument(const struct search *search, const struct reference *use) {
  return use->callee && string_is(search->side->access->site.via, use->callee->text) &&
         search->side->writes == (use->first <= use->callee + 3);
}

// Compilers give a store the column of its operator, and a load that of its name or its last step.
static bool is_at_column(const struct search *search, const struct reference *use) {
  const struct frame *frame = search->side->frame;
  if (use->fortran)
    return false;
  if (use->sign && use->sign->line == frame->line && use->sign->column == frame->column)
    return true;
  for (const struct token *at = use->first; at < use->end + (use->method ? 2 : 0);
       at = at < use->name ? at + 1 : token_after(at))
    if (at->line == frame->line && at->column == frame->column)
      return true;
  return false;
}

// A write without a guard to a shared scalar, which races as soon as two threads run it.
static bool is_racing_write(const struct reference *use) {
  const struct node *statement = use->statement;
  return reference_writes(use) && object_is_scalar(use) && use->object->is_variable &&
         object_is_shared(use) && statement->kind != NODE_DIRECTIVE &&
         !directive_around(statement, OMP_GUARD | OMP_SINGLE | OMP_MASTER | OMP_SECTION);
}

// A scalar that every thread here writes.
static bool surely_races(const struct search *search, const struct reference *variable) {
  const struct node *host = directive_around(search->side->calls[0], OMP_CONCURRENT);
  if (search->side->in_library || !host || !(host->traits & (OMP_SHARED_LOOP | OMP_TEAM)) ||
      !reference_is_whole(variable))
    return false;
  EACH_REFERENCE (use, host->body, host->end)
    if (use->path == variable->path && is_racing_write(use) &&
        !directive_has_index(directive_around(use->statement, OMP_SIMD), use->path) &&
        !node_contains(host, node_around(use->statement, NODE_CHOICE)))
      return !node_find(host, "omp_set_lock omp_set_nest_lock pthread_mutex_lock lock_guard");
  return false;
}

static bool may_do_action(const struct search *search, const struct reference *use) {
  bool is_handed_over = search->side->in_library && (use->method || use->callee);
  return search->side->writes ? use->role != ROLE_READ || is_handed_over : use->role != ROLE_WRITE;
}

static bool is_on_its_line(const struct search *search, const struct reference *use) {
  return search->first <= use->name && use->name < search->end;
}

static bool does_access_itself(const struct search *search, const struct reference *use) {
  return search->side->in_library ? use->method != NULL : use->role != ROLE_PASSED;
}

static void narrow(struct search *search, candidate_test *test) {
  size_t kept = 0;
  LIST_EACH (use, search->candidates)
    if (test(search, *use))
      search->candidates.items[kept++] = *use;
  search->candidates.count = kept ? kept : search->candidates.count;
}

static long distance(const struct search *search, const struct reference *use) {
  return labs(use->name->line - search->side->frame->line);
}

static void add_candidate(struct search *search, struct reference *use) {
  const struct object *object = object_of(use);
  if ((use->role == ROLE_DECLARED && !(object->attributes & IS_INITIALIZED)) ||
      !storage_fits(search->race, search->side, use))
    return;
  if (!may_do_action(search, use) && !search->side->in_library && !is_racing_write(use) &&
      !is_named_by_tsan(search, use) && !is_described(search, use))
    return;
  struct reference **twin = LIST_FIND(
      known, search->candidates, reference_same_text(*known, use) && (*known)->role == use->role);
  if (twin && distance(search, use) < distance(search, *twin))
    *twin = use;
  else if (!twin && search->candidates.count < MOST_CANDIDATES)
    *LIST_ADD(search->candidates) = use;
}

static void find_line(struct search *search) {
  const struct side *side = search->side;
  const struct node *statement = side->calls[0];
  struct token *first = tree_token_at(search->around->tree, side->frame->line);
  struct token *end = tree_token_at(search->around->tree, side->frame->line + 1);
  if (statement && statement->closing) {
    first = statement->first;
    end = statement->body;
  } else if (statement) {
    const struct node *last = end[-1].statement ? end[-1].statement : statement;
    first = first->statement && first->statement->first < first ? first->statement->first : first;
    end = last->body > end ? last->body : end;
  }
  search->first = first;
  search->end = end;
}

// What the table of facts has at the access, unless it lacks the name of any.
static string_list described_at(const struct side *side, const struct source *source) {
  const struct frame *frame = side->frame;
  string_list names =
      facts_accessed(frame->module, source, frame->line, frame->column, side->writes);
  bool has_unknown = LIST_FIND(name, names,
                               !**name || string_is(*name, "this") ||
                                   string_starts_any(*name, STRING_ARRAY(".", "__")));
  return has_unknown || side->in_library ? (string_list){0} : names;
}

// An intrinsic or a macro has no frame, and may write to what its line only hands to it. Then an
// element on another line is not the memory, although it may be another member of the same block.
static bool hands_over_memory(const struct search *search) {
  return FIND_REFERENCE(use, search->first, search->end,
                        token_is(use->name + 1, "(") && !use->fortran &&
                            !object_of(use)->is_variable);
}

// Optimizers move accesses to other lines. Only gcc records its flags.
static bool has_exact_lines(const struct frame *frame) {
  const char *flags = debug_gcc_flags(frame);
  bool is_unoptimized = string_has(flags, " -g");
  while (flags && (flags = strstr(flags + 1, " -O")))
    is_unoptimized = string_after(flags, " -O0");
  return is_unoptimized;
}

static void start_search(struct search *search, const struct race *race, struct side *side) {
  free(search->candidates.items);
  *search = (struct search){.race = race, .side = side};
  if (!side->frames[0])
    return;
  side_focus(side);
  const struct node *statement = side->calls[side->calls[0] || !side->frame->symbol ? 0 : 1];
  const struct node *around = directive_around(statement, OMP_TEAM | OMP_TASK);
  around = around ? around : directive_around(statement, OMP_CONCURRENT);
  around = search->around = around ? around : node_around(statement, NODE_FUNCTION);
  if (!around || around->end - around->first > LARGEST_FUNCTION)
    return;
  find_line(search);
  search->described = described_at(side, around->tree->source);
  EACH_REFERENCE (use, search->first, search->end)
    add_candidate(search, use);
  bool has_own = search->candidates.count;
  if (!side->in_library && !(has_own && has_exact_lines(side->frame))) {
    bool is_accounted_for = has_own || hands_over_memory(search);
    EACH_REFERENCE (use, around->body, around->end)
      if (use->role != ROLE_DECLARED && object_of(use)->is_variable &&
          (is_accounted_for ? is_racing_write(use) : may_be_shared(search, use)))
        add_candidate(search, use);
  }
  narrow(search, is_described);
  // Then a macro made the access, and only the table can name it.
  if (search->described.count == 1 && !around->tree->tokens.fortran &&
      !LIST_FIND(use, search->candidates, is_described(search, *use))) {
    side->unwritten_name = search->described.items[0];
    search->candidates.count = 0;
  }
  narrow(search, is_named_by_tsan);
  narrow(search, may_be_shared);
}

// Gives whether another variable fits as well.
static bool finish_search(struct search *search, const struct search *partner) {
  static candidate_test *const ladder[] = {may_meet_partner, is_in_its_method, is_its_argument,
                                           is_at_column,     surely_races,     may_do_action,
                                           is_on_its_line,   has_partner,      does_access_itself};
  search->partner = partner;
  side_focus(search->side);
  ARRAY_EACH (test, ladder)
    narrow(search, *test);
  struct reference *chosen = search->candidates.count ? *search->candidates.items : NULL;
  bool is_guess = chosen && LIST_FIND(use, search->candidates, (*use)->path != chosen->path);
  search->side->use = chosen;
  search->candidates.count = chosen != NULL;
  return is_guess;
}

// A side keeps a reference from another line only if the memory is beyond doubt.
static void settle(const struct search *search, const struct reference *subject) {
  struct side *side = search->side;
  if (side->use && (is_on_its_line(search, side->use) || side->use->path == subject->path ||
                    is_racing_write(side->use)))
    side->calls[0] = side->use->statement;
  else
    side->use = NULL;
}

static void name_other_side(struct search *search, const struct search *subject) {
  search->partner = subject;
  if (reference_is_whole(subject->side->use))
    narrow(search, has_partner);
  finish_search(search, subject);
  settle(search, subject->side->use);
}

// The subject has a name, writes, and has its callers, as far as either side does.
static bool is_better_subject(const struct search *one, const struct search *other) {
  if (!one->candidates.count || !other->candidates.count)
    return one->candidates.count || (!other->candidates.count && one->side->unwritten_name);
  // A call of MPI has many arguments, so the other side knows the memory better.
  bool is_other_by_mpi = string_after(other->side->access->site.via, "MPI");
  if (is_other_by_mpi != (string_after(one->side->access->site.via, "MPI") != NULL))
    return is_other_by_mpi;
  if (one->side->writes != other->side->writes)
    return one->side->writes;
  return one->side->call_count > other->side->call_count;
}

void naming_choose(struct race *race) {
  static struct search pair[2]; // They keep their lists for the next race to free.
  for (size_t i = 0; i < 2; i++)
    start_search(&pair[i], race, &race->sides.items[i]);
  struct search *subject = &pair[is_better_subject(&pair[1], &pair[0])];
  struct search *other = subject == pair ? pair + 1 : pair;
  race->subject = subject->side;
  race->other = other->side;
  race->guess = finish_search(subject, other);
  race->use = subject->side->use;
  if (race->use) {
    settle(subject, race->use);
    name_other_side(other, subject);
  }
  for (size_t i = 2; race->use && i < race->sides.count && i < MOST_CANDIDATES; i++) {
    start_search(other, race, &race->sides.items[i]);
    name_other_side(other, subject);
  }
  race->statement = race->subject->calls[0];
  side_focus(race->subject);
}
