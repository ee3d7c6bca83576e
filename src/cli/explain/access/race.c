#include "explain/access/access.h"

struct node *frame_statement(const struct frame *frame) {
  const struct tree *tree = frame && frame->file && !frame->system ? tree_open(frame->file) : NULL;
  return tree && frame->line ? tree_statement_at(tree, frame->line, frame->column) : NULL;
}

struct node *frame_focus(const struct frame *frame) {
  struct node *statement = frame_statement(frame);
  if (statement)
    statement->tree->frame = frame;
  return statement;
}

// What such an operator does to its object is the work of the statement that uses it.
static bool is_in_assignment_operator(const struct node *statement) {
  const struct node *function = node_around(statement, NODE_FUNCTION);
  return function && function->name && token_is(function->name, "operator") &&
         token_in(function->name + 1, "= += -= *= /= &= |= ^= ++ --") &&
         !directive_around(statement, OMP_CONCURRENT);
}

static void open_side(struct side *side, struct access *access) {
  const struct site *site = &access->site;
  *side = (struct side){.access = access,
                        .frame = site_frame(site),
                        .writes = string_is(access->action, "write"),
                        .call_count = 1};
  // A saved result may be older than the source.
  if (!side->frame || !side->frame->file ||
      !string_is(site->source ? site->source : "",
                 site->line ? source_line(source_open(side->frame->file), site->line) : ""))
    return;
  const struct frame *end = site->stack.items + site->stack.count;
  while (side->frame + 1 != end && frame_statement(side->frame + 1) &&
         is_in_assignment_operator(frame_statement(side->frame)))
    side->frame++;
  side->in_library = site->via || side->frame != site->stack.items;
  side->calls[0] = frame_statement(side->frames[0] = side->frame);
  for (const struct frame *frame = side->frame + 1; frame != end && side->call_count < MOST_CALLS;
       frame++) {
    side->calls[side->call_count] = frame_statement(frame);
    if (side->calls[side->call_count])
      side->frames[side->call_count++] = frame;
  }
}

void side_focus(const struct side *side) {
  for (size_t i = side->call_count; i--;)
    if (side->calls[i])
      side->calls[i]->tree->frame = side->frames[i];
}

struct race race_open(struct finding *finding) {
  struct race race = {.finding = finding};
  LIST_EACH (access, finding->accesses)
    open_side(LIST_ADD(race.sides), access);
  while (race.sides.count < 2)
    LIST_ADD(race.sides)->call_count = 1;
  return race;
}

const struct node *side_call_within(const struct side *side, unsigned traits) {
  for (size_t i = 0; i < side->call_count; i++)
    if (directive_around(side->calls[i], traits | OMP_TEAM | OMP_TASK))
      return side->calls[i];
  return NULL;
}

struct node *side_directive(const struct side *side, unsigned traits) {
  struct node *directive =
      directive_around(side_call_within(side, traits), traits | OMP_TEAM | OMP_TASK);
  return directive && directive->traits & traits ? directive : NULL;
}

// What these tokens pass for a parameter, unless they call its function twice.
static struct reference *only_argument(const struct object *parameter, struct token *first,
                                       struct token *end) {
  struct reference *found = NULL;
  long count = 0;
  EACH_REFERENCE (argument, first, end)
    if (reference_parameter(argument, parameter->function) == parameter->declaration && !count++)
      found = argument;
  return count == 1 ? found : NULL;
}

struct reference *side_argument(const struct side *side, const struct reference *use,
                                size_t depth) {
  const struct object *object = use->object;
  if (!(object->attributes & IS_PARAMETER) || !object->function || !object->function->name)
    return NULL;
  while (depth < side->call_count && node_contains(object->function, side->calls[depth]))
    depth++;
  if (depth == side->call_count || !side->calls[depth])
    return NULL;
  // Without a column, the call may be in any statement of its line.
  const struct node *call = side->calls[depth];
  const struct frame *frame = side->frames[depth];
  struct token *line_end = tree_token_at(call->tree, frame->line + 1);
  struct reference *found = only_argument(
      object, call->first, frame->column || call->body > line_end ? call->body : line_end);
  // gcc may give a call that it has inlined another line of the construct.
  const struct node *construct = directive_around(call, OMP_CONCURRENT);
  if (!found && !frame->column && construct)
    found = only_argument(object, construct->body, construct->end);
  if (found)
    object_of(found);
  return found;
}

struct reference *side_use_in_region(const struct side *side) {
  struct reference *use = side->use;
  for (size_t depth = 0; use && !directive_around(use->statement, OMP_CONCURRENT);)
    use = side_argument(side, use, depth++);
  return use;
}

const struct node *side_outer_team(const struct side *side) {
  const struct node *inner = NULL;
  for (size_t i = 0; i < side->call_count; i++)
    EACH_DIRECTIVE_AROUND (team, side->calls[i], OMP_TEAM) {
      if (inner && team != inner)
        return team;
      inner = team;
    }
  return NULL;
}

bool statement_runs_once(const struct node *statement, const struct side *callers) {
  unsigned divided = 0;
  for (size_t i = 0; i < (callers ? callers->call_count : 1); i++) {
    const struct node *call = i ? callers->calls[i] : statement;
    // A region's start is a frame of its own, in the same function.
    if (i && node_around(call, NODE_FUNCTION) == node_around(callers->calls[i - 1], NODE_FUNCTION))
      continue;
    EACH_DIRECTIVE_AROUND (directive, call, ~0U) {
      divided |= directive->traits;
      if ((directive->traits & OMP_PARALLEL && !(divided & (OMP_WORKSHARING | OMP_MASTER))) ||
          (directive->traits & OMP_TEAMS && !(divided & OMP_DISTRIBUTE)))
        return false;
      divided &= directive->traits & OMP_PARALLEL ? OMP_DISTRIBUTE : ~0U;
    }
  }
  return true;
}

bool race_meet(const struct side *one, const struct side *other, struct node *statements[2]) {
  for (size_t sum = 0; sum + 1 < one->call_count + other->call_count; sum++)
    for (size_t i = 0; i <= sum && i < one->call_count; i++) {
      statements[0] = one->calls[i];
      statements[1] = sum - i < other->call_count ? other->calls[sum - i] : NULL;
      const struct node *function = node_around(statements[0], NODE_FUNCTION);
      if (function && function == node_around(statements[1], NODE_FUNCTION) &&
          (directive_around(statements[0], OMP_CONCURRENT | OMP_MASTER) ||
           directive_around(statements[1], OMP_CONCURRENT | OMP_MASTER)))
        return true;
    }
  return false;
}

const char *race_line(const struct race *race, const struct node *node) {
  const struct node *own = race->subject->calls[0];
  return own && own->tree == node->tree
             ? string_format("line %d", node->first->line)
             : string_format("%s:%d", path_name(node->tree->file), node->first->line);
}
