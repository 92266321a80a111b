// test_report.h: what `withy test` prints of its tests.
#ifndef WITHY_TOOLS_TEST_REPORT_H
#define WITHY_TOOLS_TEST_REPORT_H
#include "options.h"
#include "test_pool.h"

typedef struct {
  const Function *function;
  uint32_t number;     // in the executable
  const char *place;   // `file:line:`, from where imports start
  uint32_t unfinished; // runs that have yet to end, or to start
  bool has_failed;
  TestOutcome outcome; // of the first run that failed, or else of the first
} Test;

bool test_report_is_pass(const TestOutcome *outcome);
// Its line in the list, with the output that was asked for.
void test_report_result(const Test *test);
// Why it failed, and how to see that again.
void test_report_failure(const Options *options, const Test *test, uint32_t seconds);

#endif
