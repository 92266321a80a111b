#include "replay.h"
#include "executable.h"
#include "programs.h"
#include <poll.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum { RUN_MILLISECONDS = 1000, LARGEST_REPORT = 4 << 20 };

int replay_build(Arena *arena, const Program *program, const Proofs *replayed_uses) {
  Diags *diags = diag_list_new(arena);
  Compiled code = {.text.arena = arena};
  CompileOptions options = {COMPILE_C,
                            .lowering = {.checks_contracts = true, .replayed_uses = replayed_uses}};
  compile_program(arena, diags, program, options, &code);
  return diag_error_count(diags) > 0 ? -1 : executable_from_code(arena, SANITIZE_NONE, &code);
}

// Its standard error closes when it ends.
static void replay_collect(const Child *child, Text *report) {
  int64_t deadline = programs_now() + RUN_MILLISECONDS;
  for (int64_t left = RUN_MILLISECONDS; left > 0 && report->length < LARGEST_REPORT;
       left = deadline - programs_now()) {
    if (poll(&(struct pollfd){child->channel, .events = POLLIN}, 1, (int)left) <= 0) continue;
    char chunk[1 << 14];
    ssize_t length = read(child->channel, chunk, sizeof chunk);
    if (length <= 0) return;
    text_append(report, chunk, (size_t)length);
  }
}

ReplayOutcome replay_run(Arena *arena, int executable, uint32_t length, bool has_second) {
  char *arguments[] = {arena_format(arena, "/proc/self/fd/%d", executable),
                       arena_format(arena, "%*s", (int)length, ""), has_second ? "" : NULL, NULL};
  char *environment[] = {"WITHY_THREADS=1", "WITHY_HEAP_MAX=256M", NULL};
  Child child = {0};
  if (!programs_start(&child, arguments, environment, true)) return (ReplayOutcome){0};
  Arena *scratch = arena_new();
  Text report = {.arena = scratch};
  replay_collect(&child, &report);
  int status = programs_stop(&child);
  ReplayOutcome outcome = {.has_returned = WIFEXITED(status) && WEXITSTATUS(status) == 0,
                           .is_cut_short = WIFSIGNALED(status)};
  if (WIFEXITED(status) && WEXITSTATUS(status) == STATUS_PANIC)
    outcome.report = arena_format(arena, "%s", text_string(&report));
  arena_free(scratch);
  return outcome;
}
