// Recognizes the statements that only fold a value into a variable with one associative operator.
#include "source/source.h"

// In tokens. The search for the target in a sum takes quadratic time.
enum { LONGEST_STATEMENT = 2000 };

static const char associative[] = "|| .eqv. .neqv. .or. && .and. | ^ & + - *";
// The operators between two operands, loosest first.
static const char *const levels[] = {
    ", =",  "?", ".eqv. .neqv.",       "|| .or.", "&& .and.", "|",
    "^",    "&", "== != /= .eq. .ne.", ORDERINGS, "<< >> //", "+ -",
    "* / %"};

struct span {
  struct token *first, *end;
};

static struct span unwrap(struct span span) {
  while (token_is(span.first, "(") && span.first->partner == span.end - 1)
    span = (struct span){span.first + 1, span.end - 1};
  return span;
}

static bool same(struct span one, struct span other) {
  one = unwrap(one);
  other = unwrap(other);
  return tokens_same(one.first, one.end, other.first, other.end);
}

static bool is_target(struct span span, const struct reference *target) {
  return same(span, (struct span){target->first, target->end});
}

// The operator that is applied last, or the end.
static struct token *last_applied(struct span span) {
  struct token *last = span.end;
  for (size_t i = 0; i < COUNT_OF(levels) && last == span.end; i++)
    for (struct token *at = token_after(span.first); at < span.end; at = token_after(at))
      if (token_in(at, levels[i]) && (at[-1].kind != TOKEN_SIGN || at[-1].partner) &&
          !(token_is(at, "%") && node_is_fortran(at->statement)))
        last = at;
  return last;
}

// `a - b` is a sum.
static const char *operator_of(const struct token *sign) {
  return *sign->text == '-' ? string_keep("+") : sign->text;
}

// `x = x + a - b`, `x = a * x`: whether the target is one of the operands of `sign`.
static bool is_folded_by(const struct reference *target, struct span value, const char *sign) {
  value = unwrap(value);
  struct token *last = last_applied(value);
  if (last == value.end)
    return is_target(value, target);
  return operator_of(last) == sign &&
         (is_folded_by(target, (struct span){value.first, last}, sign) ||
          (!token_is(last, "-") && is_folded_by(target, (struct span){last + 1, value.end}, sign)));
}

// `x = std::max(x, a)`.
static const char *folded_by_call(struct reference *target, struct span value) {
  struct token *name = value.first + (token_is(value.first + 1, "::") ? 2 : 0),
               *end = value.end - 1;
  if (name >= end || name[1].partner != end)
    return NULL;
  long arguments = 0;
  bool has_target = false;
  for (struct token *at = name + 2, *comma; at < end; at = comma + 1, arguments++) {
    comma = token_find(at, end, ",");
    has_target |= is_target((struct span){at, comma}, target);
  }
  // A third argument of C++'s function is a comparison of the user's own.
  if (!has_target || (arguments > 2 && !target->fortran))
    return NULL;
  target->atomic_form = target->fortran;
  if (token_in(name, "max MAX fmax fmaxf fmaxl dmax1 amax1 max0"))
    return "max";
  if (token_in(name, "min MIN fmin fminf fminl dmin1 amin1 min0"))
    return "min";
  return token_in(name, "iand ior ieor") ? name->text : NULL;
}

// What taking `value` when `test` holds makes of the target: `value > x` gives a maximum.
static const char *extreme_of(const struct reference *target, struct span test, struct span value) {
  test = unwrap(test);
  struct token *sign = last_applied(test);
  struct span left = {test.first, sign}, right = {sign + 1, test.end};
  bool is_right = is_target(right, target) && same(left, value);
  if (!token_in(sign, ORDERINGS) || !(is_right || (is_target(left, target) && same(right, value))))
    return NULL;
  return token_in(sign, "> >= .gt. .ge.") == is_right ? "max" : "min";
}

// `x = a > x ? a : x`.
static const char *folded_by_condition(const struct reference *target, struct span value,
                                       struct token *mark) {
  struct token *colon = token_find(mark, value.end, ":");
  struct span test = {value.first, mark}, yes = {mark + 1, colon}, no = {colon + 1, value.end};
  if (is_target(no, target))
    return extreme_of(target, test, yes);
  const char *opposite = is_target(yes, target) ? extreme_of(target, test, no) : NULL;
  return !opposite ? NULL : string_is(opposite, "max") ? "min" : "max";
}

// The `if` that has nothing but this statement, or NULL.
static struct node *sole_condition(const struct node *statement) {
  while (statement->parent->kind == NODE_BLOCK && statement->parent->child == statement &&
         !statement->next && statement->parent->parent)
    statement = statement->parent;
  struct node *choice = statement->parent;
  bool is_if = choice->kind == NODE_CHOICE && token_is(choice->first, "if") &&
               token_opens(choice->first + 1);
  return is_if && choice->child == statement && !statement->next ? choice : NULL;
}

// The target must stand in the span exactly as often as its form has it.
static void mark(struct span span, const struct reference *target, const char *sign, long uses) {
  EACH_REFERENCE (use, span.first, span.end)
    uses -= use->path == target->path;
  EACH_REFERENCE (use, span.first, span.end)
    if (sign && !uses && use->path == target->path)
      use->reduction = string_keep(sign);
}

static void read_assignment(struct node *statement, struct reference *target, struct span value) {
  struct span whole = {statement->first, statement->body};
  struct token *last = last_applied(value);
  const struct node *choice = sole_condition(statement);
  if (!FIND_REFERENCE(use, value.first, value.end, use->path == target->path)) {
    struct token *test = choice ? choice->first + 1 : NULL;
    if (test)
      mark((struct span){test, whole.end}, target,
           extreme_of(target, (struct span){test, token_after(test)}, value), 2);
  } else if (last == value.end) {
    mark(whole, target, folded_by_call(target, value), 2);
  } else if (token_is(last, "?")) {
    mark(whole, target, folded_by_condition(target, value, last), 3);
  } else if (token_in(last, associative) && is_folded_by(target, value, operator_of(last))) {
    target->atomic_form =
        !token_in(last, "&& ||") && (is_target((struct span){value.first, last}, target) ||
                                     is_target((struct span){last + 1, value.end}, target));
    mark(whole, target, operator_of(last), 2);
  }
  target->atomic_form &= value.end == statement->body;
}

void accumulation_read(struct node *statement) {
  struct span whole = {statement->first, statement->body};
  struct reference *target = FIND_REFERENCE(use, whole.first, whole.end, true);
  if (!target || !target->sign || whole.end - whole.first > LONGEST_STATEMENT ||
      (target->first != whole.first && target->sign != whole.first))
    return;
  bool is_whole =
      token_in(target->sign, "++ --")
          ? whole.end - whole.first == target->end - target->first + 1
          : target->end < whole.end && token_find(target->sign, whole.end, ",") == whole.end;
  target->atomic_form = !token_is(target->sign, "=");
  if (is_whole && token_is(target->sign, "="))
    read_assignment(statement, target, unwrap((struct span){target->end + 1, whole.end}));
  else if (is_whole && token_in(target->sign, "++ -- += -= *= &= |= ^="))
    mark(whole, target, string_slice(operator_of(target->sign), 1), 1);
}
