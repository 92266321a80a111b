// Stack traces of functions written as the compiler emits them. These come last, since their
// `#line` marks hold to the end of the file.
#include "client.h"

enum {
  SITE_INDEX = 1,
  SITE_PICK_INLINED,
  SITE_CALLS_LOOKUP,
  SITE_STD_PANIC,
  SITE_CALLS_UNWRAP,
  SITE_FIRST_TWIN,
  SITE_SECOND_TWIN,
  SITE_FIRST_HELPER,
  SITE_SECOND_HELPER,
  SITE_BOTTOM,
  SITE_RECURSION,
};

static const wy_site sites[] = {
    [SITE_INDEX] = {"a.wy", "pick", 2, 3, .inlined_at = SITE_PICK_INLINED},
    [SITE_PICK_INLINED] = {"a.wy", "lookup", 6, 7, .inlined_at = 0},
    [SITE_CALLS_LOOKUP] = {"a.wy", "main", 10, 9, .inlined_at = 0},
    [SITE_STD_PANIC] = {"std/option.wy", "unwrap", 30, 1, .is_std = true},
    [SITE_CALLS_UNWRAP] = {"a.wy", "main", 12, 5, .inlined_at = 0},
    [SITE_FIRST_TWIN] = {"a.wy", "helper", 14, 3, .inlined_at = SITE_FIRST_HELPER},
    [SITE_SECOND_TWIN] = {"a.wy", "helper", 14, 8, .inlined_at = SITE_SECOND_HELPER},
    [SITE_FIRST_HELPER] = {"a.wy", "main", 16, 3, .inlined_at = 0},
    [SITE_SECOND_HELPER] = {"a.wy", "main", 17, 3, .inlined_at = 0},
    [SITE_BOTTOM] = {"a.wy", "down", 20, 15, .inlined_at = 0},
    [SITE_RECURSION] = {"a.wy", "down", 21, 4, .inlined_at = 0},
};

static const wy_call calls[] = {
    {"lookup", SITE_INDEX},
    {"main_of_lookup", SITE_CALLS_LOOKUP},
    {"main_of_unwrap", SITE_CALLS_UNWRAP},
    {"main_of_twins", SITE_FIRST_TWIN},
    {"main_of_twins", SITE_SECOND_TWIN},
    {"down", SITE_RECURSION},
};

static void main_of_lookup(void);
static void main_of_unwrap(void);
static void main_of_twins(void);
static void down(void);

static volatile int64_t depth_left;

static const char *panic_of(void (*entry)(void)) {
  uint32_t count = sizeof calls / sizeof *calls;
  return RUN(101, entry, .sites = sites, .calls = calls, .call_count = count)->errors;
}

static void inlined_calls_have_frames(void **state) {
  (void)state;
  assert_string_equal(panic_of(main_of_lookup),
                      "a.wy:2:3: panic: index 5 is out of range for length 3\n"
                      "  in pick at a.wy:2:3\n"
                      "  in lookup at a.wy:6:7\n"
                      "  in main at a.wy:10:9\n");
}

static void the_library_is_left_out(void **state) {
  (void)state;
  assert_string_equal(panic_of(main_of_unwrap), "a.wy:12:5: panic: None\n"
                                                "  in main at a.wy:12:5\n");
}

static void sites_on_one_line_show_what_they_share(void **state) {
  (void)state;
  assert_string_equal(panic_of(main_of_twins), "a.wy:14: panic: None\n"
                                               "  in helper at a.wy:14\n"
                                               "  in main at a.wy\n");
}

static void recursion_is_folded_and_cut_short(void **state) {
  (void)state;
  depth_left = 100;
  assert_string_equal(panic_of(down), "a.wy:20:15: panic: bottom\n"
                                      "  in down at a.wy:20:15\n"
                                      "  in down at a.wy:21:4 (100 times)\n");
  depth_left = 10000;
  client_assert_contains(panic_of(down), " times)\n  ...\n");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(inlined_calls_have_frames),
      cmocka_unit_test(the_library_is_left_out),
      cmocka_unit_test(sites_on_one_line_show_what_they_share),
      cmocka_unit_test(recursion_is_folded_and_cut_short),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}

// The C compiler is free to inline these, and each does something after its call to keep its frame.

static void lookup(void) {
#line 2 "a.wy"
  if (depth_left >= 0) wy_panic_index(SITE_INDEX, 5, 3);
}

static void main_of_lookup(void) {
#line 10 "a.wy"
  lookup();
  depth_left = 0;
}

__attribute__((noinline)) static void unwrap(void) {
#line 30 "std/option.wy"
  if (depth_left >= 0) wy_panic(SITE_STD_PANIC, "None");
}

static void main_of_unwrap(void) {
#line 12 "a.wy"
  unwrap();
  depth_left = 0;
}

static void main_of_twins(void) {
#line 14 "a.wy"
  unwrap();
  depth_left = 1; // or gcc would merge this function with the last
}

__attribute__((noinline)) static void down(void) {
#line 20 "a.wy"
  if (depth_left-- == 0) wy_panic(SITE_BOTTOM, "bottom");
  if (depth_left >= 0) down();
  depth_left = 0;
}
