// Where tokens begin and end, and what the lexer notes about lines and brackets.
#include "fixture.h"
#include "syntax/lexer.h"

static Lexed lex(Fixture *fixture, const char *text) {
  return lexer_run(fixture->arena, &fixture->names, fixture_source(fixture, text));
}

// The text of each token, with a space between, and with an error token in angle brackets.
static const char *cut(Fixture *fixture, const char *text) {
  Lexed lexed = lex(fixture, text);
  assert_int_equal(VEC_LAST(lexed.tokens).kind, TOKEN_END);
  Text pieces = {.arena = fixture->arena};
  for (uint32_t index = 0; index + 1 < lexed.tokens.count; index++) {
    Token token = lexed.tokens.items[index];
    bool is_error = token.kind == TOKEN_ERROR;
    text_format(&pieces, "%s%s%.*s%s", index > 0 ? " " : "", is_error ? "<" : "",
                (int)(token.end - token.start), text + token.start, is_error ? ">" : "");
  }
  return text_string(&pieces);
}

static void every_spelling_is_read_back_as_its_token(void **state) {
  for (TokenKind kind = TOKEN_ASSERT; kind <= TOKEN_AT; kind++) {
    Lexed lexed = lex(*state, token_spelling(kind));
    assert_int_equal(lexed.tokens.count, 2);
    assert_int_equal(lexed.tokens.items[0].kind, kind);
  }
}

static void words_that_are_special_only_in_their_place_are_names(void **state) {
  Lexed lexed = lex(*state, "actor be test type val tag requires result old fork loop iffy");
  for (uint32_t index = 0; index + 1 < lexed.tokens.count; index++) {
    assert_int_equal(lexed.tokens.items[index].kind, TOKEN_NAME);
  }
}

static void the_longest_operator_wins(void **state) {
  assert_string_equal(cut(*state, "a==>b<<=c+%=d..=e>=f->g"),
                      "a ==> b <<= c +%= d ..= e >= f -> g");
  Token token = lex(*state, ">>=").tokens.items[0];
  assert_int_equal(token.kind, TOKEN_OPERATOR_EQUAL);
  assert_int_equal(token.operator_kind, TOKEN_SHIFT_RIGHT);
}

static void a_point_belongs_to_a_number_only_between_digits(void **state) {
  assert_string_equal(cut(*state, "1.5 1..2 1.max 1.5.abs"), "1.5 1 .. 2 1 . max 1.5 . abs");
  assert_string_equal(cut(*state, "pair.0.1 0..1.5"), "pair . 0 . 1 0 .. 1.5");
}

static void a_sign_belongs_to_a_number_only_in_a_decimal_exponent(void **state) {
  assert_string_equal(cut(*state, "1e-9 2.5E+3 0xe-1 1-1"), "1e-9 2.5E+3 0xe - 1 1 - 1");
}

static void names_may_be_in_any_script_and_are_interned(void **state) {
  assert_string_equal(cut(*state, "größe+名前2"), "größe + 名前2");
  Lexed lexed = lex(*state, "same same");
  assert_ptr_equal(lexed.tokens.items[0].name, lexed.tokens.items[1].name);
}

static void a_string_is_a_run_of_tokens(void **state) {
  assert_string_equal(cut(*state, "\"a${n+1:>6}b\""), "\" a ${ n + 1 :>6 } b \"");
  assert_string_equal(cut(*state, "\"${f(x:\"${y}\")}\""), "\" ${ f ( x : \" ${ y } \" ) } \"");
  assert_string_equal(cut(*state, "\"\\${x}\\\"$//\""), "\" \\${x}\\\"$// \"");
}

static void a_raw_string_ends_at_its_own_fence(void **state) {
  assert_string_equal(cut(*state, "r#\"a\"\nb\"#x r\"\\\"y"), "r#\"a\"\nb\"# x r\"\\\" y");
}

static void a_broken_literal_takes_only_its_line(void **state) {
  assert_string_equal(cut(*state, "a \"open\nb"), "a <\"open> b");
  assert_string_equal(cut(*state, "a \"${x\nb"), "a <\"${x> b");
  assert_string_equal(cut(*state, "a 'x\nb"), "a <'x> b");
  assert_string_equal(cut(*state, "\"\\"), "<\"\\>");
}

static void a_stray_character_is_one_error_token(void **state) {
  assert_string_equal(cut(*state, "a # b“c/* d\n*/e::f"), "a <#> b <“> c </* d\n*/> e <::> f");
}

static void tokens_know_their_lines(void **state) {
  TokenVec tokens = lex(*state, "a b // note\n\n\t c").tokens;
  assert_true(tokens.items[0].starts_line);
  assert_false(tokens.items[1].starts_line);
  assert_true(tokens.items[2].starts_line);
  assert_int_equal(tokens.items[2].indent, 5);
  assert_int_equal(tokens.items[2].comments_before, 1);
}

static void only_three_slashes_at_the_start_of_a_line_make_a_doc_comment(void **state) {
  AstCommentVec comments = lex(*state, "#!/bin/withy\n/// doc\n//// rule\nx /// late").comments;
  assert_int_equal(comments.count, 4);
  VEC_EACH (index, comments) assert_int_equal(comments.items[index].is_doc, index == 1);
}

static void brackets_are_paired(void **state) {
  Lexed lexed = lex(*state, "([]{})");
  assert_true(lexed.is_balanced);
  assert_int_equal(lexed.tokens.items[0].closer, 5);
  assert_int_equal(lexed.tokens.items[3].closer, 4);
  assert_false(lex(*state, "([)]").is_balanced);
  assert_int_equal(lex(*state, "{{}").unclosed_braces, 1);
  assert_int_equal(lex(*state, "}").unclosed_braces, -1);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(every_spelling_is_read_back_as_its_token),
      FIXTURE_TEST(words_that_are_special_only_in_their_place_are_names),
      FIXTURE_TEST(the_longest_operator_wins),
      FIXTURE_TEST(a_point_belongs_to_a_number_only_between_digits),
      FIXTURE_TEST(a_sign_belongs_to_a_number_only_in_a_decimal_exponent),
      FIXTURE_TEST(names_may_be_in_any_script_and_are_interned),
      FIXTURE_TEST(a_string_is_a_run_of_tokens),
      FIXTURE_TEST(a_raw_string_ends_at_its_own_fence),
      FIXTURE_TEST(a_broken_literal_takes_only_its_line),
      FIXTURE_TEST(a_stray_character_is_one_error_token),
      FIXTURE_TEST(tokens_know_their_lines),
      FIXTURE_TEST(only_three_slashes_at_the_start_of_a_line_make_a_doc_comment),
      FIXTURE_TEST(brackets_are_paired),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
