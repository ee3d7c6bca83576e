// What the accesses of a race are in the source, and what their references stand for.
#pragma once

#include "binary/binary.h"
#include "facts/facts.h"

// debug_info.c: variables in a binary's debug information. They are found by name and by the lines
// of their scope, not by address, which works alike in outlined, inlined and optimized code.

struct debug_variable {
  Dwarf_Die die;
  const char *file;
  int line;
  bool is_static; // It has one address for the whole run.
  bool is_thread_local;
  bool is_copy;       // What an outlined function has in its place.
  const char *common; // Its common block.
};

// Each of these looks in the code around a frame, and gives NULL if there is none. `name` is
// pooled. A local is declared in these lines of `file`; `this` is where its function starts.
const struct debug_variable *debug_find_local(const struct frame *frame, const char *name,
                                              const char *file, long first_line, long last_line);
const struct debug_variable *debug_find_global(const struct frame *frame, const char *name);
// The name of the variable at a byte of a common block, as the frame's file declares it.
const char *debug_common_member(const struct frame *frame, const char *block, long offset);
// If gcc built the frame's code, its name and flags; else NULL.
const char *debug_gcc_flags(const struct frame *frame);
// Whether the frame's unit has a variable, function, type or enumerator of this name.
bool debug_knows_name(const struct frame *frame, const char *name);
// The type of an entry, without typedefs and qualifiers. Gives false if it has none.
bool debug_type_of(Dwarf_Die *die, Dwarf_Die *type);
// Fills in where a variable or a member is declared.
void debug_locate(struct debug_variable *variable);

// shape.c: follows a reference's members and subscripts through the types of the debug information.

// What a reference denotes. All zero is unknown.
struct shape {
  bool known;      // Every step could be followed.
  bool indirect;   // A pointer, a C++ reference or a container lies on the way.
  long size;       // Of a number or a pointer.
  long total_size; // Of all of the variable that it starts from, if that is constant.
  bool is_number, is_pointer, is_array, is_bit_field;
  bool is_integer, is_signed, is_real; // A complex number counts as real, and has no `size`.
  bool is_packed;                      // An element of a vector<bool> or a bitset.
  bool is_static_member;               // Of a class.
  const char *container;  // The standard container that it is, or is an element of: "vector".
  const char *class_name; // Any other template that it is of, or calls: "normal_distribution".
  struct debug_variable member; // The last one on the way, if it has a line.
};

struct shape shape_of(const struct debug_variable *variable, const struct reference *use);
// Finds a member of the class that `object`, a `this`, points to.
bool shape_find_member(const struct debug_variable *object, const char *name,
                       struct debug_variable *member);

// object.c: what a reference stands for, from its declaration and the debug information, and who
// shares it.

struct object {
  // Of the variable that the reference starts from.
  bool is_variable;                    // False for a function or a macro, and for an unknown name.
  const struct reference *declaration; // If it is in the same file.
  const struct node *function;         // That it is local to.
  unsigned attributes;
  bool is_member; // Reached through `this`.
  bool is_global; // TSan names it so.
  const char *common;
  const char *file;
  long line;
  // Of what the whole reference denotes.
  struct shape shape;
};

// It is looked up in the unit of the tree's frame, once.
const struct object *object_of(const struct reference *use);
// Whether the reference denotes the variable's own storage, which a clause could privatize.
bool object_is_direct(const struct object *object);
// Whether the threads or tasks that run the reference use one copy of its variable.
bool object_is_shared(const struct reference *use);
// The same, as if the reference stood at `place`.
bool object_is_shared_at(const struct reference *use, const struct node *place);
// Whether it is all of a variable that is no array.
bool object_is_scalar(const struct reference *use);
bool object_same_variable(const struct reference *one, const struct reference *other);
// Whether `use` is a use of the same variable as `variable`, and no declaration.
bool object_is_used_by(const struct reference *variable, const struct reference *use);

// Both look at the uses of a variable in what a node governs.
#define EACH_USE(use, node, variable)                                                              \
  EACH_REFERENCE (use, (node)->body, (node)->end)                                                  \
    for (bool use##_fits = object_is_used_by(variable, use); use##_fits; use##_fits = false)
#define FIND_USE(use, node, variable, condition)                                                   \
  FIND_REFERENCE(use, (node)->body, (node)->end, object_is_used_by(variable, use) && (condition))

// subscripts.c: what decides which element of an array a reference takes.

// Whether a subscript is the loop's index, give or take a constant.
bool subscripts_have_index(const struct reference *use, const struct node *loop);
// The same for each loop of a directive, so that no two iterations take the same element.
bool subscripts_are_own(const struct reference *use, const struct node *directive);
// Whether a subscript depends on anything but constants, variables that `node` does not write, and
// the indices of loops inside it that have such bounds.
bool subscripts_vary(const struct reference *use, const struct node *node);
// Whether a subscript may be made from what tells one run of `node` from another: the index of a
// shared loop, the thread's number, a parameter, a call's result, or a value that an earlier run
// left.
bool subscripts_follow_work(const struct reference *use, const struct node *node);
// Whether a loop counts through the same values whenever, and by whichever thread, `node` is run.
bool loop_is_fixed(const struct node *loop, const struct node *node);

// Whether `node` assigns to the variable, or lets a callee do so.
bool node_changes(const struct node *node, const struct reference *variable);

// race.c: a race's accesses, each matched with the statement and the reference that made it.

// In tokens; it bounds the work for one finding in generated code.
enum { LARGEST_FUNCTION = 50000, MOST_CALLS = 16 };

struct side {
  struct access *access;
  const struct frame *frame; // The user's innermost.
  bool writes;
  bool in_library; // A library function or an assignment operator made the access for that frame.
  struct reference *use;      // NULL if none fits.
  const char *unwritten_name; // Of its variable, where only a macro names that.
  // The statement, then those that called it. The first is NULL if its source is not at hand.
  struct node *calls[MOST_CALLS];
  const struct frame *frames[MOST_CALLS];
  size_t call_count;
};

struct race {
  struct finding *finding;
  LIST(struct side) sides;      // One for each access; at least two.
  struct side *subject, *other; // The reported pair. The subject names the memory.
  struct reference *use;        // The subject's, like the statement.
  struct node *statement;
  bool guess;
};

// NULL for a system header, and without the source.
struct node *frame_statement(const struct frame *frame);
// The same, and gives the tree that frame.
struct node *frame_focus(const struct frame *frame);
// Gives the trees of the side's calls its frames.
void side_focus(const struct side *side);
struct race race_open(struct finding *finding);

// The innermost directive with one of `traits` around the access or a call on the way to it, as far
// as the region or task that the thread was running.
struct node *side_directive(const struct side *side, unsigned traits);
// The statement at which that search ends, or NULL.
const struct node *side_call_within(const struct side *side, unsigned traits);
// Where `use` is a parameter of the function at `depth` in the calls, what its caller passed.
struct reference *side_argument(const struct side *side, const struct reference *use, size_t depth);
// The reference in the region that the side's one stands for, through any parameters; or NULL.
struct reference *side_use_in_region(const struct side *side);
// The region around the innermost one, in its function or in a caller; or NULL.
const struct node *side_outer_team(const struct side *side);
// Whether each team that comes to the statement has one thread run it for all. `callers`, if not
// NULL, is a side whose calls lead to the statement's function.
bool statement_runs_once(const struct node *statement, const struct side *callers);
// The statements of both sides in the innermost function that they share and that has a construct.
bool race_meet(const struct side *one, const struct side *other, struct node *statements[2]);
// "line 12", or "other.c:12" for a file that is not the subject's.
const char *race_line(const struct race *race, const struct node *node);

// naming.c: matches the accesses of a race with references in the source.

// Chooses each side's reference, and the subject.
void naming_choose(struct race *race);

// storage.c: whether a reference agrees with what TSan tells of the memory: its size, storage and
// name.

// The reference's object must be known.
bool storage_fits(const struct race *race, const struct side *side, const struct reference *use);
bool storage_is_named(const struct race *race, const struct side *side,
                      const struct reference *use);
// The name in the source of the global that TSan names, or of the variable in its common block.
const char *storage_global_name(const struct race *race, const struct side *side);

// origin.c: the user's line behind a heap block.

// A token on that line, or NULL if the allocation's stack has no source.
const struct token *origin_find(const struct race *race);
