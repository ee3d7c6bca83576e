// The one reader of the user's files: their lines, tokens, statements, directives and variables.
#pragma once

#include "base/base.h"

// source.c: source files, each read once.

struct source {
  const char *path;     // Relative to the source root if it is below it, else absolute.
  struct text contents; // Empty if the file cannot be read.
  uint64_t digest;
  long modified; // In nanoseconds since 1970.
  LIST(size_t) line_starts;
  size_t mappings_tried;
};

// Without this, the root is the Git work tree around the current folder, or else that folder.
void source_set_root(const char *folder);
const char *source_root(void);
// The top of the Git work tree that holds an absolute folder, or NULL.
const char *source_work_tree_around(const char *folder);
// Notes that the files which a build recorded below the folder `recorded` lie below `actual`.
void source_map_folder(const char *recorded, const char *actual);
// Where a recorded file is now, or else its own name.
const char *source_locate(const char *file);
const struct source *source_open(const char *file);
// A line without its end, or NULL. Lines count from 1.
const char *source_line(const struct source *source, long line);

bool fortran_is_source(const char *file);
// `module::procedure`. `file` is where the symbol is used, if known; other languages' symbols and
// NULL come back as they are.
const char *fortran_procedure_name(const char *symbol, const char *file);
// The same for a variable; a common block is `/name/`.
const char *fortran_variable_name(const char *symbol, const char *file);

// suppressions.c: ThreadSanitizer's suppression files.

struct suppression {
  const char *type;
  const char *pattern;
};

struct suppressions {
  LIST(struct suppression) rules;
};

// Adds a file's rules; false after a message.
bool suppressions_read(struct suppressions *suppressions, const char *path);
// Writes them in the strict form that the sanitizer takes; false after a message.
bool suppressions_write(const struct suppressions *suppressions, const char *path);

// token.c: a file as tokens, without comments and continuation marks. Macros are not expanded.

enum token_kind {
  TOKEN_EDGE, // Before the first token and after the last, so that each has neighbours.
  TOKEN_NAME,
  TOKEN_LITERAL,
  TOKEN_SIGN,
  TOKEN_DIRECTIVE, // `#pragma omp` or `!$omp`. Its partner is the break that ends it.
  TOKEN_BREAK,     // The end of a directive or of a Fortran statement.
};

// What a name stands for, by the `#define` lines of its own file.
enum macro { NO_MACRO, MACRO_CODE, MACRO_CONSTANT, MACRO_INTEGER };

struct token {
  enum token_kind kind;
  int line, column, length; // In bytes; lines and columns count from 1.
  const char *text;         // Pooled; in lower case for Fortran.
  const char *start;        // In the file.
  bool uneditable;          // In `_Pragma`, or in one of several branches of an `#if`.
  enum macro macro;
  int value;             // Of an integer, or of a macro for one.
  struct token *partner; // Of a bracket.
  struct node *statement;
  struct reference *reference; // The one whose variable this token names.
};

struct conditional {
  size_t first; // Token.
  bool is_dead, has_else;
};

struct tokens {
  LIST(struct token) list;
  bool fortran, fixed_form;
  struct table macros;           // By the name as it is spelled.
  struct table macro_words;      // The names that they use.
  LIST(long) preprocessor_lines; // Other than pragmas.
  bool has_include;
  // Used while reading.
  int line;
  const char *line_start;
  LIST(struct conditional) conditionals; // Each open `#if`.
};

// The key of a token's text in a table.
#define NAME_KEY(text) NUMBER_KEY((uintptr_t)(text))

void tokens_read(struct tokens *tokens, const char *code, const char *file);
// c_tokens.c and fortran_tokens.c fill in tokens that have only their first edge.
void tokens_read_c(struct tokens *tokens, const char *code);
void tokens_read_fortran(struct tokens *tokens, const char *code, const char *file);

// For those two. Each gives the first byte that it has not read.
struct token *tokens_add(struct tokens *tokens, enum token_kind kind, const char *at, size_t size);
const char *tokens_take(struct tokens *tokens, const char *at);
const char *tokens_pass(struct tokens *tokens, const char *at, size_t size);
// The rest of a line that C's rules continue, or up to the byte `last`, and then a break.
const char *tokens_take_line(struct tokens *tokens, const char *at, char last);
// preprocessor.c. `at` follows the `#` of a line that is not an OpenMP directive.
const char *preprocessor_take_line(struct tokens *tokens, const char *at);

#define ORDERINGS "< > <= >= .lt. .gt. .le. .ge."

bool token_is(const struct token *token, const char *text);
// `texts` are separated by spaces.
bool token_in(const struct token *token, const char *texts);
bool token_is_integer(const struct token *token);
bool token_opens(const struct token *token);
// The next token at the same depth of brackets.
struct token *token_after(const struct token *token);
// The first of `texts` at the depth of `first`, or else `end`.
struct token *token_find(const struct token *first, const struct token *end, const char *texts);
// Whether two runs of tokens read the same.
bool tokens_same(const struct token *one, const struct token *one_end, const struct token *other,
                 const struct token *other_end);
// From `first` up to `end` as the user wrote them, on one line.
const char *tokens_spell(const struct token *first, const struct token *end);
const char *token_spell(const struct token *token);

// tree.c: the statements of a file, nested as functions, blocks, branches, loops and constructs.
// Any text gives a tree; what is not understood becomes a simple statement.

enum node_kind {
  NODE_SIMPLE,
  NODE_BLOCK,
  NODE_CHOICE, // `if`, `switch`, `select`: at most one of its children runs.
  NODE_LOOP,
  NODE_FUNCTION, // Lambdas and Fortran's program units too.
  NODE_DIRECTIVE,
};

struct node {
  enum node_kind kind;
  struct tree *tree;
  struct node *parent, *child, *last_child, *next;
  // Its head, such as `if (x)`, runs from `first` up to `body`, and the whole of it up to `end`.
  struct token *first, *body, *end;
  bool exhaustive;          // Of a choice: one child always runs.
  unsigned traits;          // Of a directive; see directive.h.
  struct token *clauses;    // Of a directive: what follows its name.
  struct token *closing;    // Fortran's `!$omp end ...`.
  struct token *index;      // Of a counting loop.
  struct token *name;       // Of a function.
  struct table declared;    // The references that declare names in this scope.
  struct clause_plan *plan; // Kept here by cure/clauses.c.
};

struct tree {
  const char *file;
  const struct source *source;
  const struct frame *frame; // One in code that was compiled from it; kept here by explain/.
  struct tokens tokens;
  struct node root;
  LIST(struct node *) directives; // Those that govern a statement, in the order of the file.
  struct table threadprivate;     // By the name of a variable or a common block.
  struct table functions;         // By name.
};

// NOLINTBEGIN(bugprone-macro-parentheses,bugprone-assignment-in-if-condition,bugprone-inc-dec-in-conditions)
#define EACH_TOKEN(at, first, end) for (struct token *at = (first); (at) < (end); (at)++)
#define EACH_REFERENCE(use, first, end)                                                            \
  EACH_TOKEN (use##_token, first, end)                                                             \
    for (struct reference *use = use##_token->reference; use; (use) = NULL)
#define EACH_CHILD(inner, parent)                                                                  \
  for (struct node *inner = (parent)->child; inner; inner = inner->next)
// From the node itself outwards, within its function.
#define EACH_DIRECTIVE_AROUND(directive, inner, traits)                                            \
  for (struct node *directive = directive_around(inner, traits); directive;                        \
       directive = directive_around(directive->parent, traits))

// Like LIST_FIND, these give the first one of which the condition holds, or NULL.
#define FIND_TOKEN(at, first, end, condition)                                                      \
  __extension__({                                                                                  \
    struct token *at = (first);                                                                    \
    while (at < (end) && !(condition))                                                             \
      at++;                                                                                        \
    at < (end) ? at : NULL;                                                                        \
  })
#define FIND_REFERENCE(use, first, end, condition)                                                 \
  __extension__({                                                                                  \
    struct reference *use = NULL;                                                                  \
    FIND_TOKEN(use##_token, first, end, (use = use##_token->reference) && (condition)) ? use       \
                                                                                       : NULL;     \
  })
// NOLINTEND(bugprone-macro-parentheses,bugprone-assignment-in-if-condition,bugprone-inc-dec-in-conditions)

// The first token on this line or a later one.
struct token *tree_token_at(const struct tree *tree, long line);
// The statement that has the token at this place or, for column 0, the first on this line.
struct node *tree_statement_at(const struct tree *tree, long line, long column);
// The innermost directive whose own lines or whose statement take in this line. NULL if there is
// none, or no tree.
struct node *tree_directive_at(const struct tree *tree, long line);

bool node_is_fortran(const struct node *node);
bool node_contains(const struct node *outer, const struct node *inner);
// The node itself or the innermost one around it of this kind, within its function; or NULL.
struct node *node_around(const struct node *node, enum node_kind kind);
// The innermost node that contains both, or NULL.
struct node *node_common(const struct node *one, const struct node *other);
// The child of `outer` that contains `inner`, or NULL.
struct node *node_child_toward(const struct node *outer, const struct node *inner);
// The first of these words or signs anywhere in the node, or NULL.
struct token *node_find(const struct node *node, const char *words);
// The function that a token names, the root if the file has several of that name; or NULL, as for NULL.
const struct node *function_named(const struct token *name);

// parse.c: makes the tree.

// Each file is parsed once, and its tree is never freed. NULL if it cannot be read.
struct tree *tree_open(const char *file);
// The tree of `code`, which must outlive it. The name `file` tells only the language.
struct tree *tree_read(const char *file, const char *code);

// For the two parsers.
enum { DEEPEST_NESTING = 200 };
void tree_parse_c(struct tree *tree);
void tree_parse_fortran(struct tree *tree);
struct node *node_add(struct node *parent, enum node_kind kind, struct token *first,
                      struct token *body);

// directive.c: what an OpenMP directive is, and what its clauses list.

// A combined construct has the traits of each of its parts.
enum trait {
  OMP_PARALLEL = 1 << 0,
  OMP_TEAMS = 1 << 1,
  OMP_TARGET = 1 << 2,
  OMP_FOR = 1 << 3, // `do` and `loop` too.
  OMP_DISTRIBUTE = 1 << 4,
  OMP_TASKLOOP = 1 << 5,
  OMP_SIMD = 1 << 6, // Loop transformations too.
  OMP_SECTIONS = 1 << 7,
  OMP_SECTION = 1 << 8,
  OMP_SINGLE = 1 << 9,
  OMP_WORKSHARE = 1 << 10,
  OMP_MASTER = 1 << 11, // `masked` too.
  OMP_TASK = 1 << 12,
  OMP_TASKGROUP = 1 << 13,
  OMP_CRITICAL = 1 << 14,
  OMP_ATOMIC = 1 << 15,
  OMP_ORDERED = 1 << 16,
  OMP_SCOPE = 1 << 17,
  OMP_BARRIER = 1 << 18,
  OMP_TASKWAIT = 1 << 19,
  OMP_STANDALONE = 1 << 20, // It governs no statement.
  OMP_END = 1 << 21,

  OMP_TEAM = OMP_PARALLEL | OMP_TEAMS,
  OMP_SHARED_LOOP = OMP_FOR | OMP_DISTRIBUTE | OMP_TASKLOOP,
  OMP_WORKSHARING = OMP_FOR | OMP_SECTIONS | OMP_SINGLE | OMP_WORKSHARE,
  OMP_GUARD = OMP_CRITICAL | OMP_ATOMIC | OMP_ORDERED,
  // Constructs whose code may run beside other code.
  OMP_CONCURRENT = OMP_TEAM | OMP_SHARED_LOOP | OMP_WORKSHARING | OMP_TASK,
};

#define PRIVATIZING_CLAUSES "private firstprivate lastprivate reduction in_reduction linear"

unsigned directive_traits(const struct token *sentinel);
struct token *directive_first_clause(const struct token *sentinel);
// "parallel for", as the user wrote it.
const char *directive_name(const struct node *directive);
// The whole directive on one line, without comments; Fortran's is in lower case.
const char *directive_spell(const struct node *directive);
// The node itself or the innermost directive around it with one of `traits`, within its function.
struct node *directive_around(const struct node *node, unsigned traits);
// The name of the first of `clauses`, on the directive or on its Fortran `end`; or NULL.
struct token *directive_clause(const struct node *directive, const char *clauses);
// The first item in the brackets of a clause, past any modifiers.
struct token *clause_items(const struct token *clause);
// Where one of `clauses` lists the variable, or NULL.
struct token *directive_lists(const struct node *directive, const char *clauses, const char *name);
// The name of the clause that lists such an item.
struct token *clause_around(const struct token *item);
// The loop at `depth`, from 0, among those that the directive governs; or NULL, as for NULL.
struct node *directive_loop(const struct node *directive, long depth);
bool directive_has_index(const struct node *directive, const char *name);

// reference.c: the uses of variables, such as `grid->halo[i].count`, and what each does.

enum role {
  ROLE_READ,
  ROLE_WRITE,
  ROLE_UPDATE,   // Read, then written: `x += 1`.
  ROLE_PASSED,   // Its address is taken, or a callee may have it, so it may be read or written.
  ROLE_DECLARED, // Not a use.
};

// What a declaration says.
enum attribute {
  IS_STATIC = 1 << 0,
  IS_INITIALIZED = 1 << 1,
  IS_ARRAY = 1 << 2,
  IS_POINTER = 1 << 3,
  IS_ALLOCATABLE = 1 << 4,
  IS_ALIAS = 1 << 5, // A C++ reference, a dummy argument, or a name in `associate`.
  IS_PARAMETER = 1 << 6,
  IS_CONSTANT = 1 << 7,
  IS_THREAD_LOCAL = 1 << 8,
  IS_EXTERN = 1 << 9,
  IS_IN_COMMON = 1 << 10,
  IS_TARGET = 1 << 11, // Other names may reach it: `target`, `equivalence`, `namelist`.
  IS_OPTIONAL = 1 << 12,
  IS_NUMBER = 1 << 13, // Of an arithmetic type, or an array of one.
};

struct reference {
  enum role role;
  struct node *statement;
  bool fortran;
  struct token *first, *end; // With any `*` and brackets around it.
  struct token *name;        // Of the variable.
  struct token *steps_end;   // Members and subscripts lie between `name` and this.
  int stars;                 // Dereferences.
  bool subscripted;
  bool is_section;       // Of a Fortran array.
  const char *path;      // Equal for the elements of one array: `grid->halo.count`.
  struct token *sign;    // The operator that writes it.
  struct token *method;  // Of `v.push_back(x)`, where the reference is `v`.
  struct token *callee;  // Of the call that has it as a whole argument.
  const char *reduction; // The operator, if the statement only accumulates into it.
  bool atomic_form;      // That statement may follow `omp atomic`.
  unsigned attributes;   // Of a declaration.
  struct token *common;  // The name of a declared variable's common block.
  struct object *object; // Kept here by object.c.
};

// Finds those in the head of a node.
void references_read(struct node *node);
// These three are its parts. The first gives a name a new reference to itself alone.
struct reference *reference_add(struct token *name);
void declarations_read(struct node *node);
void accumulation_read(struct node *statement);

// The variable alone, without member, subscript or `*`.
bool reference_is_whole(const struct reference *reference);
bool reference_writes(const struct reference *reference);
bool reference_same_text(const struct reference *one, const struct reference *other);
const char *reference_spell(const struct reference *reference);
// Of its last member, or else of the variable.
const struct token *reference_last_name(const struct reference *reference);
// Without the subscripts at its end.
const char *reference_spell_array(const struct reference *reference);
// The declaration of the parameter of `function` that a reference is passed to; else NULL.
const struct reference *reference_parameter(const struct reference *argument,
                                            const struct node *function);
// The declaration of `name` that is in scope at a token, if it is in this file.
struct reference *declaration_find(const struct token *use);
