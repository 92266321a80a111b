// What the parser says of wrong programs, how it recovers, and its limits.
#include "fixture.h"
#include "syntax/parse.h"
#include <string.h>

static const AstModule *parse(Fixture *fixture, const char *text) {
  return parse_module(fixture->arena, fixture->diags, &fixture->names,
                      fixture_source(fixture, text));
}

static const char *only_error(Fixture *fixture, const char *text) {
  assert_true(parse(fixture, text)->has_errors);
  uint32_t count = diag_error_count(fixture->diags);
  const char *report = fixture_take_report(fixture);
  if (count != 1) fail_msg("expected one error, and got:\n%s", report);
  return report;
}

typedef struct {
  const char *text, *advice;
} Mistake;

// Each stands on line 2 of a function, with correct code after it.
static void assert_advice(Fixture *fixture, const Mistake *mistakes, size_t count) {
  for (size_t index = 0; index < count; index++) {
    const char *text = arena_format(fixture->arena, "fn f() {\n  %s\n  let a = 1\n}\nfn g() {}\n",
                                    mistakes[index].text);
    const char *report = only_error(fixture, text);
    fixture_assert_contains(report, "test.wy:2:");
    fixture_assert_contains(report, mistakes[index].advice);
  }
}

static void habits_of_other_languages_get_the_right_form(void **state) {
  const Mistake mistakes[] = {
      {"let mut x = 1", "`var`"},
      {"x++", "`+= 1`"},
      {"println!(\"a\")", "no macros"},
      {"let p = Point { x: 1 }", "`Point(x: 1, y: 2)`"},
      {"let xs: Array<Int> = []", "square brackets"},
      {"let xs = [0; 4]", "Array.filled"},
      {"Shape::Circle", "write `.`"},
      {"if a and b { }", "`&&`"},
      {"if a = b { }", "`==`"},
      {"if a < b < c { }", "do not chain"},
      {"f(size = 1)", "`size: ...`"},
      {"/* note */", "`//`"},
      {"grid[1, 2]", "one index"},
      {"let x = n as F64", "`F64(count)`"},
      {"print(“a”)", "plain double quotes"},
      {"let\u00A0x = 1", "U+00A0"},
  };
  assert_advice(*state, mistakes, sizeof mistakes / sizeof *mistakes);
}

static void bad_literals_say_what_is_wrong(void **state) {
  const Mistake mistakes[] = {
      {"12u8", "no suffix"},
      {"0b102", "`2` is not a digit in base 2"},
      {"0x", "add digits"},
      {"x = .5", "`0.5`"},
      {"f(1.)", "`1.0`"},
      {"9999999999999999999999999999999999999999", "too large"},
      {"'ab'", "exactly one character"},
      {"''", "exactly one character"},
      {"\"\\d\"", "not a valid escape"},
      {"\"\\xff\"", "stops at"},
      {"\"\\u{D800}\"", "surrogate"},
      {"print(\"open)", "never closed"},
      {"\"${x\"", "`${`"},
      {"\"${}\"", "expected an expression"},
      {"\"${x:q}\"", "not a valid format"},
      {"\"${x:99999999999}\"", "at most 65535"},
  };
  assert_advice(*state, mistakes, sizeof mistakes / sizeof *mistakes);
}

static void each_broken_entry_gets_one_error_and_the_rest_is_kept(void **state) {
  Fixture *fixture = *state;
  const AstModule *module = parse(fixture, "struct S {\n  a Int\n  b: Int\n}\n"
                                           "fn f() {\n  let = 1\n  g(1 2)\n"
                                           "  match x {\n    1 -> 2\n    _ => 3\n  }\n}\n"
                                           "fn last() {}\n");
  assert_int_equal(diag_error_count(fixture->diags), 4);
  assert_int_equal(module->items.count, 3);
  assert_string_equal(module->items.items[0]->decl.members.items[1]->name.text, "b");
  assert_int_equal(module->items.items[2]->kind, AST_ITEM_FUNCTION);
}

static void indentation_shows_which_brace_is_missing(void **state) {
  const char *report = only_error(*state, "fn f() {\n  if a {\n    b\n  c\n}\nfn g() {}\n");
  fixture_assert_contains(report, "test.wy:2:8: error: this `{` is never closed");
}

static void indentation_shows_which_brace_is_surplus(void **state) {
  const char *report = only_error(*state, "fn f() {\n  a\n  }\n  b\n}\nfn g() {}\n");
  fixture_assert_contains(report, "test.wy:3:3: error: this `}` closes nothing");
}

static void a_missing_parenthesis_is_reported_on_its_own_line(void **state) {
  const char *report = only_error(*state, "fn f() {\n  g(1, h(2)\n  let a = 1\n}\n");
  fixture_assert_contains(report, "test.wy:2:12: error: expected `,` or `)`");
  fixture_assert_contains(report, "opened here");
}

static void a_file_cut_at_any_byte_is_an_error(void **state) {
  Fixture *fixture = *state;
  const char *text = "fn f[T: A](x: Array[T]) -> T requires a {\n"
                     "  match x[0] { [a, ..b] | C(d: 'e') => \"${|y| y:>3}\", _ => r#\"z\"# }\n}";
  assert_false(parse(fixture, text)->has_errors);
  for (int length = (int)strcspn(text, "{") + 1; text[length]; length++) {
    assert_true(parse(fixture, arena_format(fixture->arena, "%.*s", length, text))->has_errors);
  }
}

// Limits

static const char *nested(Fixture *fixture, const char *open, const char *close, uint32_t depth) {
  return arena_format(fixture->arena, "const A = %sx%s", fixture_repeat(fixture, open, depth),
                      fixture_repeat(fixture, close, depth));
}

static void nesting_past_the_limit_gives_one_error(void **state) {
  const char *forms[][2] = {{"(", ")"},     {"[", "]"},      {"{", "}"},
                            {"- ", ""},     {"|a| ", ""},    {"x[", "]"},
                            {"a ==> ", ""}, {"\"${", "}\""}, {"return ", ""}};
  for (size_t index = 0; index < sizeof forms / sizeof *forms; index++) {
    const char *open = forms[index][0];
    const char *close = forms[index][1];
    assert_false(parse(*state, nested(*state, open, close, PARSE_MAX_NESTING - 1))->has_errors);
    const char *deep = nested(*state, open, close, 100 * PARSE_MAX_NESTING);
    fixture_assert_contains(only_error(*state, deep), "nested too deeply");
  }
}

static void a_chain_past_the_limit_gives_one_error(void **state) {
  const char *links[] = {" + 1", ".a", "()", "?"};
  for (size_t index = 0; index < sizeof links / sizeof *links; index++) {
    const char *link = links[index];
    assert_false(parse(*state, nested(*state, "", link, PARSE_MAX_CHAIN))->has_errors);
    const char *chain = nested(*state, "", link, PARSE_MAX_CHAIN + 1);
    fixture_assert_contains(only_error(*state, chain), "too many links");
  }
}

static void chains_inside_one_another_share_the_limit(void **state) {
  Fixture *fixture = *state;
  const char *links = fixture_repeat(fixture, " + 1", PARSE_MAX_CHAIN / 4);
  const char *close = arena_format(fixture->arena, "%s)", links);
  fixture_assert_contains(only_error(fixture, nested(fixture, "(", close, 5)), "too many links");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(habits_of_other_languages_get_the_right_form),
      FIXTURE_TEST(bad_literals_say_what_is_wrong),
      FIXTURE_TEST(each_broken_entry_gets_one_error_and_the_rest_is_kept),
      FIXTURE_TEST(indentation_shows_which_brace_is_missing),
      FIXTURE_TEST(indentation_shows_which_brace_is_surplus),
      FIXTURE_TEST(a_missing_parenthesis_is_reported_on_its_own_line),
      FIXTURE_TEST(a_file_cut_at_any_byte_is_an_error),
      FIXTURE_TEST(nesting_past_the_limit_gives_one_error),
      FIXTURE_TEST(a_chain_past_the_limit_gives_one_error),
      FIXTURE_TEST(chains_inside_one_another_share_the_limit),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
