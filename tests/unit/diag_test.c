// How diagnostics are drawn, ordered and limited.
#include "fixture.h"
#include <string.h>

// The first place that holds `part`.
static Span span_of(const Source *source, const char *part) {
  const char *found = strstr(source->text, part);
  assert_non_null(found);
  uint32_t start = (uint32_t)(found - source->text);
  return (Span){source, start, start + (uint32_t)strlen(part)};
}

static void an_error_shows_its_cause_its_place_and_a_hint(void **state) {
  Fixture *fixture = *state;
  const Source *source = fixture_source(fixture, "send(consume batch)\nprint(batch.len())\n");
  Span use = span_of(source, "batch.len");
  Diag *diag = diag_error(fixture->diags, DIAG_SYNTAX, use, "`%s` was given away", "batch");
  diag_label(diag, use, "needed again here");
  diag_label(diag, span_of(source, "consume batch"), "given away here");
  diag_hint(diag, "move this use up");
  assert_string_equal(fixture_take_report(fixture),
                      "test.wy:2:7: error: `batch` was given away [syntax]\n"
                      "1 | send(consume batch)\n"
                      "  |      ------------- given away here\n"
                      "2 | print(batch.len())\n"
                      "  |       ^^^^^^^^^ needed again here\n"
                      "hint: move this use up\n");
}

static void carets_line_up_after_tabs_and_wide_characters(void **state) {
  Fixture *fixture = *state;
  diag_error(fixture->diags, DIAG_SYNTAX, span_of(fixture_source(fixture, "\t日本 x"), "x"),
             "here");
  assert_string_equal(fixture_take_report(fixture), "test.wy:1:5: error: here [syntax]\n"
                                                    "1 |     日本 x\n"
                                                    "  |          ^\n");
}

static void skipped_lines_and_other_files_are_marked(void **state) {
  Fixture *fixture = *state;
  const Source *source = fixture_source(fixture, "first\n\n\nlast\n");
  const Source *other = source_from_bytes(fixture->arena, fixture->diags, "other.wy", "far", 3);
  Diag *diag = diag_warning(fixture->diags, DIAG_UNUSED, span_of(source, "last"), "odd");
  diag_label(diag, span_of(other, "far"), "there");
  diag_label(diag, span_of(source, "first"), "above");
  assert_int_equal(diag_error_count(fixture->diags), 0);
  assert_string_equal(fixture_take_report(fixture), "test.wy:4:1: warning: odd [unused]\n"
                                                    "1 | first\n"
                                                    "  | ----- above\n"
                                                    "  :\n"
                                                    "4 | last\n"
                                                    "  | ^^^^\n"
                                                    "  in other.wy:\n"
                                                    "1 | far\n"
                                                    "  | --- there\n");
}

static void a_long_line_is_clipped_around_the_mark(void **state) {
  Fixture *fixture = *state;
  const char *filler = fixture_repeat(fixture, "é", 50000);
  const Source *source =
      fixture_source(fixture, arena_format(fixture->arena, "%s!%s", filler, filler));
  diag_error(fixture->diags, DIAG_SYNTAX, span_of(source, "!"), "here");
  const char *report = fixture_take_report(fixture);
  assert_in_range(strlen(report), 100, 400);
  fixture_assert_contains(report, "test.wy:1:50001: error: here [syntax]\n1 | ...é");
  fixture_assert_contains(report, "é!é");
  fixture_assert_contains(report, "é...\n");
}

static void control_characters_do_not_reach_the_terminal(void **state) {
  Fixture *fixture = *state;
  diag_error(fixture->diags, DIAG_SYNTAX, span_of(fixture_source(fixture, "\x1B[2J x"), "x"),
             "here");
  fixture_assert_contains(fixture_take_report(fixture), "1 | \uFFFD[2J x\n  |      ^\n");
}

static void an_error_may_have_no_place(void **state) {
  Fixture *fixture = *state;
  diag_error(fixture->diags, DIAG_SYNTAX, (Span){0}, "nothing to read");
  assert_string_equal(fixture_take_report(fixture), "error: nothing to read [syntax]\n");
}

static void diagnostics_come_in_source_order_without_repeats(void **state) {
  Fixture *fixture = *state;
  const Source *source = fixture_source(fixture, "a\nb");
  diag_error(fixture->diags, DIAG_SYNTAX, span_of(source, "b"), "second");
  diag_error(fixture->diags, DIAG_SYNTAX, span_of(source, "a"), "first");
  diag_error(fixture->diags, DIAG_SYNTAX, span_of(source, "b"), "second");
  assert_string_equal(fixture_take_report(fixture),
                      "test.wy:1:1: error: first [syntax]\n1 | a\n  | ^\n"
                      "test.wy:2:1: error: second [syntax]\n2 | b\n  | ^\n");
}

static void many_warnings_do_not_crowd_out_an_error(void **state) {
  Fixture *fixture = *state;
  const Source *source = fixture_source(fixture, fixture_repeat(fixture, "x\n", 100));
  for (uint32_t line = 0; line < DIAG_MAX_SHOWN + 7; line++) {
    diag_warning(fixture->diags, DIAG_UNUSED, (Span){source, 2 * line, 2 * line + 1}, "odd");
  }
  diag_error(fixture->diags, DIAG_SYNTAX, (Span){source, 198, 199}, "wrong");
  const char *report = fixture_take_report(fixture);
  fixture_assert_contains(report, "test.wy:100:1: error: wrong");
  fixture_assert_contains(report, "... and 7 more warnings\n");
  assert_null(strstr(report, "test.wy:51:"));
}

int main(void) {
  const struct CMUnitTest tests[] = {
      FIXTURE_TEST(an_error_shows_its_cause_its_place_and_a_hint),
      FIXTURE_TEST(carets_line_up_after_tabs_and_wide_characters),
      FIXTURE_TEST(skipped_lines_and_other_files_are_marked),
      FIXTURE_TEST(a_long_line_is_clipped_around_the_mark),
      FIXTURE_TEST(control_characters_do_not_reach_the_terminal),
      FIXTURE_TEST(an_error_may_have_no_place),
      FIXTURE_TEST(diagnostics_come_in_source_order_without_repeats),
      FIXTURE_TEST(many_warnings_do_not_crowd_out_an_error),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
