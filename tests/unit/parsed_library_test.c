// Checks that share the library's trees come out as if each had parsed its own.
#include "check/check.h"
#include "compile.h"
#include "fixture.h"

static const char *compile(Fixture *fixture, const char *path, const ParsedLibrary *parsed) {
  Arena *arena = arena_new();
  Diags *diags = diag_list_new(arena);
  CheckInput input = {WITHY_STD_FOLDER, "", .main_path = path, .parsed = parsed};
  const Program *program = check_program(arena, diags, &input);
  assert_int_equal(diag_error_count(diags), 0);
  const Source *first = program->sources.items[0];
  if (parsed) assert_ptr_equal(first, parsed_library_find(parsed, first->path)->source);
  Compiled compiled = {.text.arena = arena};
  compile_program(arena, diags, program, (CompileOptions){.goal = COMPILE_C}, &compiled);
  const char *code = arena_format(fixture->arena, "%s", text_string(&compiled.text));
  arena_free(arena);
  return code;
}

static void one_check_leaves_no_trace_for_the_next(void **state) {
  Fixture *fixture = *state;
  static const char *const paths[] = {WITHY_SOURCE_FOLDER "/tests/programs/std/json_refusals.wy",
                                      WITHY_SOURCE_FOLDER
                                      "/tests/programs/reuse/hole_question_mark_exit.wy"};
  const ParsedLibrary *parsed = parsed_library_read(fixture->arena, WITHY_STD_FOLDER);
  for (size_t i = 0; i < sizeof paths / sizeof *paths; i++)
    assert_string_equal(compile(fixture, paths[i], parsed), compile(fixture, paths[i], NULL));
}

int main(void) {
  const struct CMUnitTest tests[] = {FIXTURE_TEST(one_check_leaves_no_trace_for_the_next)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
