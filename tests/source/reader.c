// The reader of source text: tokens, the nesting of statements, and what each directive governs.
#include "../unit/expect.h"
#include "source/source.h"

static bool same(const char *found, const char *wanted) {
  if (strcmp(found, wanted) != 0)
    printf("found:  %s\nwanted: %s\n", found, wanted);
  return strcmp(found, wanted) == 0;
}

// The tokens, with `$` for a break.
static const char *tokens_of(const char *file, const char *code) {
  struct tree *tree = tree_read(file, code);
  struct text text = {0};
  EACH_TOKEN(token, tree->root.first, tree->root.end)
  text_add_item(&text, " ", token->kind == TOKEN_BREAK ? "$" : token->text);
  return text_finish(&text);
}

// For each line, the line of the innermost directive around it, or `.`.
static const char *governors_of(const char *file, const char *code) {
  struct tree *tree = tree_read(file, code);
  struct text text = {0};
  long line = 1;
  for (const char *at = code; (at = strchr(at, '\n')); at++) {
    const struct node *directive = tree_directive_at(tree, line++);
    text_add_item(&text, " ", directive ? string_format("%d", directive->first->line) : ".");
  }
  return text_finish(&text);
}

static const char *first_directive_of(const char *file, const char *code) {
  struct tree *tree = tree_read(file, code);
  const char *text = tree->directives.count ? directive_spell(*tree->directives.items) : "none";
  return text;
}

static const char *writes_of(const char *file, const char *code) {
  struct tree *tree = tree_read(file, code);
  struct text text = {0};
  EACH_REFERENCE(use, tree->root.first, tree->root.end)
  if (reference_writes(use))
    text_add_item(&text, " ", reference_spell(use));
  return text_finish(&text);
}

static void test_tokens(void) {
  EXPECT(same(tokens_of("a.c", "a->b<<=1'000/*c*/+1e-3f;// d"), "a -> b <<= 1'000 + 1e-3f ;"));
  EXPECT(same(tokens_of("a.c", "f(\"\\\"//\", '{')"), "f ( \"\\\"//\" , '{' )"));
  EXPECT(same(tokens_of("a.cpp", "s = R\"x(\n#pragma omp for\n)\")x\";"), "s = R\" ;"));
  EXPECT(same(tokens_of("a.cpp", "s = u8R\"(\n\"{\n)\";"), "s = u8 ;"));
  EXPECT(same(tokens_of("a.c", "#if 0\na\n#if X\nb\n#endif\n#else\nc\n#endif\n"), "c"));
  EXPECT(same(tokens_of("a.c", "#define A /* it's\n a */ \\\n b\nc // d \\\ne\n"), "c"));
  EXPECT(same(tokens_of("a.c", "\xef\xbb\xbfx\r\n"), "x"));
  EXPECT(same(tokens_of("a.f90", "A = 1.AND.B &! c\n\n & // 'd!'; e\n!$ f\n"),
              "a = 1 .and. b // 'd!' $ e $ f $"));
  EXPECT(same(tokens_of("a.f", "C comment\n   10 A = B +\n     & C\n"), "10 a = b + c $"));
}

static void test_spelling(void) {
  const char *wanted = "#pragma omp parallel for private(x)";
  EXPECT(
      same(first_directive_of("a.c", "#  pragma\tomp parallel \\\r\n for /* a */ private(x)\r\n;"),
           wanted));
  EXPECT(same(first_directive_of("a.c", "#pragma \\\n omp parallel for private(x)\n;"), wanted));
  EXPECT(same(first_directive_of("a.c", "_Pragma(\"omp parallel for private(x)\");"), wanted));
  EXPECT(same(first_directive_of("a.c", "#pragma omp barrier\n#pragma ompx task\n;"), "none"));
  wanted = "!$omp parallel do private(x)";
  EXPECT(same(first_directive_of("a.F90", "!$OMP PARALLEL DO &\n!$OMP& PRIVATE(X) ! a\n"), wanted));
  EXPECT(same(first_directive_of("a.f", "C$OMP PARALLEL DO\nC$OMP+PRIVATE(X)\n"), wanted));
}

static void test_c_constructs(void) {
  EXPECT(same(governors_of("a.c", "void f() {\n#pragma omp parallel\n{\n#pragma omp for\n"
                                  "for (;;)\nif (a) b;\nelse c;\n#pragma omp barrier\n}\nd;\n}\n"),
              ". 2 2 4 4 4 4 2 2 . ."));
  EXPECT(same(governors_of("a.c", "void f() {\n#pragma omp single\ndo {\n}\nwhile (a);\nb;\n}\n"),
              ". 2 2 2 2 . ."));
  EXPECT(same(governors_of("a.cpp", "void f() {\n#pragma omp task\ntry {\n}\ncatch (...) {\n}\n"
                                    "b;\n}\n"),
              ". 2 2 2 2 2 . ."));
  // Loops and lambdas that macros start.
  EXPECT(same(governors_of("a.c", "void f() {\n#pragma omp for\nEACH(i) {\na;\n}\nb;\n}\n"),
              ". 2 2 2 2 . ."));
  EXPECT(same(governors_of("a.cpp", "void f() {\nrun(n, LAMBDA(int i) {\n#pragma omp atomic\n"
                                    "a++;\nb;\n});\n}\n"),
              ". . 3 3 . . ."));
  // The branches of an #if leave one brace without a partner.
  EXPECT(same(governors_of("a.c", "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n"
                                  "#pragma omp critical\nc;\n}\n}\n"),
              ". . . . . . 7 7 . ."));
}

static void test_fortran_constructs(void) {
  EXPECT(same(governors_of("a.f90", "!$omp parallel\n!$omp do\nrows: do i = 1, n\na = 1\n"
                                    "end do rows\nb = 1\n!$omp end parallel\nc = 1\nend\n"),
              "1 2 2 2 2 1 1 . ."));
  EXPECT(same(governors_of("a.f90", "!$omp atomic capture\na = b\nb = 1\n!$omp end atomic\n"
                                    "!$omp atomic\nb = b + 1\nc = 1\nend\n"),
              "1 1 1 1 5 5 . ."));
  EXPECT(same(governors_of("a.f", "C$OMP PARALLELDO\n      DO 10 I = 1, N\n      DO 10 J = 1, N\n"
                                  "   10 A = 1\n      B = 1\n      END\n"),
              "1 1 1 1 . ."));
}

static void test_writes(void) {
  EXPECT(same(writes_of("a.c", "void f() { if (c == d) ++x; *p = a.b[i]->c += 1; }"),
              "x *p a.b[i]->c"));
  EXPECT(same(writes_of("a.f90", "10 if (c == d) A(i)%b = f(key=1)\nend\n"), "A(i)%b"));
}

// The operator with which a statement accumulates into `x`, or "none".
static const char *accumulation_of(const char *file, const char *statement) {
  bool fortran = fortran_is_source(file);
  struct tree *tree =
      tree_read(file, string_format(fortran ? "%s\nend\n" : "void f() { %s; }", statement));
  const struct reference *use =
      FIND_REFERENCE(any, tree->root.first, tree->root.end, token_is(any->name, "x"));
  return use && use->reduction ? use->reduction : "none";
}

static void test_accumulations(void) {
  static const char *const rows[][3] = {{"a.c", "x = a + (x - b)", "+"},
                                        {"a.c", "x = a - x", "none"},
                                        {"a.c", "x = a - (x + b)", "none"},
                                        {"a.c", "x = x * a + b", "none"},
                                        {"a.c", "x = x * a / b", "none"},
                                        {"a.c", "x = x + a * x", "none"},
                                        {"a.c", "x = x + a > b", "none"},
                                        {"a.c", "x = x || a < b", "||"},
                                        {"a.c", "x = a > x ? a : x", "max"},
                                        {"a.c", "x = x < a ? x : a", "min"},
                                        {"a.c", "if (a < x) x = a", "min"},
                                        {"a.c", "if (a < x && b) x = a", "none"},
                                        {"a.cpp", "x = std::max(x, a, less)", "none"},
                                        {"a.f90", "x = max(a, x, b)", "max"},
                                        {"a.f90", "x = x + a%b * c", "+"}};
  ARRAY_EACH(row, rows)
  EXPECT(same(accumulation_of((*row)[0], (*row)[1]), (*row)[2]));
}

// What the last name of a file stands for.
static enum macro last_macro(const char *code) {
  return tree_read("a.c", code)->root.end[-1].macro;
}

static void test_macros(void) {
  EXPECT(last_macro("#define N 10 // ten\nN") == MACRO_INTEGER);
  EXPECT(last_macro("#define N 10\n#define M (N * \\\n 0.5)\nM") == MACRO_CONSTANT);
  EXPECT(last_macro("#define N (n + 1)\nN") == MACRO_CODE);
  EXPECT(last_macro("#define N(a) 1\nN") == MACRO_CODE);
  EXPECT(last_macro("#if A\n#define N 1\n#else\n#define N 0.5\n#endif\nN") == MACRO_CODE);
  EXPECT(last_macro("#define N 10\nn") == NO_MACRO);
}

static void test_deep_nesting(void) {
  struct text code = {0};
  for (int i = 0; i < 100000; i++)
    text_add(&code, "if (a) {");
  struct tree *tree = tree_read("a.c", code.data);
  EXPECT(tree->root.child && tree->root.child->kind == NODE_CHOICE);
  text_free(&code);
}

int main(void) {
  test_tokens();
  test_spelling();
  test_c_constructs();
  test_fortran_constructs();
  test_writes();
  test_accumulations();
  test_macros();
  test_deep_nesting();
  return 0;
}
