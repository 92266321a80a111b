#include "test_report.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

bool test_report_is_pass(const TestOutcome *outcome) {
  return outcome->has_finished && outcome->status == 0;
}

// A title stays on its line, whatever it holds.
static void test_report_heading(const char *verdict, const Test *test) {
  Span span = test->function->span;
  printf("%-4s %s:%u: ", verdict, span.source->path, source_position(span.source, span.start).line);
  for (const char *rest = test->function->name; *rest; rest++)
    putchar((unsigned char)*rest < ' ' ? ' ' : *rest);
  putchar('\n');
}

static void test_report_output(const TestOutcome *outcome) {
  if (outcome->output_length == 0) return;
  fwrite(outcome->output, 1, outcome->output_length, stdout);
  if (outcome->output[outcome->output_length - 1] != '\n') putchar('\n');
}

void test_report_result(const Test *test) {
  test_report_heading(test->has_failed ? "FAIL" : "ok", test);
  if (!test->has_failed) test_report_output(&test->outcome);
  fflush(stdout);
}

// A panic has spoken for itself.
static void test_report_ending(const TestOutcome *outcome, uint32_t seconds) {
  int status = outcome->status;
  if (outcome->has_timed_out) {
    printf("It had not ended after %u s, and was stopped. `--timeout=SECONDS` sets that limit.\n",
           seconds);
  } else if (WIFSIGNALED(status)) {
    printf("It was ended by signal %d: %s.\n", WTERMSIG(status), strsignal(WTERMSIG(status)));
  } else if (WEXITSTATUS(status) != STATUS_PANIC || outcome->output_length == 0) {
    printf("It exited with status %d%s.\n", WEXITSTATUS(status),
           outcome->has_finished ? "" : " before its end");
  }
}

// As one word for a shell.
static void test_report_word(const char *word) {
  static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./:";
  if (!word[strspn(word, plain)]) {
    fputs(word, stdout);
    return;
  }
  putchar('\'');
  for (; *word; word++) {
    if (*word == '\'') fputs("'\\'", stdout);
    putchar(*word);
  }
  putchar('\'');
}

static void test_report_repetition(const Options *options, const Test *test) {
  static const char *const sanitizers[] = {[SANITIZE_NONE] = "",
                                           [SANITIZE_ADDRESS] = " --sanitize=address",
                                           [SANITIZE_THREAD] = " --sanitize=thread"};
  static const char *const variables[] = {"WITHY_THREADS", "WITHY_GC_STRESS"};
  printf("It failed under seed %u. To repeat that: ", test->outcome.run.seed);
  for (size_t i = 0; i < sizeof variables / sizeof *variables; i++) {
    const char *value = getenv(variables[i]);
    if (value && *value) printf("%s=%s ", variables[i], value);
  }
  fputs("withy test ", stdout);
  if (options->operands.count > (options->filter ? 1 : 0)) {
    test_report_word(options->operands.items[0]);
    putchar(' ');
  }
  test_report_word(test->place);
  printf(" --seed %u%s%s", test->outcome.run.seed, options->is_release ? " --release" : "",
         sanitizers[options->sanitizer]);
  if (options->timeout_seconds) printf(" --timeout %u", options->timeout_seconds);
  putchar('\n');
}

void test_report_failure(const Options *options, const Test *test, uint32_t seconds) {
  putchar('\n');
  test_report_heading("----", test);
  test_report_output(&test->outcome);
  test_report_ending(&test->outcome, seconds);
  if (test->outcome.run.seed) test_report_repetition(options, test);
}
