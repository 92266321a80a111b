// fixture.h: gives each test an arena and a list of diagnostics, and sources made from strings.
#ifndef WITHY_TESTS_FIXTURE_H
#define WITHY_TESTS_FIXTURE_H
#include "base/diag.h"
#include "base/names.h"
#include <setjmp.h>
// cmocka.h needs the headers above it.
#include <cmocka.h>

typedef struct {
  Arena *arena;
  Diags *diags;
  Names names;
} Fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
// `*state` is the test's `Fixture`.
#define FIXTURE_TEST(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

// The file `test.wy`. The test fails if the text is refused.
const Source *fixture_source(Fixture *fixture, const char *text);
// What has been reported since the last call.
const char *fixture_take_report(Fixture *fixture);
const char *fixture_repeat(Fixture *fixture, const char *text, uint32_t count);
void fixture_assert_contains(const char *text, const char *part);

#endif
