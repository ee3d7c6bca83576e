// The evidence for a cure.
#pragma once

#include "explain/access/access.h"

// flow.c: whether code may read the value that a variable had before it, and what it leaves there.

enum written {
  WRITTEN_NEVER,
  WRITTEN_MAYBE,
  WRITTEN_IN_PART, // By the thread itself, and then in its share of a loop: a partial result.
  WRITTEN_SURELY,
};

struct flow {
  enum written written;                // At the end.
  const struct reference *first_write; // Or NULL.
  const struct reference *old_read;    // The first that may see the earlier value.
  bool surely_old;                     // No write can come before that read.
  bool read;                           // At all.
  bool opaque;                         // A jump, an unknown callee or a macro may hide a use.
};

// What is followed is the variable of `use`. A write to a part of an array or a structure counts as
// one to all of it.

// Through one run of what a node governs: an iteration of a loop, a region, a function's body.
struct flow flow_through(const struct node *node, struct reference *use);
// The same for the array that `use` is in or points to.
struct flow flow_of_elements(const struct node *node, struct reference *use);
// Whether code that names the variable may read what a construct leaves in it.
bool flow_is_live_after(const struct node *construct, struct reference *use);
// Through the code that may follow a node in its function.
struct flow flow_after(const struct node *node, struct reference *use);

// plain.c: when source text can serve as proof. Each test here lists what is known to be safe, so
// whatever the reader does not understand fails it.

#define KNOWN_CLAUSES                                                                              \
  "private firstprivate lastprivate shared reduction linear copyin default schedule collapse "     \
  "nowait ordered if num_threads num_teams thread_limit num_tasks grainsize proc_bind device "     \
  "map depend safelen simdlen"

// Whether the compiler saw these tokens as they stand: with no `#if`, no file included among them,
// and no name that may be a macro for more than a constant.
bool plain_tokens(struct token *first, struct token *end);
// The same for a node, which must also be no part of a template, whose types vary.
bool plain_text(const struct node *node);
bool plain_has_conditional(const struct node *node);
// Whether the node's statements run in the order that its tree shows.
bool plain_control(const struct node *node);
// Whether all that the node calls is known, and has no use of a name.
bool plain_calls(const struct node *node, const char *name);
// Whether the types in an accumulation let its steps be taken in any order.
bool plain_accumulation(const struct reference *target);

// How code may get at a variable in a construct.
enum reach {
  REACH_BY_NAME,
  REACH_BY_CALLEE, // It is passed to a function, which may use it or keep its address.
  REACH_BY_ALIAS,  // A pointer, a reference, a lambda or the like has it.
};

// With `elements`, the variable is the array that `use` points to.
enum reach plain_reach(const struct reference *use, bool elements, const struct node *construct);
// Of one reference.
enum reach plain_reach_of(const struct reference *use);

// mention.c: what is certain about a variable from the tokens that name it, in the order of the text.

struct token *mention_first(struct token *first, struct token *end,
                            const struct reference *variable);
// What a mention does to the variable itself, not to what that points to. ROLE_PASSED if that is not known.
enum role mention_role(const struct token *mention);
// Whether any token may give the variable a value that does not come from its old one.
bool mention_may_set(const struct token *token, const struct reference *variable);
// The read with which the statement of a first mention starts; else NULL, as for NULL.
struct reference *mention_read(const struct token *mention, const struct reference *variable);
// The call of `function` among these tokens, or one whose result a variable among them is given; or NULL.
const struct token *mention_of_result(struct token *first, struct token *end, const char *function);
// Gives false for a local that nothing can have set before the construct is first met.
bool may_have_value(const struct node *construct, const struct reference *variable);

// usage.c: how a construct uses a variable that is declared outside it. The table of facts tells
// that for a scalar. Else it comes from the text, which is proof only where it is plain.

struct usage {
  // Whether the rest is certain, and a clause on the construct would reach each use.
  bool is_proved;
  bool has_alias;         // Something holds its address, and would miss a copy.
  bool is_needed_in_head; // The directive or the loop's bounds use it.
  // These are about one run of the body: an iteration, a task, or a thread's part of a region.
  bool is_read, is_written, is_read_first, is_always_written;
  bool is_read_after;
  const char *accumulation; // The operator, if all of its uses accumulate with that.
  struct flow flow;         // What the text shows, for the lines to cite.
};

struct usage usage_of(const struct node *construct, struct reference *use);
// The operator if every use in `node` of the variable or array of `use` accumulates with it.
const char *only_accumulates(const struct node *node, const struct reference *use);
// Whether the facts show that the construct does more with a scalar than accumulate.
bool usage_refutes_accumulation(const struct node *construct, struct reference *use);
// The innermost of the loops that a directive shares out; or the directive, if it has none.
const struct node *construct_body(const struct node *construct);
