#include "explain/proof/proof.h"

const struct node *construct_body(const struct node *construct) {
  const struct node *body = construct;
  for (long depth = 0; directive_loop(construct, depth); depth++)
    body = directive_loop(construct, depth);
  return body;
}

const char *only_accumulates(const struct node *node, const struct reference *use) {
  const char *sign = NULL;
  EACH_USE (other, node, use) {
    if (other->path != use->path && !reference_is_whole(use))
      continue;
    if (!other->reduction || other->path != use->path || (sign && other->reduction != sign))
      return NULL;
    sign = other->reduction;
  }
  return sign;
}

static const struct variable_record *facts_of(const struct node *construct, struct reference *use) {
  const struct variable_record *facts = NULL;
  for (long line = construct->first->line; !facts && line <= construct->body[-1].line; line++)
    facts = facts_variable(construct->tree->frame->module, construct->tree->source, line,
                           use->name->text);
  return object_is_scalar(use) ? facts : NULL;
}

// Whether the write always runs before the read, and takes the same elements.
static bool covers(const struct node *host, const struct reference *write,
                   const struct reference *read) {
  if (write->role != ROLE_WRITE || write->statement->body > read->name ||
      !reference_same_text(write, read))
    return false;
  const struct node *one = node_around(write->statement, NODE_LOOP);
  const struct node *other = node_around(read->statement, NODE_LOOP);
  for (; one != other && node_contains(host, one);
       one = node_around(one->parent, NODE_LOOP), other = node_around(other->parent, NODE_LOOP))
    if (!other || !tokens_same(one->first, one->body, other->first, other->body))
      return false;
  return true;
}

// Whether each run of the body writes the same elements of an array, and reads no others.
static bool fills_what_it_reads(const struct node *host, const struct reference *array) {
  const struct node *body = construct_body(host);
  EACH_USE (use, host, array) {
    bool is_covered =
        use->role == ROLE_WRITE || FIND_USE(write, host, array, covers(host, write, use));
    if (!is_covered || subscripts_vary(use, host) || use->path != use->name->text)
      return false;
    for (const struct node *node = use->statement; node != body; node = node->parent) {
      bool may_skip = node->kind == NODE_CHOICE && use->role != ROLE_READ;
      if (!node || may_skip || node->traits ||
          (node->kind == NODE_LOOP && !loop_is_fixed(node, host)))
        return false;
    }
  }
  return !node_find(body, "break continue exit cycle");
}

// After a barrier or the like, a thread may be meant to see what another has written with a second
// statement. The flow shows that each loop of the region starts afresh.
static bool is_own_in_region(const struct node *region, const struct reference *variable) {
  long writes = 0;
  bool is_outside_loops = false;
  EACH_USE (use, region, variable) {
    writes += use->role != ROLE_READ;
    is_outside_loops |= !node_contains(region, directive_around(use->statement, OMP_FOR));
  }
  return writes == 1 || !is_outside_loops || region->traits & (OMP_SECTIONS | OMP_TASK);
}

// A global is also within reach of the functions that the construct calls. One that other files
// see is within reach of any pointer.
static bool is_out_of_reach(const struct node *construct, struct reference *variable) {
  const struct object *object = variable->object;
  bool is_own = object->function == node_around(construct, NODE_FUNCTION) &&
                !(object->attributes & (IS_IN_COMMON | IS_EXTERN));
  if (is_own && !object->is_global)
    return true;
  if (!node_is_fortran(construct) && !(object->attributes & IS_STATIC) &&
      FIND_REFERENCE(use, construct->body, construct->end, object_of(use)->shape.indirect))
    return false;
  bool is_main_programs = is_own && token_is(object->function->first, "program");
  return is_main_programs || (object->declaration && plain_calls(construct, variable->name->text));
}

static struct usage usage_in_text(const struct node *construct, struct reference *variable) {
  const struct node *body = construct_body(construct);
  const struct node *function = node_around(construct, NODE_FUNCTION);
  struct flow flow = flow_through(body, variable);
  enum reach reach = plain_reach(variable, false, construct);
  struct usage usage = {.has_alias = reach == REACH_BY_ALIAS,
                        .is_read = flow.read,
                        .is_written = flow.first_write,
                        .is_read_first = flow.old_read || flow.opaque,
                        .is_always_written = flow.written == WRITTEN_SURELY,
                        .is_read_after = flow_is_live_after(construct, variable),
                        .accumulation = only_accumulates(construct, variable),
                        .flow = flow};
  bool is_in_nested = false;
  EACH_USE (use, construct, variable) {
    const struct node *inner =
        directive_around(use->statement, OMP_TEAM | OMP_TASK | OMP_TASKLOOP | OMP_TARGET);
    usage.is_needed_in_head |= use->name < body->body || use->name >= body->end;
    is_in_nested |= inner != construct && node_contains(construct, inner);
  }
  usage.is_proved = function && reach == REACH_BY_NAME && !is_in_nested && plain_text(function) &&
                    is_out_of_reach(construct, variable);
  if (usage.accumulation)
    usage.is_proved &=
        !FIND_USE(use, construct, variable, reference_writes(use) && !plain_accumulation(use));
  else
    usage.is_proved &= (usage.is_read_first || object_is_scalar(variable) ||
                        fills_what_it_reads(construct, variable)) &&
                       (body != construct || is_own_in_region(construct, variable));
  return usage;
}

static const char *operator_of(enum accumulation accumulation, bool fortran) {
  static const char *const of_c[] = {NULL, "+", "*", "&", "|", "^", "max", "min"};
  static const char *const of_fortran[] = {NULL, "+", "*", "iand", "ior", "ieor", "max", "min"};
  return accumulation ? string_keep((fortran ? of_fortran : of_c)[accumulation]) : NULL;
}

struct usage usage_of(const struct node *construct, struct reference *use) {
  struct usage text = usage_in_text(construct, use);
  const struct variable_record *facts = facts_of(construct, use);
  if (!facts || (text.is_proved && text.accumulation))
    return text;
  // In flang's IR, `associate` and `equivalence` leave no trace of the second name.
  bool has_alias =
      facts->flags & VARIABLE_ALIASED || (text.has_alias && node_is_fortran(construct));
  return (struct usage){
      .is_proved = !has_alias && !(facts->flags & (VARIABLE_IN_NESTED | VARIABLE_COMPOUND)) &&
                   !plain_has_conditional(construct),
      .has_alias = has_alias && text.has_alias,
      .is_needed_in_head = facts->flags & VARIABLE_IN_HEAD,
      .is_read = facts->flags & VARIABLE_READ,
      .is_written = facts->flags & VARIABLE_WRITTEN,
      .is_read_first = facts->flags & VARIABLE_READ_FIRST,
      .is_always_written = !(facts->flags & VARIABLE_LEFT_UNWRITTEN),
      .is_read_after = facts->flags & VARIABLE_READ_AFTER,
      .accumulation = operator_of(facts->accumulation, node_is_fortran(construct)),
      .flow = text.flow};
}

bool usage_refutes_accumulation(const struct node *construct, struct reference *use) {
  const struct variable_record *facts = facts_of(construct, use);
  return facts && !(facts->flags & VARIABLE_IN_NESTED) && !usage_of(construct, use).accumulation;
}
