#include "explain/proof/proof.h"

enum { DEEPEST_CALLEE = 3 };

static const char c_words[] =
    "if else for while do return break continue sizeof int long short char float double unsigned "
    "signed void bool _Bool const static extern struct enum auto true false nullptr NULL size_t "
    "static_cast constexpr restrict __restrict new delete this std stdout stderr assert M_PI "
    "RAND_MAX INT_MAX INT_MIN DBL_MAX DBL_MIN FLT_MAX INFINITY malloc calloc free memset memcpy "
    "strlen atoi atof rand srand exit abort puts fprintf fflush sleep usleep sched_yield";
static const char c_jumps[] = "goto switch case default try catch throw";
static const char openmp_words[] = KNOWN_CLAUSES
    " flush read write update capture seq_cst none static dynamic guided auto runtime monotonic "
    "nonmonotonic untied close spread primary master to from tofrom alloc in out inout max min";
static const char fortran_statements[] =
    "do dowhile if else elseif select selectcase case continue cycle exit call print write read "
    "open close return stop allocate deallocate where elsewhere forall block associate format";
static const char fortran_specifications[] =
    "use implicit integer real double doubleprecision complex logical character type class "
    "dimension parameter common save data intent external intrinsic allocatable contains";
// These keep no address, and use nothing of the program but their arguments.
static const char library_functions[] =
    "abs fabs fabsf labs sqrt sqrtf cbrt exp expf log logf log10 pow powf sin sinf cos cosf tan "
    "atan atan2 tanh floor ceil fmod fmin fmax fminf fmaxf printf omp_get_thread_num "
    "omp_get_num_threads omp_get_max_threads omp_get_wtime";
static const char fortran_intrinsics[] =
    "min max mod modulo sign real dble int nint float sum size dabs dsqrt dexp dlog dmax1 dmin1 "
    "amax1 amin1 max0 min0 iand ior ieor merge maxval minval dot_product cmplx conjg aimag";
static const char not_calls[] = "if elseif while for switch case return sizeof write print where";

static bool is_plain_c_name(const struct token *name) {
  if (name->statement->kind == NODE_DIRECTIVE &&
      (name < name->statement->clauses || token_in(name, openmp_words) ||
       token_is(name - 2, "critical")))
    return true;
  return name->macro || token_in(name, c_words) || token_in(name, c_jumps) ||
         token_in(name, library_functions) || token_in(name - 1, ". -> ::") ||
         declaration_find(name) || function_named(name) ||
         debug_knows_name(name->statement->tree->frame, name->text);
}

// Fortran lets a blank or the end of a line fall inside a name.
static bool is_split_name(const struct token *token) {
  bool is_operand = token[-1].kind == TOKEN_SIGN && !token_in(token - 1, ") :");
  return is_operand && (token[1].kind == TOKEN_NAME || token[1].kind == TOKEN_LITERAL) &&
         !(token->statement->kind == NODE_DIRECTIVE && token_is(token - 1, ",") &&
           token_in(token, openmp_words));
}

static bool is_plain_fortran_name(const struct token *name) {
  bool includes = token_is(name, "include") && !token_in(name + 1, "'omp_lib.h' \"omp_lib.h\"");
  // Any name may be a variable, so nothing tells the macros of a header from the rest.
  return !includes && !is_split_name(name) && !name->statement->tree->tokens.has_include;
}

bool plain_tokens(struct token *first, struct token *end) {
  EACH_TOKEN (token, first, end) {
    if (token->uneditable || token->macro == MACRO_CODE)
      return false;
    if (token->kind == TOKEN_NAME && token->statement &&
        !(node_is_fortran(token->statement) ? is_plain_fortran_name : is_plain_c_name)(token))
      return false;
  }
  return true;
}

bool plain_has_conditional(const struct node *node) {
  return LIST_FIND(line, node->tree->tokens.preprocessor_lines,
                   node->first->line <= *line && *line <= node->end[-1].line);
}

bool plain_text(const struct node *node) {
  for (const struct node *outer = node; outer && !node_is_fortran(node); outer = outer->parent)
    if (token_find(outer->first, outer->body, "template") != outer->body)
      return false;
  struct token *first = node->kind == NODE_FUNCTION ? node->body : node->first;
  return node->end - first <= LARGEST_FUNCTION && !plain_has_conditional(node) &&
         plain_tokens(first, node->end);
}

static bool is_fortran_assignment(const struct node *statement) {
  const struct reference *target = statement->first->reference;
  return target && target->role == ROLE_WRITE && token_is(target->end, "=") &&
         token_find(target->end, statement->body, ",") == statement->body;
}

static bool goes_on_in_order(const struct node *node) {
  const struct token *first = node->first;
  if (node->kind == NODE_FUNCTION || first == node->body)
    return true;
  if (node->kind == NODE_DIRECTIVE)
    return !token_in(first + 1, "cancel cancellation");
  if (!node_is_fortran(node))
    return token_find(first, node->body, c_jumps) == node->body && !token_is(first + 1, ":") &&
           (node->kind != NODE_SIMPLE || !node_find(node, "if for while switch"));
  if (is_fortran_assignment(node) || token_in(first, fortran_specifications))
    return true;
  bool names_its_target = token_in(first, "exit cycle") && first + 1 != node->body;
  bool returns_to_label =
      token_is(first, "call") &&
      FIND_TOKEN(at, node->first, node->body, token_is(at, "*") && token_in(at - 1, "( ,"));
  return token_in(first, fortran_statements) && !names_its_target && !returns_to_label &&
         !FIND_TOKEN(at, node->first, node->body, token_in(at, "err end eor concurrent"));
}

bool plain_control(const struct node *node) {
  EACH_CHILD (child, node)
    if (!plain_control(child))
      return false;
  return goes_on_in_order(node);
}

static bool is_library_function(const struct token *name) {
  if (function_named(name) || declaration_find(name))
    return false;
  return token_in(name, library_functions) ||
         (node_is_fortran(name->statement)
              ? token_in(name, fortran_intrinsics)
              : token_in(name, "min max") && token_is(name - 2, "std"));
}

// Whether a name is a number, an array or a container, whose use runs no code of the program.
static bool is_data(const struct token *name) {
  const struct object *object = name->reference ? object_of(name->reference) : NULL;
  if (!object || !object->is_variable)
    return false;
  if (node_is_fortran(name->statement))
    return !token_is(name + 1, "(") || object->attributes & IS_ARRAY || !object->declaration;
  const struct shape *shape = &object->shape;
  return !token_is(name + 1, "(") &&
         (shape->is_number || shape->is_array || shape->is_pointer || shape->container ||
          string_ends(name->statement->tree->file, ".c"));
}

static bool calls_only_known(const struct node *node, const char *name, int depth) {
  EACH_TOKEN (token, node->kind == NODE_SIMPLE ? node->first : node->body, node->end) {
    if (token->kind != TOKEN_NAME || !token->statement || token->statement->kind == NODE_DIRECTIVE)
      continue;
    if (depth && token->text == name &&
        !(token->reference && node_contains(node, object_of(token->reference)->function)))
      return false;
    bool is_object = token->reference && object_of(token->reference)->is_variable;
    bool may_call = token_is(token + 1, "(") || token_is(token - 1, "call") || is_object;
    bool is_component = token_is(token - 1, "%") && !token_is(token->statement->first, "call");
    if (!may_call || token_in(token, not_calls) || is_data(token) || is_component ||
        is_library_function(token) || (token_is(token, "size") && token_is(token - 1, ".")))
      continue;
    const struct node *callee = function_named(token);
    if (!callee || !callee->name || depth == DEEPEST_CALLEE || !plain_text(callee) ||
        node_find(callee, "common equivalence use") || !calls_only_known(callee, name, depth + 1))
      return false;
  }
  return true;
}

bool plain_calls(const struct node *node, const char *name) {
  return calls_only_known(node, name, 0);
}

// clang describes the variable of a worksharing loop as its own, with no line to find it by.
static bool is_declared_integer(const struct reference *use) {
  const struct reference *declared = object_of(use)->declaration;
  return declared && !use->fortran && use->object->shape.is_number && reference_is_whole(use) &&
         token_in(declared->name - 1, "int long short unsigned size_t") &&
         !token_is(declared->name - 2, "double");
}

// An integer that takes in a real is rounded at each step, and an extreme must fit its variable.
static bool keeps_integer(const struct reference *target, const struct token *operand) {
  const struct shape *own = &target->object->shape;
  bool is_extreme = *target->reduction == 'm', is_widest = own->size == sizeof(long);
  if (operand->macro == MACRO_INTEGER)
    return !is_extreme || is_widest;
  if (operand->kind == TOKEN_LITERAL)
    return token_is_integer(operand) &&
           (!is_extreme || ((is_widest || operand->length < 10) && !strpbrk(operand->text, "lL")));
  if (!operand->reference || is_library_function(operand))
    return operand->kind == TOKEN_SIGN || token_in(operand, "max min abs mod iand ior ieor");
  const struct shape *shape = &object_of(operand->reference)->shape;
  if (is_extreme)
    return shape->is_integer && shape->size <= own->size && shape->is_signed == own->is_signed;
  return shape->is_integer || is_declared_integer(operand->reference);
}

static bool has_integer_operands(const struct reference *target) {
  for (struct token *at = target->end; at < target->statement->body; at++) {
    if (!token_is(at, "std") && !keeps_integer(target, at))
      return false;
    if (at->reference && object_of(at->reference)->is_variable)
      at = at->reference->steps_end - 1;
  }
  return *target->reduction != 'm' || target->object->shape.size >= (long)sizeof(int);
}

// Whether an operand may be of a type for which the program has its own operator.
static bool may_overload(struct reference *operand) {
  const struct tree *tree = operand->statement->tree;
  const struct shape *shape = &object_of(operand)->shape;
  if (string_ends(tree->file, ".c") || shape->is_number || is_library_function(operand->name))
    return false;
  return (shape->known && !shape->is_array && !shape->is_pointer) ||
         node_find(&tree->root, "operator");
}

bool plain_accumulation(const struct reference *target) {
  const struct shape *own = &object_of(target)->shape;
  const struct node *statement = target->statement;
  const char *sign = target->reduction;
  bool is_logical = *sign == '.' || string_is(sign, "&&") || string_is(sign, "||");
  if (FIND_REFERENCE(use, statement->first, statement->body,
                     (use != target && reference_writes(use)) || may_overload(use)))
    return false;
  // The running value decides how often such an operand is evaluated.
  if ((is_logical || *sign == 'm') && !calls_only_known(statement, NULL, DEEPEST_CALLEE))
    return false;
  if (is_logical || !own->is_integer)
    return is_logical ? own->is_number : own->is_real;
  return has_integer_operands(target);
}

// In C++ an argument, or an initializer of more than a number, may be bound to a reference.
static enum reach reach_by_reference(const struct reference *use, const struct token *before) {
  EACH_REFERENCE (other, use->statement->first, use->first) {
    if (other->role == ROLE_DECLARED && other->attributes & IS_ALIAS)
      return REACH_BY_ALIAS;
    if (other->role == ROLE_DECLARED && !(other->attributes & IS_NUMBER))
      return REACH_BY_CALLEE;
  }
  bool is_operand = before->kind == TOKEN_SIGN && !token_in(before, ", { ? : > ) ]");
  bool may_be_argument =
      token_in(use->first - 1, "( , { ? :") && token_in(use->end, ") , } :") && !is_operand;
  bool is_only_read = use->reduction || token_in(before, not_calls) ||
                      (!use->callee && node_find(use->statement, "printf fprintf")) ||
                      (use->callee && is_library_function(use->callee));
  return may_be_argument && !is_only_read ? REACH_BY_CALLEE : REACH_BY_NAME;
}

static enum reach reach_in_c(const struct reference *use, bool elements) {
  const struct token *before = use->first - 1;
  while (token_is(before, "("))
    before--;
  bool is_set_or_tested =
      reference_writes(use) || token_is(before, "!") || token_in(use->end, "== !=");
  bool copies_pointer = elements && reference_is_whole(use) && !is_set_or_tested &&
                        !(use->method && token_is(use->method, "size"));
  if ((token_is(before, "&") && !use->reduction) || object_of(use)->shape.is_array ||
      copies_pointer)
    return use->callee ? REACH_BY_CALLEE : REACH_BY_ALIAS;
  return string_ends(use->statement->tree->file, ".c") ? REACH_BY_NAME
                                                       : reach_by_reference(use, before);
}

// A procedure may keep the address only of a `target`.
static enum reach reach_in_fortran(const struct reference *use, const struct node *construct) {
  const struct node *statement = use->statement;
  const struct token *first = statement->first;
  bool is_statement_function = is_fortran_assignment(statement) && token_is(first + 1, "(") &&
                               !is_data(first) && !directive_around(statement, ~0U);
  bool is_known = is_fortran_assignment(statement) || token_in(first, fortran_statements) ||
                  token_in(first, fortran_specifications);
  if (!is_known || is_statement_function || token_is(use->first - 1, "=>") ||
      (use->callee && token_in(use->callee, "loc c_loc")))
    return REACH_BY_ALIAS;
  bool is_passed = use->callee ? !is_library_function(use->callee) && !is_data(use->callee)
                               : token_is(first, "call") && token_in(use->first - 1, "( , =") &&
                                     token_in(use->end, ") ,");
  return (is_passed || use->role == ROLE_PASSED) && node_contains(construct, statement)
             ? REACH_BY_CALLEE
             : REACH_BY_NAME;
}

enum reach plain_reach_of(const struct reference *use) {
  return use->fortran ? reach_in_fortran(use, &use->statement->tree->root) : reach_in_c(use, false);
}

static bool comes_after(const struct node *construct, const struct token *token) {
  const struct node *outermost = construct;
  for (const struct node *node = construct->parent; node; node = node->parent)
    outermost = node->kind == NODE_LOOP || node->kind == NODE_DIRECTIVE ? node : outermost;
  return token >= outermost->end && !(outermost->traits & (OMP_TASK | OMP_TASKLOOP));
}

enum reach plain_reach(const struct reference *use, bool elements, const struct node *construct) {
  const struct object *object = use->object;
  const struct node *function = node_around(construct, NODE_FUNCTION);
  const struct node *scope = object->function ? object->function : &construct->tree->root;
  bool runs_once = !object->is_global && function == scope && plain_control(function);
  bool is_second_name = (object->attributes & (IS_ALIAS | IS_PARAMETER)) == IS_ALIAS;
  enum reach worst =
      is_second_name || object->attributes & IS_TARGET ? REACH_BY_ALIAS : REACH_BY_NAME;
  EACH_TOKEN (token, scope->body, scope->end) {
    const struct node *statement = token->statement;
    struct reference *other = token->reference;
    if (token->text != use->name->text || !statement || statement->kind == NODE_DIRECTIVE ||
        token_in(token - 1, ". -> %") || (other && other->role == ROLE_DECLARED) ||
        declaration_find(token) != object->declaration ||
        token_is(token - 1 - token_is(token - 1, "("), "sizeof"))
      continue;
    enum reach reach = REACH_BY_ALIAS;
    bool is_elsewhere = object->function && node_around(statement, NODE_FUNCTION) != function;
    if (other && !is_elsewhere)
      reach = node_is_fortran(statement) ? reach_in_fortran(other, construct)
                                         : reach_in_c(other, elements);
    // What a later call learns is of no use to the construct, and it is a read for the flow.
    bool is_harmless = reach == REACH_BY_CALLEE && runs_once && comes_after(construct, token);
    if (reach > worst && !is_harmless)
      worst = reach;
  }
  return worst;
}
