// The formatter on the project's own programs, with their white space changed at random.
#include "../../tools/fmt/format.h"
#include "../../tools/fmt/words.h"
#include "fixture.h"
#include <glob.h>
#include <stdlib.h>
#include <string.h>

enum { SEED = 20270101, LONG_CHAIN = 19000, DEEP_NESTING = 300 };

// What a gap between two tokens becomes.
typedef enum {
  MANGLE_BLANKS,   // other blanks and line endings, on the same lines
  MANGLE_LINES,    // and lines are joined and split, wherever that cannot end a statement
  MANGLE_COMMENTS, // and comments are added there
} Mangling;

typedef struct {
  Fixture *fixture;
  Mangling mangling;
  unsigned seed;
  Text out;
} Mangler;

static const char *format(Fixture *fixture, const char *text) {
  Formatted formatted =
      format_source(fixture->arena, fixture->diags, fixture_source(fixture, text));
  if (formatted.status != FORMAT_DONE) {
    fail_msg("this was not formatted:\n%s\n%s", fixture_take_report(fixture), text);
  }
  return formatted.text;
}

static bool one_in(Mangler *mangler, int count) { return rand_r(&mangler->seed) % count == 0; }

static void add_blanks(Mangler *mangler) {
  while (one_in(mangler, 3)) text_add(&mangler->out, one_in(mangler, 3) ? "\t" : " ");
}

static void copy_gap(Mangler *mangler, const char *gap, uint32_t length) {
  bool is_in_comment = false;
  for (uint32_t i = 0; i < length; i++) {
    is_in_comment = gap[i] != '\n' && (is_in_comment || gap[i] == '/');
    if (!is_in_comment) add_blanks(mangler);
    if (gap[i] == '\n' && one_in(mangler, 2)) text_add(&mangler->out, "\r");
    text_append(&mangler->out, gap + i, 1);
  }
  if (!is_in_comment) add_blanks(mangler);
}

static bool may_break(const Token *previous, const Token *next, bool is_in_parentheses) {
  TokenKind kind = previous->kind;
  return is_in_parentheses || next->kind == TOKEN_DOT || next->kind == TOKEN_ELSE ||
         next->kind == TOKEN_CLOSE_BRACE || kind == TOKEN_OPEN_BRACE || kind == TOKEN_COMMA ||
         kind == TOKEN_EQUAL || kind == TOKEN_FAT_ARROW || kind == TOKEN_AND_AND ||
         kind == TOKEN_PLUS || kind == TOKEN_IMPLIES || kind == TOKEN_COLON || kind == TOKEN_LET ||
         kind == TOKEN_ARROW || kind == TOKEN_IN || kind == TOKEN_IF;
}

static void mangle_gap(Mangler *mangler, const char *text, const Token *next,
                       bool is_in_parentheses) {
  const Token *previous = next - 1;
  bool is_free = mangler->mangling != MANGLE_BLANKS &&
                 may_break(previous, next, is_in_parentheses) &&
                 previous->comments_before == next->comments_before;
  if (!is_free || !one_in(mangler, 4)) {
    copy_gap(mangler, text + previous->end, next->start - previous->end);
  } else if (mangler->mangling == MANGLE_COMMENTS && one_in(mangler, 3)) {
    text_format(&mangler->out, "%s // at %u\n", one_in(mangler, 2) ? "\n" : "", next->start);
  } else {
    text_add(&mangler->out, next->starts_line ? " " : "\n");
  }
}

static const char *mangle(Fixture *fixture, const Source *source, Mangling mangling,
                          unsigned seed) {
  Mangler mangler = {fixture, mangling, seed, {.arena = fixture->arena}};
  TokenVec tokens = lexer_run(fixture->arena, &fixture->names, source).tokens;
  VEC(TokenKind) open = {0};
  uint32_t strings = 0;
  VEC_EACH (index, tokens) {
    const Token *token = &tokens.items[index];
    uint32_t start = index > 0 ? token[-1].end : 0;
    if (index > 0 && strings == 0) {
      mangle_gap(&mangler, source->text, token, open.count && VEC_LAST(open) != TOKEN_OPEN_BRACE);
      start = token->start;
    }
    text_append(&mangler.out, source->text + start, token->end - start);
    strings += (token->kind == TOKEN_OPEN_STRING) - (token->kind == TOKEN_CLOSE_STRING);
    if (token_is_opener(token->kind)) VEC_PUSH(fixture->arena, &open, token->kind);
    if (token_is_closer(token->kind) && open.count > 0) open.count--;
  }
  return text_string(&mangler.out);
}

// Every word that shared a line with a comment still does.
static void assert_comments_stay(Fixture *fixture, const char *before, const char *after) {
  WordVec old = words_read(fixture->arena, &fixture->names, fixture_source(fixture, before));
  WordVec new = words_read(fixture->arena, &fixture->names, fixture_source(fixture, after));
  assert_int_equal(old.count, new.count);
  VEC_EACH (index, old) {
    assert_int_equal(old.items[index].comment_count, new.items[index].comment_count);
    if (!old.items[index].is_on_commented_line) continue;
    assert_true(new.items[index].is_on_commented_line);
    assert_true(old.items[index].starts_line || !new.items[index].starts_line);
  }
}

static void assert_settles(Fixture *fixture, const char *text) {
  const char *once = format(fixture, text);
  assert_string_equal(format(fixture, once), once);
  assert_comments_stay(fixture, text, once);
}

static void check_file(const char *path, unsigned seed) {
  void *state = NULL;
  fixture_set_up(&state);
  Fixture *fixture = state;
  const Source *source = source_load(fixture->arena, fixture->diags, path, (Span){0});
  assert_non_null(source);
  const char *clean = format(fixture, source->text);
  assert_string_equal(format(fixture, mangle(fixture, source, MANGLE_BLANKS, seed)), clean);
  assert_settles(fixture, source->text);
  assert_settles(fixture, mangle(fixture, source, MANGLE_LINES, seed));
  assert_settles(fixture, mangle(fixture, source, MANGLE_COMMENTS, seed));
  fixture_tear_down(&state);
}

// FORMAT_SEEDS=N tries N manglings of each file, and not one.
static void mangled_programs_settle_and_keep_their_comments(void **state) {
  (void)state;
  glob_t files;
  const char *patterns = WITHY_SOURCE_FOLDER
      "/{examples,std/prelude,tests/command/format,tests/programs/{core,verify/proofs}}/*.wy";
  assert_int_equal(glob(patterns, GLOB_BRACE, NULL, &files), 0);
  const char *wanted = getenv("FORMAT_SEEDS");
  unsigned rounds = wanted ? (unsigned)strtoul(wanted, NULL, 10) : 1;
  for (unsigned i = 0; i < rounds * files.gl_pathc; i++) {
    check_file(files.gl_pathv[i % files.gl_pathc], SEED + i);
  }
  globfree(&files);
}

static void long_chains_and_deep_nesting_are_formatted(void **state) {
  Fixture *fixture = *state;
  static const char *const links[] = {" + 1", ".f", "?", " else if a { 1 }"};
  for (size_t i = 0; i < sizeof links / sizeof *links; i++) {
    const char *chain = fixture_repeat(fixture, links[i], LONG_CHAIN);
    assert_settles(fixture, arena_format(fixture->arena, "const A = if a { 1 }%s", chain));
  }
  assert_settles(fixture, arena_format(fixture->arena, "const A = %s1%s",
                                       fixture_repeat(fixture, "f(1, |x| [", DEEP_NESTING),
                                       fixture_repeat(fixture, "])", DEEP_NESTING)));
}

static void a_semicolon_stays_where_a_line_break_would_not_do(void **state) {
  static const char *const texts[] = {
      "fn f() {\n  loop;\n  { 1 }\n}\n",           "fn f() {\n  recover; // why\n  { 1 }\n}\n",
      "fn f() {\n  extern fn g();\n  { 1 }\n}\n",  "fn f() {\n  fn g();\n  requires(1)\n}\n",
      "struct A {\n  fn f();\n  invariant x\n}\n", "type A = pure;\nfn f() {}\n",
  };
  for (size_t i = 0; i < sizeof texts / sizeof *texts; i++) {
    assert_string_equal(format(*state, texts[i]), texts[i]);
  }
  assert_string_equal(format(*state, "fn f() {\n  a; { 1 }\n}\n"), "fn f() {\n  a\n  { 1 }\n}\n");
}

static void a_doc_comment_reaches_past_a_separator(void **state) {
  assert_string_equal(format(*state, "enum E { A\n/// b\n, B\n, /// c\nC }"),
                      "enum E {\n  A\n  /// b\n  B\n  /// c\n  C\n}\n");
  assert_string_equal(format(*state, "/// f\n;; fn f() {}"), "/// f\nfn f() {}\n");
}

static void a_return_in_a_head_leaves_the_block_alone(void **state) {
  assert_string_equal(format(*state, "fn f() requires return\n{ while a || return\n{} }"),
                      "fn f() requires return { while a || return {} }\n");
}

static void a_position_does_not_join_a_number(void **state) {
  assert_string_equal(format(*state, "const A = 1 . 0 + a.1 .0"), "const A = 1 .0 + a.1.0\n");
}

// No loaded source holds a carriage return, so this string would not be read back as it is.
static void a_result_with_another_meaning_is_refused(void **state) {
  Fixture *fixture = *state;
  Source source = *fixture_source(fixture, "const A =  r\"a \nb\"\n");
  source.text = "const A =  r\"a\r\nb\"\n";
  assert_int_equal(format_source(fixture->arena, fixture->diags, &source).status, FORMAT_FAULT);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mangled_programs_settle_and_keep_their_comments),
      FIXTURE_TEST(long_chains_and_deep_nesting_are_formatted),
      FIXTURE_TEST(a_semicolon_stays_where_a_line_break_would_not_do),
      FIXTURE_TEST(a_doc_comment_reaches_past_a_separator),
      FIXTURE_TEST(a_return_in_a_head_leaves_the_block_alone),
      FIXTURE_TEST(a_position_does_not_join_a_number),
      FIXTURE_TEST(a_result_with_another_meaning_is_refused),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
