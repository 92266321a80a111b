// Settings, arguments, output, and the ways in which a program ends.
#include "client.h"
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void say_hello(void) { client_print("hello"); }

static void bad_settings_are_named(void **state) {
  (void)state;
  static const char *const settings[] = {
      "WITHY_THREADS=0",
      "WITHY_THREADS=-1",
      "WITHY_THREADS=2x",
      "WITHY_GC_THREADS=0",
      "WITHY_GC_THREADS=9",
      "WITHY_THREADS=100000",
      "WITHY_HEAP_MAX=0",
      "WITHY_HEAP_MAX=12Q",
      "WITHY_HEAP_MAX=99999999T",
      "WITHY_GC_STRESS=yes",
      "WITHY_SEED=99999999999999999999",
      "WITHY_GC_VERIFY=2",
      "WITHY_POISON=on",
      "WITHY_STATS=/dev/null/stats",
  };
  for (size_t i = 0; i < sizeof settings / sizeof *settings; i++) {
    char name[32];
    snprintf(name, sizeof name, "%.*s", (int)strcspn(settings[i], "="), settings[i]);
    const client_result *result = RUN(2, say_hello, settings[i]);
    client_assert_contains(result->errors, name);
    assert_string_equal(result->output, "");
  }
}

static void expect_three_threads(void) { EXPECT(wy_thread_count() == 3); }

static void good_settings_are_taken(void **state) {
  (void)state;
  RUN(0, expect_three_threads, "WITHY_THREADS=3 WITHY_HEAP_MAX=1g WITHY_SEED=0 WITHY_POISON=");
}

static void echo_arguments(void) {
  for (int64_t i = 0; i < wy_argument_count(); i++) {
    uint8_t text[16];
    wy_argument_copy(i, text, wy_argument_length(i));
    wy_print_line(text, wy_argument_length(i));
  }
}

static void arguments_leave_out_the_name(void **state) {
  (void)state;
  assert_string_equal(RUN(0, echo_arguments, .arguments = {"a b", "", "c"})->output, "a b\n\nc\n");
}

static void print_to_both_and_fail(void) {
  dup2(STDOUT_FILENO, STDERR_FILENO);
  client_print("one");
  wy_eprint_line((const uint8_t *)"two", 3);
  client_print("three");
  wy_fail((const uint8_t *)"four", 4);
}

static void the_streams_stay_in_order(void **state) {
  (void)state;
  assert_string_equal(RUN(1, print_to_both_and_fail)->output, "one\ntwo\nthree\nerror: four\n");
}

static void print_to_a_closed_pipe(void) {
  int ends[2];
  EXPECT(pipe(ends) == 0);
  close(ends[0]);
  dup2(ends[1], STDOUT_FILENO);
  for (;;) say_hello();
}

static void print_to_a_full_disk(void) {
  dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO);
  say_hello();
}

static void write_errors_end_the_program(void **state) {
  (void)state;
  assert_string_equal(RUN(128 + SIGPIPE, print_to_a_closed_pipe)->errors, "");
  client_assert_contains(RUN(1, print_to_a_full_disk)->errors, "cannot write to standard output");
}

static void measure_the_heap(void) {
  int64_t before = wy_allocated_bytes();
  wy_ref list = NULL;
  for (int i = 0; i < 1000; i++) list = client_node(NULL, list, i);
  EXPECT(wy_allocated_bytes() - before == 1000 * NODE_SIZE);
  wy_collect();
  EXPECT(wy_live_bytes() >= 1000 * NODE_SIZE);
  WY_KEEP_ALIVE(list);
}

static void statistics_are_written_at_exit(void **state) {
  (void)state;
  const client_result *result = RUN(0, measure_the_heap);
  assert_int_equal(client_stat(result, "allocated_bytes"), 1000 * NODE_SIZE);
  assert_int_equal(client_stat(result, "major_collections"), 1);
  assert_int_equal(client_stat(result, "foreign_counts_outstanding"), 0);
}

static void hoard(void) {
  say_hello();
  for (wy_ref list = NULL;;) list = client_node(NULL, list, 0);
}

static void a_full_heap_is_a_panic(void **state) {
  (void)state;
  const client_result *result = RUN(101, hoard, "WITHY_HEAP_MAX=4M");
  client_assert_contains(result->errors, "WITHY_HEAP_MAX");
  assert_string_equal(result->output, "hello\n");
}

static int64_t descend(int64_t depth) {
  volatile char frame[3000];
  frame[0] = (char)depth;
  return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

static void overflow_the_stack(void) {
  say_hello();
  EXPECT(descend(0) == 0);
}

static void a_full_stack_is_a_panic(void **state) {
  (void)state;
#ifdef WY_HAS_THREAD_SANITIZER
  skip(); // its shadow of a full stack takes gigabytes
#endif
  const client_result *result = RUN(101, overflow_the_stack);
  client_assert_contains(result->errors, "panic: stack overflow");
  assert_string_equal(result->output, "hello\n");
}

static void raise_a_fault(void) { raise(SIGSEGV); }

static void another_fault_is_not_called_an_overflow(void **state) {
  (void)state;
  assert_string_equal(RUN(128 + SIGSEGV, raise_a_fault)->errors, "");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(bad_settings_are_named),
      cmocka_unit_test(good_settings_are_taken),
      cmocka_unit_test(arguments_leave_out_the_name),
      cmocka_unit_test(the_streams_stay_in_order),
      cmocka_unit_test(write_errors_end_the_program),
      cmocka_unit_test(statistics_are_written_at_exit),
      cmocka_unit_test(a_full_heap_is_a_panic),
      cmocka_unit_test(a_full_stack_is_a_panic),
      cmocka_unit_test(another_fault_is_not_called_an_overflow),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
