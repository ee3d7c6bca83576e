#include "explain/proof/proof.h"

enum { DEEPEST_CALL = 3 };

struct walk {
  struct flow flow;
  struct reference *subject;
  bool elements; // It stands for the array that it is in or points to.
  bool whole;    // The subject is a scalar, so that a write in a loop of no iterations counts.
  bool leaves;   // A `continue` or `return` may have skipped the writes so far.
  int depth;
};

static void walk_node(struct walk *walk, const struct node *node);
static struct flow walk_through(const struct node *node, struct walk walk);

static struct walk start_walk(struct reference *use, bool elements, int depth) {
  bool whole = !object_of(use)->shape.is_array && !use->subscripted;
  bool is_in_macro =
      table_get(&use->statement->tree->tokens.macro_words, NAME_KEY(use->name->text));
  return (struct walk){{.opaque = is_in_macro}, use, elements, whole, .depth = depth};
}

static void note_read(struct walk *walk, const struct reference *use) {
  struct flow *flow = &walk->flow;
  flow->read = true;
  // A thread may go on with its partial result, or add it to a total under a guard.
  bool is_own = flow->written == WRITTEN_SURELY ||
                (flow->written == WRITTEN_IN_PART &&
                 (use->reduction || directive_around(use->statement, OMP_GUARD)));
  if (!is_own && !flow->old_read) {
    flow->old_read = use;
    flow->surely_old = flow->written == WRITTEN_NEVER && !use->callee;
  }
}

static void note_write(struct walk *walk, const struct reference *use, enum written written) {
  if (!walk->flow.first_write)
    walk->flow.first_write = use;
  if (written > walk->flow.written && (use->role != ROLE_UPDATE || !walk->flow.written))
    walk->flow.written = use->role == ROLE_UPDATE ? WRITTEN_MAYBE : written;
}

// Gives whether the callee is known.
static bool note_libc_call(struct walk *walk, const struct reference *argument) {
  static const char readers[] = "strlen strnlen strcmp strncmp memcmp atoi atof puts fputs fopen";
  const struct token *callee = argument->callee;
  bool fills = callee && token_in(callee, "memset memcpy sprintf snprintf strcpy strncpy");
  bool is_known = fills || (callee && token_in(callee, readers));
  if (fills && argument->first <= callee + 3)
    note_write(walk, argument, WRITTEN_SURELY);
  else if (is_known)
    note_read(walk, argument);
  return is_known;
}

// Follows the subject into a function of the same file.
static void note_call(struct walk *walk, const struct reference *argument) {
  const struct node *function = function_named(argument->callee);
  const struct reference *parameter = reference_parameter(argument, function);
  struct reference *use = parameter ? FIND_USE(first, function, parameter, true) : NULL;
  if (!use || walk->depth == DEEPEST_CALL) {
    if (!note_libc_call(walk, argument) && (use || !parameter))
      walk->flow.opaque = true;
    return;
  }
  struct flow inner =
      walk_through(function, start_walk(use, !(parameter->attributes & IS_ALIAS), walk->depth + 1));
  walk->flow.opaque = walk->flow.opaque || inner.opaque ||
                      (inner.first_write && subscripts_follow_work(inner.first_write, function));
  if (inner.old_read)
    note_read(walk, argument);
  if (inner.first_write)
    note_write(walk, argument, inner.written ? inner.written : WRITTEN_MAYBE);
}

// What a reference does to the subject itself, as opposed to memory that the subject points to.
static enum role role_for(const struct walk *walk, struct reference *use) {
  if (use->role == ROLE_DECLARED || !object_same_variable(use, walk->subject) ||
      (walk->elements && use->path != walk->subject->path && !walk->depth))
    return ROLE_DECLARED;
  const struct shape *shape = &object_of(use)->shape;
  if (walk->elements && !use->fortran && shape->is_pointer && !shape->indirect && !use->callee)
    return use->role == ROLE_READ ? ROLE_PASSED : ROLE_DECLARED;
  if (!walk->elements && shape->indirect && !(use->object->attributes & IS_ALIAS))
    return ROLE_READ;
  if (use->method && token_in(use->method, "clear assign"))
    return walk->elements ? ROLE_WRITE : ROLE_PASSED;
  if (use->role != ROLE_READ)
    return use->role;
  bool is_address = !use->fortran && (shape->is_array || (walk->elements && shape->is_pointer));
  const struct reference *parameter = reference_parameter(use, function_named(use->callee));
  bool is_by_reference = parameter && parameter->attributes & IS_ALIAS;
  return is_address || use->method || is_by_reference ? ROLE_PASSED : ROLE_READ;
}

// Within an expression, reads come first.
static void walk_expression(struct walk *walk, struct token *first, struct token *end,
                            enum written written) {
  const char *name = walk->subject->name->text;
  const struct reference *write = NULL;
  EACH_TOKEN (token, first, end) {
    if (token->kind == TOKEN_SIGN && !write && token_in(token, "? && ||"))
      written = WRITTEN_MAYBE;
    enum role role =
        token->text == name && token->reference ? role_for(walk, token->reference) : ROLE_DECLARED;
    if (role == ROLE_READ || role == ROLE_UPDATE)
      note_read(walk, token->reference);
    if (role == ROLE_WRITE || role == ROLE_UPDATE)
      write = token->reference;
    if (role == ROLE_PASSED)
      note_call(walk, token->reference);
  }
  if (write)
    note_write(walk, write, written);
}

static void walk_head(struct walk *walk, const struct node *node) {
  struct token *at = node->first, *end = node->body;
  if (token_in(at, "continue cycle return") && walk->flow.written != WRITTEN_SURELY)
    walk->leaves = true;
  if (token_is(at, "for") && token_opens(at + 1) && !node_is_fortran(node))
    end = (++at)->partner, at++;
  // The step of a `for` comes after its body.
  for (long part = 0; at < end; at++) {
    struct token *stop = token_find(at, end, node_is_fortran(node) ? ";" : "; ,");
    walk_expression(walk, at, stop, part < 2 ? WRITTEN_SURELY : WRITTEN_MAYBE);
    part += token_is(at = stop, ";");
  }
}

static void walk_children(struct walk *walk, const struct node *node) {
  enum written at_start = walk->flow.written;
  EACH_CHILD (child, node) {
    if (child->traits & OMP_SECTION && walk->flow.written > at_start)
      walk->flow.written = at_start ? at_start : WRITTEN_MAYBE;
    walk_node(walk, child);
  }
}

static void walk_choice(struct walk *walk, const struct node *node) {
  enum written at_start = walk->flow.written, most = at_start;
  enum written least = node->exhaustive ? WRITTEN_SURELY : at_start;
  EACH_CHILD (child, node) {
    if (child->first == child->end && child->next) // Before the first `case`.
      continue;
    walk->flow.written = at_start;
    walk_node(walk, child);
    least = walk->flow.written < least ? walk->flow.written : least;
    most = walk->flow.written > most ? walk->flow.written : most;
  }
  walk->flow.written = !walk->whole ? most : least || !most ? least : WRITTEN_MAYBE;
}

static void walk_directive(struct walk *walk, const struct node *node) {
  const char *name = walk->subject->name->text;
  struct flow *flow = &walk->flow;
  if (node->traits == OMP_SIMD && directive_has_index(node, name)) {
    walk_head(walk, directive_loop(node, 0));
    return;
  }
  if (!walk->elements &&
      (directive_lists(node, PRIVATIZING_CLAUSES, name) || directive_has_index(node, name)))
    return;
  struct flow before = *flow;
  flow->first_write = NULL;
  walk_children(walk, node);
  // After these, the value that matters may be another thread's.
  bool hands_over = node->traits & OMP_BARRIER || token_is(node->first + 1, "flush") ||
                    (flow->first_write && node->traits & ~(OMP_SIMD | OMP_TASKGROUP | OMP_SCOPE));
  if (hands_over && flow->written)
    flow->written = node->traits & OMP_FOR && before.written >= WRITTEN_IN_PART ? WRITTEN_IN_PART
                                                                                : WRITTEN_MAYBE;
  flow->first_write = before.first_write ? before.first_write : flow->first_write;
}

static void walk_node(struct walk *walk, const struct node *node) {
  walk_head(walk, node);
  enum written at_start = walk->flow.written;
  if (node->kind == NODE_CHOICE) {
    walk_choice(walk, node);
  } else if (node->kind == NODE_DIRECTIVE) {
    walk_directive(walk, node);
  } else if (node->kind == NODE_BLOCK) {
    walk_children(walk, node);
  } else if (node->kind == NODE_LOOP) {
    bool leaves = walk->leaves;
    walk_children(walk, node);
    walk->leaves = leaves || (walk->leaves && node_find(node, "return"));
    if (walk->whole && walk->flow.written > at_start)
      walk->flow.written = at_start ? at_start : WRITTEN_MAYBE;
  }
}

static struct flow walk_through(const struct node *node, struct walk walk) {
  walk_children(&walk, node);
  walk.flow.opaque = walk.flow.opaque || !plain_control(node) || plain_has_conditional(node);
  if (walk.leaves && walk.flow.written)
    walk.flow.written = WRITTEN_MAYBE;
  return walk.flow;
}

struct flow flow_through(const struct node *node, struct reference *use) {
  return walk_through(node, start_walk(use, false, 0));
}

struct flow flow_of_elements(const struct node *node, struct reference *use) {
  return walk_through(node, start_walk(use, true, 0));
}

struct flow flow_after(const struct node *node, struct reference *use) {
  struct walk walk = start_walk(use, false, 0);
  for (; node->parent && node->kind != NODE_FUNCTION; node = node->parent) {
    for (const struct node *next = node->next; next && node->parent->kind != NODE_CHOICE;
         next = next->next)
      walk_node(&walk, next);
    // A `break` or a `continue` may have skipped the writes at this level.
    walk.flow.written = WRITTEN_NEVER;
    if (node->parent->kind == NODE_LOOP)
      walk_node(&walk, node->parent);
    walk.flow.written = WRITTEN_NEVER;
  }
  return walk.flow;
}

bool flow_is_live_after(const struct node *construct, struct reference *use) {
  const struct object *object = object_of(use);
  const struct node *function = node_around(construct, NODE_FUNCTION);
  struct flow flow = flow_after(construct, use);
  if (flow.old_read || flow.opaque || object->function != function || !function ||
      !plain_control(function) ||
      object->attributes & (IS_ALIAS | IS_IN_COMMON | IS_TARGET | IS_EXTERN) ||
      (function->name && function->name->text == use->name->text))
    return true;
  return object->is_global && !token_is(function->first, "program") &&
         flow_through(function, use).old_read;
}
