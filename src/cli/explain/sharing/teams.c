// Code that counts on threads which are not there.
#include "explain/sharing/sharing.h"

enum { DEEPEST_CALL = 2 };

// The first token of the only value that the file gives a variable; else the name itself.
static const struct token *only_value(const struct token *name) {
  const struct node *root = &name->statement->tree->root;
  const struct token *value = name;
  long count = 0;
  EACH_REFERENCE (use, root->first, root->end)
    if (name->reference && object_same_variable(use, name->reference) &&
        (use->sign || token_is(use->end, "=") || use->role == ROLE_PASSED) && !count++)
      value = use->end + 1;
  return count == 1 && token_is(value - 1, "=") ? value : name;
}

// The number of threads that a name stands for at least, or 0.
static long threads_meant(struct review review, const struct token *name) {
  const struct token *clause = directive_clause(review.directive, "num_threads");
  if (clause)
    return clause[2].text == name->text && token_is(clause + 3, ")") ? review.region->requested : 0;
  const struct token *value = only_value(name);
  if (!token_is(value, "omp_get_max_threads") || token_in(token_after(value + 1), "+ - * / > <"))
    return strcasestr(name->text, "thread") && !strcasestr(name->text, "max") ? value->value : 0;
  // A false `if` clause hides from the run how many that is.
  return MAX(review.region->requested, directive_clause(review.directive, "if") ? 2 : 0);
}

// Whether the count is the step of a loop from the thread's number, or divides a factor of that.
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

void review_team_size(struct review review) {
  const struct node *region = review.directive, *function = node_around(region, NODE_FUNCTION);
  bool deals_out_work = FIND_TOKEN(
      at, region->first, region->end,
      at->statement && at->statement->traits & (OMP_SHARED_LOOP | OMP_SECTIONS | OMP_TASK));
  if (!function || function->end - function->first > LARGEST_FUNCTION || deals_out_work ||
      !node_find(region, "omp_get_thread_num") || node_find(region, "omp_get_num_threads capture"))
    return;
  long size = review.region->team_size;
  const struct token *count =
      FIND_TOKEN(at, function->body, region->end,
                 at->kind == TOKEN_NAME && at->statement && splits_work(region, at) &&
                     threads_meant(review, at) > size);
  if (count)
    review_report(review, KIND_SMALLER_TEAM, count,
                  "The team got %s, so the work of the others was not done.",
                  string_counted(size, "thread"));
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

void review_serial_loop(struct review review) {
  const struct node *loop = review.directive;
  // A file with neither regions nor a main program may be a library for its callers' teams.
  if (!token_in(loop->first + 1, "for do") || directive_around(loop, OMP_TEAM | OMP_TARGET) ||
      !node_find(&loop->tree->root, "parallel main program"))
    return;
  // A team of one and a paused team do not count the loops that they meet.
  bool may_be_uncounted =
      LIST_FIND(region, review.pipeline->result.regions, region->team_size == 1 || region->paused);
  if (!may_be_uncounted && !is_called_by_team(node_around(loop, NODE_FUNCTION), DEEPEST_CALL))
    review_report(review, KIND_SERIAL_LOOP, NULL,
                  "It ran only outside any `parallel` region, so one thread did all of it.");
}
