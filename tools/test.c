// test.c: `withy test`. All the tests go into one executable, whichever of them are chosen, so that
// another filter finds it in the cache.
#include "command.h"
#include "executable.h"
#include "project.h"
#include "report.h"
#include "test_report.h"
#include "translate.h"
#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { DEFAULT_SECONDS = 60 };

typedef struct {
  Arena *arena;
  const Options *options;
  VEC(Test) tests;
  Test **by_number;
  uint32_t rounds;                // runs of each test: the first as it comes, the rest seeded
  uint32_t next_test, next_round; // to start
  uint32_t reported;
} Session;

static void test_choose(Session *session, FunctionVec functions) {
  Arena *arena = session->arena;
  const Options *options = session->options;
  const char *folder = options->project ?: project_import_folder(arena, options->file);
  VEC_EACH (i, functions) {
    const Function *function = functions.items[i];
    const Source *source = function->span.source;
    bool starts_there = strncmp(source->path, folder, strlen(folder)) == 0;
    const char *place =
        arena_format(arena, "%s:%u:", source->path + (starts_there ? strlen(folder) : 0),
                     source_position(source, function->span.start).line);
    const char *name = arena_format(arena, "%s %s", place, function->name);
    if (options->filter && !strstr(name, options->filter)) continue;
    VEC_PUSH(arena, &session->tests, (Test){function, i, place, .unfinished = session->rounds});
  }
  session->by_number = ARENA_ARRAY(arena, Test *, functions.count);
  VEC_EACH (i, session->tests)
    session->by_number[session->tests.items[i].number] = &session->tests.items[i];
}

// Seeds start in order, and none after a failure, so the least one that fails is always found.
static bool test_take_run(Session *session, TestRun *run) {
  for (; session->next_test < session->tests.count; session->next_test++) {
    Test *test = &session->tests.items[session->next_test];
    if (session->next_round < session->rounds && !test->has_failed) {
      *run = (TestRun){test->number, session->options->seed + session->next_round++};
      return true;
    }
    test->unfinished -= session->rounds - session->next_round;
    session->next_round = 0;
  }
  return false;
}

static void test_record(Session *session, TestOutcome outcome) {
  Test *test = session->by_number[outcome.run.test];
  test->unfinished--;
  bool is_failure = !test_report_is_pass(&outcome);
  bool is_asked_for = session->options->shows_output && outcome.run.seed == session->options->seed;
  bool is_kept = test->has_failed ? is_failure && outcome.run.seed < test->outcome.run.seed
                                  : is_failure || is_asked_for;
  if (!is_kept) return;
  test->has_failed = is_failure;
  test->outcome = outcome;
  test->outcome.output = arena_copy(session->arena, outcome.output, outcome.output_length);
}

static bool test_run_all(Session *session, TestPool *pool, uint32_t jobs) {
  for (;;) {
    TestRun run;
    while (test_pool_running(pool) < jobs && test_take_run(session, &run)) {
      if (!test_pool_start(pool, run)) return false;
    }
    while (session->reported < session->tests.count &&
           session->tests.items[session->reported].unfinished == 0) {
      test_report_result(&session->tests.items[session->reported++]);
    }
    if (test_pool_running(pool) == 0) return true;
    test_record(session, test_pool_wait(pool));
  }
}

static uint32_t test_count_cores(void) {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (uint32_t)CPU_COUNT(&cores) : 1;
}

static bool test_build_and_run(Session *session, const Compiled *code, uint32_t seconds) {
  Arena *arena = session->arena;
  const Options *options = session->options;
  TestSetup setup = {.executable = executable_from_code(arena, options->sanitizer, code),
                     .name = options->file ?: PROJECT_MAIN_FILE,
                     .folder = options->project ?: project_find(arena, options->file) ?: "",
                     .jobs = options->jobs ?: test_count_cores(),
                     .seconds = seconds};
  if (setup.executable < 0) return false;
  TestPool *pool = test_pool_open(arena, setup);
  bool has_run = pool && test_run_all(session, pool, setup.jobs);
  if (pool) test_pool_close(pool);
  close(setup.executable);
  return has_run;
}

static Status test_summarise(const Session *session, uint32_t left_out, uint32_t seconds) {
  uint32_t failed = 0;
  VEC_EACH (i, session->tests) {
    const Test *test = &session->tests.items[i];
    failed += test->has_failed;
    if (test->has_failed) test_report_failure(session->options, test, seconds);
  }
  printf("%s%u passed, %u failed", session->tests.count ? "\n" : "", session->tests.count - failed,
         failed);
  if (left_out) printf(", %u left out by the filter", left_out);
  putchar('\n');
  if (fflush(stdout) == 0 && !ferror(stdout)) return failed ? STATUS_FAILURE : STATUS_SUCCESS;
  report_system_error("cannot write to standard output");
  return STATUS_FAILURE;
}

// A closed stream's number would go to one of our files, which a test's own streams then replace.
static void test_fill_closed_streams(void) {
  for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++) {
    if (fcntl(stream, F_GETFD) < 0) open("/dev/null", O_RDONLY);
  }
}

Status command_test(Arena *arena, const Options *options) {
  test_fill_closed_streams();
  Compiled code = {.text.arena = arena};
  if (!translate_file(arena, options, STAGE_C, &code)) return STATUS_FAILURE;
  Session session = {arena, options, .rounds = 1 + options->seed_count};
  test_choose(&session, code.tests);
  if (options->filter && session.tests.count == 0) {
    report_error("no test has `%s` in its name", options->filter);
    return STATUS_FAILURE;
  }
  uint32_t seconds = options->timeout_seconds ?: DEFAULT_SECONDS;
  if (session.tests.count > 0 && !test_build_and_run(&session, &code, seconds))
    return STATUS_FAILURE;
  return test_summarise(&session, code.tests.count - session.tests.count, seconds);
}
