#include "explain/fit.h"

#include "base/string.h"

#include <ctype.h>
#include <string.h>

// From `grid::count`, clang's `main.count` and `step(int)::count`, and gcc's `count.0`.
static const char *last_part(const char *global) {
  const char *start = global, *end = global + strlen(global);
  for (const char *at = global; at < end; at++)
    if (*at == '[' || (*at == '.' && (isdigit((unsigned char)at[1]) || string_after(at, ".lto_"))))
      end = at;
    else if (*at == '.' || *at == ':')
      start = at + 1;
  return string_slice(start, (size_t)(end - start));
}

const char *fit_global_name(const struct race *race, const struct side *side) {
  const struct variable *variable = &race->finding->variable;
  if (!variable->name || *variable->name != '/')
    return variable->name ? last_part(variable->name) : NULL;
  const char *block = string_slice(variable->name + 1, strcspn(variable->name + 1, "/"));
  return side->frame && side->access->address && variable->address
             ? debug_common_member(side->frame, *block ? block : "__BLNK__",
                                   side->access->address - variable->address)
             : NULL;
}

static long score_in_common(const struct race *race, const struct side *side,
                            const struct reference *use) {
  const char *block =
      use->object->common && !string_is(use->object->common, "__BLNK__") ? use->object->common : "";
  if (!string_is(race->finding->variable.name, string_format("/%s/", block)))
    return IMPOSSIBLE;
  return fit_global_name(race, side) == use->name->text ? NAMED_BY_TSAN : NAMED_BY_TSAN / 2;
}

static long score_storage(const struct race *race, const struct side *side,
                          const struct reference *use) {
  const struct variable *variable = &race->finding->variable;
  const struct object *object = use->object;
  bool is_global = string_is(variable->storage, "global");
  if (is_global && variable->name && !object->shape.indirect &&
      (object->is_global || !object->is_variable || node_is_fortran(use->name->statement)) &&
      (last_part(variable->name) == use->name->text ||
       last_part(variable->name) == reference_last_name(use)->text))
    return NAMED_BY_TSAN;
  if (!object->is_variable)
    return use->role != ROLE_READ || node_is_fortran(use->name->statement) ||
                   !token_is(use->name + 1, "(")
               ? UNKNOWN_NAME
               : IMPOSSIBLE;
  if (!object_is_direct(object) ||
      (side->in_library && !object->shape.is_number && !object->shape.is_array))
    return 0;
  // flang does not describe components, any of which may be allocatable.
  bool may_be_allocatable =
      node_is_fortran(use->name->statement) && !object->shape.known && use->path != use->name->text;
  if (object->attributes & (IS_ALIAS | IS_ALLOCATABLE) || may_be_allocatable)
    return object_is_shared(use) ? 0 : PRIVATE;
  if (object->attributes & IS_IN_COMMON)
    return variable->name || !is_global ? score_in_common(race, side, use) : 0;
  if (variable->storage &&
      (object->is_global ? !is_global || variable->name : is_global && variable->name))
    return IMPOSSIBLE;
  // Only automatic arrays and the copies that belong to tasks may lie on the heap.
  if (string_is(variable->storage, "heap") && reference_is_whole(use) && !object->shape.is_array &&
      !directive_around(use->name->statement, OMP_TASK | OMP_TASKLOOP))
    return IMPOSSIBLE;
  return object_is_shared(use) ? 0 : PRIVATE;
}

static bool is_scalar(const struct reference *use) {
  const struct object *object = use->object;
  return reference_is_whole(use) && object->is_variable && !object->shape.is_array;
}

bool is_racing_write(const struct reference *use) {
  const struct node *statement = use->name->statement;
  return reference_writes(use) && is_scalar(use) && object_is_shared(use) &&
         statement->kind != NODE_DIRECTIVE &&
         !directive_around(statement, OMP_GUARD | OMP_SINGLE | OMP_MASTER | OMP_SECTION);
}

static bool calls_lock(const struct node *node) {
  EACH_TOKEN (token, node->body, node->end)
    if (token->length >= (int)strlen("lock_guard") &&
        token_in(token, "omp_set_lock omp_set_nest_lock pthread_mutex_lock lock_guard"))
      return true;
  return false;
}

static long score_writes(const struct side *side, const struct reference *variable,
                         const struct node *construct) {
  long score = 0;
  EACH_TOKEN (token, construct->body, construct->end) {
    if (token->text != variable->name->text || !token->reference ||
        !object_of(token->reference, side->frame) || !is_racing_write(token->reference))
      continue;
    const struct node *host = directive_around(token->statement, OMP_CONCURRENT);
    if (host && host->traits & (OMP_SHARED_LOOP | OMP_TEAM) &&
        node_contains(host, side->calls[0]) &&
        !node_contains(host, node_around(token->statement, NODE_CHOICE)) && !calls_lock(host))
      return CERTAIN_TO_RACE;
    score = LIKELY_TO_RACE;
  }
  return score;
}

// Compilers give a store the column of its operator, and a load that of its name or its last step.
static bool is_at_column(const struct side *side, const struct reference *use) {
  const struct frame *frame = side->frame;
  if (node_is_fortran(use->name->statement))
    return false;
  if (use->sign && use->sign->line == frame->line && use->sign->column == frame->column)
    return true;
  for (const struct token *at = use->first; at < use->end + (use->method ? 2 : 0);
       at = at < use->name ? at + 1 : token_after(at))
    if (at->line == frame->line && at->column == frame->column)
      return true;
  return false;
}

static bool is_in_method_of(const struct side *side, const char *class_name) {
  const char *function = side->access->site.stack.items->function;
  return class_name && function &&
         string_ends(string_slice(function, strcspn(function, "<")), class_name);
}

long fit_score(const struct race *race, const struct side *side, struct reference *use,
               const struct node *construct) {
  const struct object *object = object_of(use, side->frame);
  if (use->role == ROLE_DECLARED && !(object->attributes & IS_INITIALIZED))
    return IMPOSSIBLE;
  // Vectors and checked ranges are wider than one element.
  long size = side->access->size, own = object->shape.size;
  if (!side->in_library && size && own && own <= (long)sizeof(double) &&
      (size < own || (size > own && reference_is_whole(use))))
    return IMPOSSIBLE;
  long score = score_storage(race, side, use);
  if (score == IMPOSSIBLE)
    return score;
  long racing = construct && is_scalar(use) && object_is_shared(use) && !side->in_library
                    ? score_writes(side, use, construct)
                    : 0;
  bool writes = use->role != ROLE_READ || (side->in_library && (use->method || use->callee));
  if (side->writes ? writes : use->role != ROLE_WRITE)
    score += use->role == ROLE_PASSED && !side->in_library ? 0 : SAME_ACTION;
  else if (racing || score >= NAMED_BY_TSAN / 2 || side->in_library)
    score += OTHER_ACTION;
  else
    return IMPOSSIBLE;
  // Of a function's arguments, the first is the one that it writes, as a rule.
  if (side->in_library && use->callee && string_is(side->access->site.via, use->callee->text))
    score += side->writes == (use->first <= use->callee + 3) ? AT_THE_COLUMN : SAME_ACTION;
  if (side->in_library && use->method)
    score += SAME_ACTION;
  if (side->in_library && is_in_method_of(side, object->shape.class_name))
    score += IN_ITS_METHOD;
  return score + racing + (is_at_column(side, use) ? AT_THE_COLUMN : 0);
}
