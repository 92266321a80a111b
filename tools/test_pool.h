// test_pool.h: runs tests side by side, each in a process of its own and with a time limit.
//
// A run's process leads a group, which is killed when the run ends, so nothing that it started
// stays behind. A signal that would end the command ends every run first.
#ifndef WITHY_TOOLS_TEST_POOL_H
#define WITHY_TOOLS_TEST_POOL_H
#include "base/text.h"
#include <stdbool.h>
#include <stdint.h>

typedef struct TestPool TestPool;

typedef struct {
  uint32_t test; // its number in the executable
  uint32_t seed; // 0 for the schedule that a program gets by itself
} TestRun;

typedef struct {
  TestRun run;
  int status; // as `waitpid` gives it
  bool has_finished, has_timed_out;
  const char *output; // both streams; valid until the next call on the pool
  size_t output_length;
} TestOutcome;

typedef struct {
  int executable;
  const char *name, *folder; // what a run is called, and where it works
  uint32_t jobs, seconds;
} TestSetup;

// Null, or false, after a report.
TestPool *test_pool_open(Arena *arena, TestSetup setup);
bool test_pool_start(TestPool *pool, TestRun run);

uint32_t test_pool_running(const TestPool *pool);
// Waits for any one of those to end.
TestOutcome test_pool_wait(TestPool *pool);
// Kills what is still running.
void test_pool_close(TestPool *pool);

#endif
