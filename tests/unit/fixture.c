#include "fixture.h"
#include <string.h>

int fixture_set_up(void **state) {
  Arena *arena = arena_new();
  Fixture *fixture = ARENA_NEW(arena, Fixture);
  *fixture = (Fixture){arena, diag_list_new(arena), {.arena = arena}};
  *state = fixture;
  return 0;
}

int fixture_tear_down(void **state) {
  const Fixture *fixture = *state;
  arena_free(fixture->arena);
  return 0;
}

const Source *fixture_source(Fixture *fixture, const char *text) {
  const Source *source =
      source_from_bytes(fixture->arena, fixture->diags, "test.wy", text, strlen(text));
  assert_non_null(source);
  return source;
}

const char *fixture_take_report(Fixture *fixture) {
  Text report = {.arena = fixture->arena};
  diag_render(fixture->diags, &palette_none, &report);
  fixture->diags = diag_list_new(fixture->arena);
  return text_string(&report);
}

const char *fixture_repeat(Fixture *fixture, const char *text, uint32_t count) {
  Text repeated = {.arena = fixture->arena};
  for (uint32_t index = 0; index < count; index++) text_add(&repeated, text);
  return text_string(&repeated);
}

void fixture_assert_contains(const char *text, const char *part) {
  if (!strstr(text, part)) fail_msg("`%s` is missing from:\n%s", part, text);
}
