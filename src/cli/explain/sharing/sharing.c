#include "explain/sharing/sharing.h"

enum { MOST_NAMED = 3 };

// The nodes that were judged and the flaws that were reported, since all runs have the same.
static struct table seen;
static string_list unjudged;

// The run has its own kind for a reduction's unset copy, and flang leaves some variables unnamed.
static bool is_found_by_run(const struct review *review, struct flaw flaw) {
  enum kind kind = flaw.kind == KIND_REDUCTION_MISMATCH ? KIND_UNINITIALIZED_PRIVATE : flaw.kind;
  if (!review->has_plugin || (kind_row(kind)->role == ROLE_WARNS && kind != KIND_MISSING_COPYIN))
    return false;
  LIST_EACH (finding, review->pipeline->groups.all) {
    const char *name = (*finding)->variable.name;
    if (finding_is(*finding, kind) && (!name || !*name || strcasecmp(name, flaw.name->text) == 0))
      return true;
  }
  return flaw.may_not_happen;
}

void review_report(const struct review *review, struct flaw flaw) {
  const struct kind_row *kind = kind_row(flaw.kind);
  const struct place *place = &review->region->place;
  if (!table_mark(&seen, digest_number(NAME_KEY(flaw.steps->at), flaw.kind)) ||
      is_found_by_run(review, flaw))
    return;
  struct finding finding = {.kind = kind->id,
                            .title = kind->title,
                            .detail = flaw.detail,
                            .help = flaw.help ? flaw.help : kind->help,
                            .warning = flaw.may_not_happen || kind->role == ROLE_WARNS,
                            .variable.name = flaw.name ? token_spell(flaw.name) : NULL};
  for (size_t i = 0; i < COUNT_OF(flaw.steps) && flaw.steps[i].at; i++) {
    const struct token *at = flaw.steps[i].at;
    const struct node *function = node_around(at->statement, NODE_FUNCTION);
    struct access *access = LIST_ADD(finding.accesses);
    access->action = flaw.steps[i].action;
    *LIST_ADD(access->site.stack) =
        (struct frame){.function = function && function->name ? token_spell(function->name) : NULL,
                       .file = place->file,
                       .line = at->line,
                       .column = at->column,
                       .module = place->module,
                       .offset = place->offset - 1};
  }
  collect_report(review->pipeline, &finding, -1, "");
}

static void review_directive(const struct review *review, const struct node *directive) {
  SCOPED struct table names = {0};
  EACH_REFERENCE (use, directive->body, directive->end) {
    const struct reference *declaration = declaration_find(use->name);
    if (use->statement->kind == NODE_DIRECTIVE ||
        (declaration && node_contains(directive, declaration->statement)) ||
        !table_mark(&names, NAME_KEY(use->name->text)))
      continue;
    if (directive_lists(directive, "reduction", use->name->text))
      review_reduction(review, directive, use);
    else if (!review_copy(review, directive, use) && !review->has_plugin)
      *LIST_ADD(unjudged) = string_format("`%s` at %s:%d", token_spell(use->name),
                                          path_name(directive->tree->file), directive->first->line);
  }
}

// gcc's static loops never call the runtime, so the run does not list those in called functions.
static void review_within(const struct review *review, const struct node *scope) {
  EACH_TOKEN (token, scope->first, scope->end) {
    const struct node *node = token->kind == TOKEN_DIRECTIVE ? token->statement : NULL;
    if (token->kind == TOKEN_NAME && token->statement)
      node = function_named(token);
    if (!node || !node->parent || node->end - node->first > LARGEST_FUNCTION ||
        !table_mark(&seen, NAME_KEY(node)))
      continue;
    if (node->kind == NODE_FUNCTION)
      review_within(review, node);
    else if (node->traits & (OMP_CONCURRENT | OMP_SIMD))
      review_directive(review, node);
  }
}

static void review_region(struct pipeline *pipeline, const struct region *region) {
  const struct place *place = &region->place;
  struct tree *tree = region->instrumented && place->line ? tree_open(place->file) : NULL;
  struct binary *binary = tree && place->module ? binary_open(place->module) : NULL;
  struct review review = {
      pipeline, region,
      .executed = directive_around(tree_directive_at(tree, place->line), OMP_CONCURRENT)};
  // A directive that a macro makes has no node, and a file that was saved since is not what ran.
  if (!binary || !review.executed || review.executed->first->line != place->line ||
      tree->source->modified > binary->modified)
    return;
  struct frame frame = {.file = place->file, .module = place->module, .offset = place->offset - 1};
  tree->frame = &frame;
  const struct symbol *symbol = binary_function_at(binary, frame.offset);
  review.has_plugin = symbol && symbol->has_plugin;
  if (region->count || region->iterations)
    review_within(&review, review.executed);
  if (region->count && review.executed->traits & OMP_PARALLEL && region->team_size) {
    review_team_size(&review);
    review_copyin(&review);
  }
  if (!region->count && region->iterations)
    review_serial_loop(&review, review.executed);
  // For gcc's static loops, the only evidence is that their function ran outside any team.
  const struct node *function = node_around(review.executed, NODE_FUNCTION);
  LIST_EACH (loop, tree->directives)
    if (region->level == 1 && debug_gcc_flags(&frame) &&
        node_around(*loop, NODE_FUNCTION) == function)
      review_serial_loop(&review, *loop);
  tree->frame = NULL;
}

void sharing_check(struct pipeline *pipeline) {
  LIST_EACH (loop, pipeline->result.loops)
    review_region(pipeline, loop);
  LIST_EACH (region, pipeline->result.regions)
    review_region(pipeline, region);
  struct text list = {0};
  for (size_t i = 0; i <= MOST_NAMED && i < unjudged.count; i++)
    text_add_item(&list, ", ", i < MOST_NAMED ? unjudged.items[i] : "...");
  if (unjudged.count)
    limit_add(&LIST_LAST(pipeline->result.runs)->limits, LIMIT_UNSET_COPIES,
              string_format("without the plugin, %s may be read unset (%s); clang and flang with "
                            "the plugin check that",
                            string_counted((long)unjudged.count, "private variable"),
                            text_finish(&list)));
  LIST_FREE(unjudged);
}
