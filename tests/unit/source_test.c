// Source files as editors save them, and places in them.
#include "fixture.h"
#include <string.h>

static const char *refusal(Fixture *fixture, const char *bytes, size_t length) {
  assert_null(source_from_bytes(fixture->arena, fixture->diags, "test.wy", bytes, length));
  assert_int_equal(diag_error_count(fixture->diags), 1);
  return fixture_take_report(fixture);
}
#define REFUSAL(fixture, literal) refusal(fixture, literal, sizeof(literal) - 1)

static void assert_position(const Source *source, uint32_t offset, uint32_t line, uint32_t column) {
  Position position = source_position(source, offset);
  assert_int_equal(position.line, line);
  assert_int_equal(position.column, column);
}

static void a_byte_order_mark_and_crlf_are_dropped(void **state) {
  assert_string_equal(fixture_source(*state, "\xEF\xBB\xBFone\r\ntwo\r\n")->text, "one\ntwo\n");
}

static void a_lone_carriage_return_ends_a_line(void **state) {
  assert_string_equal(fixture_source(*state, "// one\rtwo\r")->text, "// one\ntwo\n");
}

static void an_empty_file_has_one_line(void **state) {
  const Source *source = fixture_source(*state, "");
  assert_int_equal(source->line_count, 1);
  assert_position(source, 0, 1, 1);
}

static void columns_count_characters(void **state) {
  const Source *source = fixture_source(*state, "a\n€😀b\n");
  assert_position(source, 1, 1, 2);
  assert_position(source, 2, 2, 1);
  assert_position(source, 9, 2, 3);
  assert_position(source, source->length, 3, 1);
}

static void columns_are_right_all_along_a_long_line(void **state) {
  Fixture *fixture = *state;
  const char *text = arena_format(fixture->arena, "ab\n%s", fixture_repeat(fixture, "€", 1000));
  const Source *source = fixture_source(fixture, text);
  for (uint32_t index = 0; index <= 1000; index++) {
    assert_position(source, 3 + 3 * index, 2, index + 1);
  }
}

static void utf16_is_named(void **state) {
  fixture_assert_contains(REFUSAL(*state, "\xFF\xFEm\0"), "UTF-16");
  fixture_assert_contains(REFUSAL(*state, "f\0n\0"), "UTF-16");
  fixture_assert_contains(REFUSAL(*state, "\0f\0n"), "UTF-16");
}

static void a_legacy_encoding_is_refused_at_its_first_bad_byte(void **state) {
  const char *report = REFUSAL(*state, "// one\n// caf\xE9\n");
  fixture_assert_contains(report, "test.wy:2:7: error: this file is not valid UTF-8");
  fixture_assert_contains(report, "0xE9");
}

static void overlong_forms_surrogates_and_cut_characters_are_not_utf8(void **state) {
  fixture_assert_contains(REFUSAL(*state, "\xC0\x80"), "not valid UTF-8");
  fixture_assert_contains(REFUSAL(*state, "\xED\xA0\x80"), "not valid UTF-8");
  fixture_assert_contains(REFUSAL(*state, "x\xE2\x82"), "not valid UTF-8");
}

static void binary_data_is_not_echoed(void **state) {
  const char *report = REFUSAL(*state, "\177ELF\2\1\1\0\0\0");
  fixture_assert_contains(report, "binary data");
  assert_null(strstr(report, "ELF"));
}

// Else the same words could be text before formatting, and binary data after it.
static void valid_text_may_hold_any_share_of_control_characters(void **state) {
  assert_string_equal(fixture_source(*state, "//\1\2\3\4")->text, "//\1\2\3\4");
  fixture_assert_contains(REFUSAL(*state, "//\1\2\3\4\xFF"), "binary data");
}

static void a_file_past_the_limit_is_refused(void **state) {
  Fixture *fixture = *state;
  size_t length = (size_t)SOURCE_MAX_BYTES + 1;
  fixture_assert_contains(refusal(fixture, arena_alloc(fixture->arena, length), length), "64 MiB");
}

static void an_unreadable_path_says_why(void **state) {
  Fixture *fixture = *state;
  assert_null(source_load(fixture->arena, fixture->diags, WITHY_STD_FOLDER, (Span){0}));
  fixture_assert_contains(fixture_take_report(fixture), "it is a folder");
  assert_null(
      source_load(fixture->arena, fixture->diags, WITHY_STD_FOLDER "/absent.wy", (Span){0}));
  fixture_assert_contains(fixture_take_report(fixture), "there is no such file");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(a_byte_order_mark_and_crlf_are_dropped),
      FIXTURE_TEST(a_lone_carriage_return_ends_a_line),
      FIXTURE_TEST(an_empty_file_has_one_line),
      FIXTURE_TEST(columns_count_characters),
      FIXTURE_TEST(columns_are_right_all_along_a_long_line),
      FIXTURE_TEST(utf16_is_named),
      FIXTURE_TEST(a_legacy_encoding_is_refused_at_its_first_bad_byte),
      FIXTURE_TEST(overlong_forms_surrogates_and_cut_characters_are_not_utf8),
      FIXTURE_TEST(binary_data_is_not_echoed),
      FIXTURE_TEST(valid_text_may_hold_any_share_of_control_characters),
      FIXTURE_TEST(a_file_past_the_limit_is_refused),
      FIXTURE_TEST(an_unreadable_path_says_why),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
