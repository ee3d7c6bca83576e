#include "explain/sharing/sharing.h"

// The nodes that were judged and the flaws that were reported, since all runs have the same.
static struct table seen;
// The private copies that could not be judged, and the first of them.
static long unjudged_count;
static const char *first_unjudged;

// With the plugin, the run knows what happened. It takes a reduction's unset copy for a private
// one, and flang leaves some variables unnamed.
static bool is_found_by_run(struct review review, enum kind kind, const struct token *name) {
  LIST_EACH (found, review.pipeline->groups.all) {
    const char *known = (*found)->variable.name;
    if (name && finding_is(*found, KIND_UNINITIALIZED_PRIVATE) &&
        (!known || !*known || strcasecmp(known, name->text) == 0))
      return true;
  }
  return kind == KIND_UNINITIALIZED_PRIVATE && review.may_not_happen;
}

static void add_place(struct finding *finding, const char *action, const struct token *at) {
  const struct node *function = node_around(at->statement, NODE_FUNCTION);
  struct access *access = LIST_ADD(finding->accesses);
  struct frame *frame = LIST_ADD(access->site.stack);
  access->action = action;
  *frame = *at->statement->tree->frame;
  frame->function = function && function->name ? token_spell(function->name) : NULL;
  frame->line = at->line;
  frame->column = at->column;
}

void review_report(struct review review, enum kind kind, const struct token *name,
                   const char *format, ...) {
  const struct kind_row *row = kind_row(kind);
  if (!table_mark(&seen, digest_number(NAME_KEY(name ? name : review.directive->first), kind)) ||
      (review.has_plugin && is_found_by_run(review, kind, name)))
    return;
  struct finding finding = {
      .kind = row->id, .title = row->title, .help = review.help ? review.help : row->help};
  finding.warning = review.may_not_happen || row->role == ROLE_WARNS;
  finding.variable.name = name ? token_spell(name) : NULL;
  va_list values;
  va_start(values, format);
  finding.detail = string_keep(string_scratch(format, values));
  va_end(values);
  if (name)
    add_place(&finding, "used", name);
  add_place(&finding, "the directive is", review.directive->first);
  collect_report(review.pipeline, &finding, -1, "");
}

static void review_variables(struct review review) {
  const struct node *directive = review.directive, *executed = review.executed;
  review.may_not_happen |=
      directive != executed &&
      (!node_contains(executed, directive) || plain_has_conditional(executed) ||
       node_contains(executed, node_around(directive, NODE_CHOICE)));
  SCOPED struct table names = {0};
  EACH_REFERENCE (use, directive->body, directive->end) {
    const struct reference *declaration = declaration_find(use->name);
    bool is_inner = declaration && node_contains(directive, declaration->statement);
    if (use->statement->traits || is_inner || !table_mark(&names, NAME_KEY(use->name->text)))
      continue;
    if (directive_lists(directive, "reduction", use->name->text))
      review_reduction(review, use);
    else if (!review_copy(review, use) && !review.has_plugin && !unjudged_count++)
      first_unjudged = string_format("`%s` at %s:%d", token_spell(use->name),
                                     path_name(directive->tree->file), directive->first->line);
  }
}

// gcc's static loops never call the runtime, so the run does not list those in called functions.
static void review_within(struct review review, const struct node *scope) {
  EACH_TOKEN (token, scope->first, scope->end) {
    const struct node *node = review.directive = token->statement;
    if (node && token->kind != TOKEN_DIRECTIVE)
      node = function_named(token);
    if (!node || !node->parent || node->end - node->first > LARGEST_FUNCTION ||
        !table_mark(&seen, NAME_KEY(node)))
      continue;
    if (node->kind == NODE_FUNCTION)
      review_within(review, node);
    else if (node->traits & (OMP_CONCURRENT | OMP_SIMD))
      review_variables(review);
  }
}

static bool has_crashed_in(const struct run *run, const struct node *construct) {
  LIST_EACH (crash, run->crashes)
    if (LIST_FIND(frame, crash->site.stack, node_contains(construct, frame_statement(frame))))
      return true;
  return false;
}

static void review_region(struct pipeline *pipeline, const struct region *region) {
  const struct place *place = &region->place;
  struct run *run = LIST_LAST(pipeline->result.runs);
  // The record of a process that crashed lacks its latest regions.
  bool has_run = region->count || region->iterations,
       may_have_run = has_run || (region->uncertain && run->crashes.count);
  struct binary *binary =
      may_have_run && region->instrumented && place->module ? binary_open(place->module) : NULL;
  const struct symbol *symbol = binary ? binary_function_at(binary, place->offset - 1) : NULL;
  bool has_plugin = symbol && symbol->has_plugin;
  struct tree *tree = binary && place->line ? tree_open(place->file) : NULL;
  // A directive that a macro makes has no node, and a file that was saved since is not what ran.
  bool has_source = tree && tree->source->modified <= binary->modified;
  if (binary && !has_source && !has_plugin && has_run)
    limit_add(&run->limits, LIMIT_UNSET_COPIES,
              "a region's source is unknown or has changed, so its private copies were not judged");
  const struct node *executed =
      directive_around(tree_directive_at(tree, place->line), OMP_CONCURRENT);
  if (!has_source || !executed || executed->first->line != place->line)
    return;
  struct frame frame = {.file = place->file, .module = place->module, .offset = place->offset - 1};
  tree->frame = &frame;
  struct review review = {pipeline, region, executed, executed, .has_plugin = has_plugin};
  review.may_not_happen = !has_run && !has_crashed_in(run, executed);
  review_within(review, executed);
  if (region->team_size)
    review_team_size(review);
  // For gcc's static loops, the only evidence is that their function ran outside any team.
  const struct node *function = node_around(executed, NODE_FUNCTION);
  bool vouches_for_function = region->level == 1 && debug_gcc_flags(&frame);
  LIST_EACH (loop, tree->directives) {
    review.directive = *loop;
    if (vouches_for_function ? node_around(*loop, NODE_FUNCTION) == function
                             : *loop == executed && has_run && !region->count)
      review_serial_loop(review);
  }
  tree->frame = NULL;
}

void sharing_check(struct pipeline *pipeline) {
  LIST_EACH (loop, pipeline->result.loops)
    review_region(pipeline, loop);
  LIST_EACH (region, pipeline->result.regions)
    review_region(pipeline, region);
  if (unjudged_count)
    limit_add(&LIST_LAST(pipeline->result.runs)->limits, LIMIT_UNSET_COPIES,
              string_format("only the plugin can tell whether %s, such as %s, may be read unset",
                            string_counted(unjudged_count, "private variable"), first_unjudged));
  unjudged_count = 0;
}
