// The trees that the parser builds from correct programs.
#include "fixture.h"
#include "syntax/parse.h"

static const AstModule *parse(Fixture *fixture, const char *text) {
  const AstModule *module =
      parse_module(fixture->arena, fixture->diags, &fixture->names, fixture_source(fixture, text));
  assert_string_equal(fixture_take_report(fixture), "");
  assert_false(module->has_errors);
  return module;
}

static const AstItem *parse_item(Fixture *fixture, const char *text) {
  const AstModule *module = parse(fixture, text);
  assert_int_equal(module->items.count, 1);
  return module->items.items[0];
}

static AstExprVec parse_body(Fixture *fixture, const char *text) {
  const char *function = arena_format(fixture->arena, "fn f() {\n%s\n}", text);
  return parse_item(fixture, function)->function.body->block.statements;
}

static const AstExpr *parse_statement(Fixture *fixture, const char *text) {
  AstExprVec statements = parse_body(fixture, text);
  assert_int_equal(statements.count, 1);
  return statements.items[0];
}

static const AstPattern *parse_pattern(Fixture *fixture, const char *text) {
  return parse_statement(fixture, arena_format(fixture->arena, "let %s = x", text))->let.pattern;
}

// The operands of an operator, of which either may be null.
typedef struct {
  const AstExpr *left, *right;
} Operands;

static Operands operands_of(const AstExpr *expr) {
  if (expr->kind == AST_EXPR_BINARY) return (Operands){expr->binary.left, expr->binary.right};
  if (expr->kind == AST_EXPR_RANGE) return (Operands){expr->range.low, expr->range.high};
  if (expr->kind == AST_EXPR_UNARY) return (Operands){NULL, expr->unary.operand};
  if (expr->kind == AST_EXPR_CLOSURE) return (Operands){NULL, expr->closure.body};
  return (Operands){expr->kind == AST_EXPR_TRY ? expr->operand : NULL, NULL};
}

// Copies the expression's own text, with angle brackets around each use of an operator.
static void show_grouping(Text *out, const AstExpr *expr) {
  Operands operands = operands_of(expr);
  bool is_operator = operands.left || operands.right;
  uint32_t start = operands.left ? operands.left->span.end : expr->span.start;
  uint32_t end = operands.right ? operands.right->span.start : expr->span.end;
  if (is_operator) text_add(out, "‹");
  if (operands.left) show_grouping(out, operands.left);
  text_append(out, expr->span.source->text + start, end - start);
  if (operands.right) show_grouping(out, operands.right);
  if (is_operator) text_add(out, "›");
}

static const char *grouping(Fixture *fixture, const char *text) {
  Text out = {.arena = fixture->arena};
  show_grouping(&out, parse_statement(fixture, text));
  return text_string(&out);
}

// Operators

static void each_level_binds_tighter_than_the_one_before(void **state) {
  Fixture *fixture = *state;
  const char *levels[] = {"==>", "..", "||", "&&", "==", "|", "^", "&", "<<", "+%", "*"};
  for (size_t index = 1; index < sizeof levels / sizeof *levels; index++) {
    const char *loose = levels[index - 1];
    const char *tight = levels[index];
    const char *text = arena_format(fixture->arena, "a %s b %s c %s d", tight, loose, tight);
    assert_string_equal(
        grouping(fixture, text),
        arena_format(fixture->arena, "‹‹a %s b› %s ‹c %s d››", tight, loose, tight));
  }
}

static void only_implication_groups_to_the_right(void **state) {
  assert_string_equal(grouping(*state, "a - b + c"), "‹‹a - b› + c›");
  assert_string_equal(grouping(*state, "a ==> b ==> c"), "‹a ==> ‹b ==> c››");
}

static void a_prefix_binds_between_postfix_and_infix(void **state) {
  assert_string_equal(grouping(*state, "-a.b()? * !c"), "‹‹-‹a.b()?›› * ‹!c››");
  assert_string_equal(grouping(*state, "await reply?"), "‹‹await reply›?›");
}

static void a_closure_takes_all_that_follows(void **state) {
  assert_string_equal(grouping(*state, "|x| x | 1 + 2"), "‹|x| ‹x | ‹1 + 2›››");
  assert_string_equal(grouping(*state, "|| a || b"), "‹|| ‹a || b››");
}

static void a_range_may_lack_an_end(void **state) {
  assert_string_equal(grouping(*state, "..=n + 1"), "‹..=‹n + 1››");
  assert_null(parse_statement(*state, "for i in 0.. { }")->loop.subject->range.high);
}

static void parentheses_group_unless_they_hold_a_comma(void **state) {
  assert_true(parse_statement(*state, "(x)")->is_parenthesised);
  assert_int_equal(parse_statement(*state, "(x)")->kind, AST_EXPR_NAME);
  assert_int_equal(parse_statement(*state, "(x,)")->items.count, 1);
  assert_int_equal(parse_statement(*state, "()")->kind, AST_EXPR_TUPLE);
}

static void brackets_keep_every_reading_that_they_have(void **state) {
  const AstExpr *both = parse_statement(*state, "x[(a, b.c[d])]");
  assert_int_equal(both->bracket.index->kind, AST_EXPR_TUPLE);
  assert_int_equal(both->bracket.types.count, 1);
  assert_null(parse_statement(*state, "Map[K, fn(A) -> B]")->bracket.index);
  assert_int_equal(parse_statement(*state, "x[a[b] + 1]")->bracket.types.count, 0);
  assert_non_null(parse_statement(*state, "m[key, default: 0]")->bracket.default_value);
}

// Lines

static void a_newline_ends_a_statement(void **state) {
  const char *pairs[] = {"a\n-b", "a\n(b)", "a\n[b]", "return\nb", "a..\nb", "a\n|x| x", "a; b;"};
  for (size_t index = 0; index < sizeof pairs / sizeof *pairs; index++) {
    assert_int_equal(parse_body(*state, pairs[index]).count, 2);
  }
}

static void an_unfinished_statement_goes_on(void **state) {
  const char *wholes[] = {"a +\nb",   "a =\nb",           "a\n// note\n.b()",   "f(a\n+ b,\n)",
                          "[a\n, b]", "if a {}\nelse {}", "match a { _ =>\nb }"};
  for (size_t index = 0; index < sizeof wholes / sizeof *wholes; index++) {
    assert_int_equal(parse_body(*state, wholes[index]).count, 1);
  }
}

static void a_block_in_parentheses_has_lines_again(void **state) {
  const AstExpr *call = parse_statement(*state, "f({ a\n-b })");
  assert_int_equal(call->call.arguments.items[0].value->block.statements.count, 2);
}

static void special_words_are_names_elsewhere(void **state) {
  const char *body = "test = type + actor\nexists(path)\nghost.x\nwhile loop { lemma }\nextend(be)";
  AstExprVec statements = parse_body(*state, body);
  AstExprKind kinds[] = {AST_EXPR_ASSIGN, AST_EXPR_CALL, AST_EXPR_MEMBER, AST_EXPR_WHILE,
                         AST_EXPR_CALL};
  assert_int_equal(statements.count, sizeof kinds / sizeof *kinds);
  VEC_EACH (index, statements) assert_int_equal(statements.items[index]->kind, kinds[index]);
}

// Literals

static void numbers_have_their_values(void **state) {
  assert_int_equal(parse_statement(*state, "1_000")->integer, 1000);
  assert_int_equal(parse_statement(*state, "0xfF")->integer, 255);
  assert_int_equal(parse_statement(*state, "0b101")->integer, 5);
  assert_int_equal(parse_statement(*state, "0o17")->integer, 15);
  assert_int_equal(parse_statement(*state, "017")->integer, 17);
  assert_true(parse_statement(*state, "18446744073709551616")->integer == (__int128)1 << 64);
  assert_string_equal(parse_statement(*state, "1_0.2_5E-3")->real_text, "10.25e-3");
}

static void escapes_are_decoded(void **state) {
  AstString text = parse_statement(*state, "\"\\n\\0\\\\\\\"\\$\\x41\\u{1F600}\"")->string;
  static const char expected[] = "\n\0\\\"$A😀";
  assert_int_equal(text.length, sizeof expected - 1);
  assert_memory_equal(text.bytes, expected, sizeof expected);
  assert_int_equal(parse_statement(*state, "'\\''")->character, '\'');
  assert_int_equal(parse_statement(*state, "'€'")->character, 0x20AC);
  assert_string_equal(parse_statement(*state, "r#\"\\n\"${x}\"#")->string.bytes, "\\n\"${x}");
}

static void a_hole_has_a_format(void **state) {
  const AstExpr *string = parse_statement(*state, "\"a${x:€^+#012.3e}${y}\"");
  assert_int_equal(string->parts.count, 3);
  AstFormat format = string->parts.items[1].format;
  assert_int_equal(format.fill, 0x20AC);
  assert_int_equal(format.align, '^');
  assert_true(format.has_plus && format.is_alternate && format.pads_with_zeros);
  assert_int_equal(format.width, 12);
  assert_int_equal(format.precision, 3);
  assert_int_equal(format.style, 'e');
  assert_null(string->parts.items[2].format.span.source);
}

// Patterns

static void a_capital_tells_a_path_from_a_binding(void **state) {
  assert_int_equal(parse_pattern(*state, "none")->kind, AST_PATTERN_BIND);
  assert_int_equal(parse_pattern(*state, "None")->kind, AST_PATTERN_PATH);
  assert_int_equal(parse_pattern(*state, "Été")->kind, AST_PATTERN_PATH);
  assert_int_equal(parse_pattern(*state, "shapes.Circle")->path.path.count, 2);
  assert_int_equal(parse_pattern(*state, "_")->kind, AST_PATTERN_WILDCARD);
}

static void dots_in_a_pattern_are_a_rest_or_a_range(void **state) {
  AstPatternVec items = parse_pattern(*state, "[..LIMIT, ..rest, -1..=5]")->items;
  assert_int_equal(items.items[0]->kind, AST_PATTERN_RANGE);
  assert_string_equal(items.items[1]->rest_name.text, "rest");
  assert_int_equal(items.items[2]->range.low->kind, AST_EXPR_UNARY);
  const AstPattern *point = parse_pattern(*state, "Point(x, .., z: 0)");
  assert_true(point->path.has_rest);
  assert_int_equal(point->path.rest_position, 1);
}

static void a_binding_takes_one_alternative(void **state) {
  const AstPattern *pattern = parse_pattern(*state, "n @ 1 | n @ (2 | 3)");
  assert_int_equal(pattern->items.count, 2);
  assert_int_equal(pattern->items.items[1]->bind.inner->kind, AST_PATTERN_OR);
}

// Items

static void a_function_keeps_all_that_is_written_of_it(void **state) {
  const AstItem *item = parse_item(*state, "/// One.\n///\n/// Two.\n@inline\n"
                                           "pub fn f[T: A + B](inout self, n: inout T, m: Int = 1)"
                                           " -> pure fn(T)\n  requires a\n  decreases b, c\n{ }");
  assert_string_equal(item->doc, "One.\n\nTwo.");
  assert_string_equal(item->modifiers.attributes.items[0].name.text, "inline");
  assert_true(item->modifiers.is_pub);
  const AstFunction *function = &item->function;
  assert_int_equal(function->generics.items[0].bounds.count, 2);
  assert_true(function->is_self_inout);
  assert_int_equal(function->parameters.items[0].type->kind, AST_TYPE_CAPABILITY);
  assert_non_null(function->parameters.items[1].default_value);
  assert_true(function->result->function.is_pure);
  assert_int_equal(function->clauses.count, 3);
  assert_non_null(function->body);
}

static void members_are_parted_by_commas_semicolons_or_lines(void **state) {
  const char *text =
      "struct S: A, B { invariant: Int, b: Int = 1; invariant b > 0\nfn f(self) {} }";
  const AstDecl *decl = &parse_item(*state, text)->decl;
  AstItemKind kinds[] = {AST_ITEM_FIELD, AST_ITEM_FIELD, AST_ITEM_INVARIANT, AST_ITEM_FUNCTION};
  assert_int_equal(decl->traits.count, 2);
  assert_int_equal(decl->members.count, sizeof kinds / sizeof *kinds);
  VEC_EACH (index, decl->members) assert_int_equal(decl->members.items[index]->kind, kinds[index]);
}

static void imports_may_choose_and_rename(void **state) {
  assert_string_equal(parse_item(*state, "import a.b as c")->import.alias.text, "c");
  const AstImport *import = &parse_item(*state, "import a.{\n  x,\n  y as z,\n}")->import;
  assert_int_equal(import->names.count, 2);
  assert_string_equal(import->names.items[1].alias.text, "z");
}

static void a_file_may_hold_only_comments(void **state) {
  const AstModule *module = parse(*state, "// one\n\n/// two");
  assert_int_equal(module->items.count, 0);
  assert_int_equal(module->comments.count, 2);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(each_level_binds_tighter_than_the_one_before),
      FIXTURE_TEST(only_implication_groups_to_the_right),
      FIXTURE_TEST(a_prefix_binds_between_postfix_and_infix),
      FIXTURE_TEST(a_closure_takes_all_that_follows),
      FIXTURE_TEST(a_range_may_lack_an_end),
      FIXTURE_TEST(parentheses_group_unless_they_hold_a_comma),
      FIXTURE_TEST(brackets_keep_every_reading_that_they_have),
      FIXTURE_TEST(a_newline_ends_a_statement),
      FIXTURE_TEST(an_unfinished_statement_goes_on),
      FIXTURE_TEST(a_block_in_parentheses_has_lines_again),
      FIXTURE_TEST(special_words_are_names_elsewhere),
      FIXTURE_TEST(numbers_have_their_values),
      FIXTURE_TEST(escapes_are_decoded),
      FIXTURE_TEST(a_hole_has_a_format),
      FIXTURE_TEST(a_capital_tells_a_path_from_a_binding),
      FIXTURE_TEST(dots_in_a_pattern_are_a_rest_or_a_range),
      FIXTURE_TEST(a_binding_takes_one_alternative),
      FIXTURE_TEST(a_function_keeps_all_that_is_written_of_it),
      FIXTURE_TEST(members_are_parted_by_commas_semicolons_or_lines),
      FIXTURE_TEST(imports_may_choose_and_rename),
      FIXTURE_TEST(a_file_may_hold_only_comments),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
