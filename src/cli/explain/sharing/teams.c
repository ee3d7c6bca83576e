// Code that counts on threads which are not there, or on values which they lack.
#include "explain/sharing/sharing.h"

enum { DEEPEST_CALL = 2 };

// The one statement that gives the variable a value in the function or, for a global, in the file.
static const struct reference *only_assignment(const struct reference *variable) {
  const struct object *object = object_of(variable);
  const struct node *scope = object->function ? object->function : &variable->statement->tree->root;
  const struct reference *found = NULL;
  long count = 0;
  EACH_REFERENCE (use, scope->body, scope->end)
    if (object_same_variable(use, variable) &&
        (use->sign || token_is(use->end, "=") || use->role == ROLE_PASSED) && !count++)
      found = use;
  return count == 1 && token_is(found->end, "=") ? found : NULL;
}

// The number of threads that a name stands for, or 0.
static long threads_meant(const struct review *review, const struct token *name) {
  const struct node *region = review->executed;
  const struct token *clause = directive_clause(region, "num_threads");
  if (clause)
    return clause[2].text == name->text && token_is(clause + 3, ")") ? review->region->requested
                                                                     : 0;
  const struct reference *given = name->reference ? only_assignment(name->reference) : NULL;
  const struct token *value = given ? given->end + 1 : name;
  if (token_is(value, "omp_get_max_threads") &&
      (token_in(token_after(value + 1), "; ,") || token_after(value + 1)->kind == TOKEN_BREAK))
    // A false `if` clause hides from the run how many that is.
    return directive_clause(region, "if") && review->region->team_size == 1
               ? 2
               : review->region->requested;
  return strcasestr(name->text, "thread") ? value->value : 0;
}

// Whether the count is the step of a loop from the thread's number, or divides what that is multiplied by.
static bool splits_work(const struct node *region, const struct token *count) {
  const struct node *statement = count->statement;
  bool is_step = statement->kind == NODE_LOOP && token_in(count - 1, "+= ,");
  if (!is_step && !token_is(count - 1, "/"))
    return false;
  const struct reference *share =
      is_step ? NULL : FIND_REFERENCE(use, statement->first, count, token_is(use->end, "="));
  EACH_TOKEN (at, region->body, region->end) {
    bool is_factor =
        share && at->text == share->name->text && (token_is(at - 1, "*") || token_is(at + 1, "*"));
    if ((at == count || is_factor) &&
        mention_of_result(at->statement->first, at->statement->body, "omp_get_thread_num"))
      return true;
  }
  return false;
}

void review_team_size(const struct review *review) {
  const struct node *region = review->executed, *function = node_around(region, NODE_FUNCTION);
  bool deals_out_work =
      FIND_TOKEN(at, region->first, region->end,
                 at->kind == TOKEN_DIRECTIVE && at->statement &&
                     at->statement->traits & (OMP_SHARED_LOOP | OMP_SECTIONS | OMP_TASK));
  if (!function || function->end - function->first > LARGEST_FUNCTION || deals_out_work ||
      !node_find(region, "omp_get_thread_num") || node_find(region, "omp_get_num_threads capture"))
    return;
  long size = review->region->team_size;
  const struct token *count =
      FIND_TOKEN(at, function->body, region->end,
                 at->kind == TOKEN_NAME && at->statement && splits_work(region, at) &&
                     threads_meant(review, at) > size);
  if (count)
    review_report(
        review, (struct flaw){
                    KIND_SMALLER_TEAM,
                    count,
                    {{"work split", count}, {"team started", region->first}},
                    .detail = string_format(
                        "the team got %s, fewer than `%s`, so the other threads' work was not done",
                        string_counted(size, "thread"), token_spell(count))});
}

// The first read in a node, or in a function of the file that it calls, that every thread may make.
static const struct token *read_by_team(const struct node *node, const struct reference *variable,
                                        int depth) {
  EACH_TOKEN (at, node->body, node->end) {
    if (!at->statement || directive_around(at->statement, OMP_MASTER))
      continue;
    const struct node *callee = depth && at->kind == TOKEN_NAME ? function_named(at) : NULL;
    const struct token *read =
        callee && callee->name ? read_by_team(callee, variable, depth - 1) : NULL;
    if (read || (at->reference && at->text == variable->name->text &&
                 object_of(at->reference)->attributes & IS_THREAD_LOCAL))
      return read ? read : at;
  }
  return NULL;
}

void review_copyin(const struct review *review) {
  const struct node *region = review->executed, *function = node_around(region, NODE_FUNCTION),
                    *root = &region->tree->root;
  if (!function || review->region->team_size < 2)
    return;
  EACH_REFERENCE (write, function->body, region->first) {
    const char *name = write->name->text;
    if (write->role != ROLE_WRITE || !(object_of(write)->attributes & IS_THREAD_LOCAL) ||
        directive_around(write->statement, OMP_TEAM))
      continue;
    // Then it only repeats what each copy starts with, or marks the primary thread.
    bool is_start =
        token_in(write->end + 1, "0 0. 0.0 0.d0 0.0d0 NULL null false .false. true .true.") ||
        (write->object->declaration &&
         write->object->declaration->end[1].text == write->end[1].text);
    bool is_copied = FIND_TOKEN(at, write->end, region->body,
                                at->statement && at->statement->kind == NODE_DIRECTIVE &&
                                    (at->text == name || at->text == write->object->common));
    bool is_set_by_threads =
        FIND_REFERENCE(use, root->first, root->end,
                       use->name->text == name && mention_may_set(use->name, use) &&
                           use->statement->kind != NODE_DIRECTIVE &&
                           (!node_contains(function, use->statement) ||
                            directive_around(use->statement, OMP_TEAM)));
    const struct token *read = is_start || is_copied || is_set_by_threads
                                   ? NULL
                                   : read_by_team(region, write, DEEPEST_CALL);
    if (read)
      review_report(
          review, (struct flaw){KIND_MISSING_COPYIN,
                                read,
                                {{"read", read}, {"set by the primary thread alone", write->name}},
                                .help = string_format("add `copyin(%s)` to the `%s` at line %d",
                                                      token_spell(read), directive_name(region),
                                                      region->first->line)});
  }
}

// Whether a region of the file calls the function, directly or through others.
static bool is_called_by_team(const struct node *function, int depth) {
  if (!function || !function->name)
    return !function || !node_is_fortran(function);
  const struct node *root = &function->tree->root;
  EACH_TOKEN (at, root->first, root->end) {
    const struct node *caller =
        at->text == function->name->text ? node_around(at->statement, NODE_FUNCTION) : NULL;
    if (caller && caller != function &&
        (directive_around(at->statement, OMP_TEAM) ||
         (depth && is_called_by_team(caller, depth - 1))))
      return true;
  }
  return false;
}

void review_serial_loop(const struct review *review, const struct node *loop) {
  // A file with neither regions nor a main program may be a library for its callers' teams.
  if (!token_in(loop->first + 1, "for do") || directive_around(loop, OMP_TEAM | OMP_TARGET) ||
      !node_find(&loop->tree->root, "parallel main program"))
    return;
  // A team of one and a paused team do not count the loops that they meet.
  bool may_be_uncounted =
      LIST_FIND(region, review->pipeline->result.regions, region->team_size == 1 || region->paused);
  if (!may_be_uncounted && !is_called_by_team(node_around(loop, NODE_FUNCTION), DEEPEST_CALL))
    review_report(review,
                  (struct flaw){KIND_SERIAL_LOOP, .steps = {{"run by one thread", loop->first}},
                                .detail = "it ran only outside any `parallel` region, and nothing "
                                          "in its file calls it from one"});
}
