// verify.c: `withy verify`.
#include "command.h"
#include "files.h"
#include "prover.h"
#include "report.h"
#include "translate.h"
#include "verdicts.h"
#include <unistd.h>

static bool verify_checked(Arena *arena, const Options *options, const Program *program,
                           Diags *diags, Compiled *out) {
  VerifyReport report;
  if (!prover_run(arena, options, program, &report)) return false;
  bool is_all_proved = true;
  VEC_EACH (i, report.obligations) {
    const Obligation *obligation = report.obligations.items[i];
    if (obligation->verdict == VERDICT_PROVED) continue;
    is_all_proved = false;
    if (!options->wants_json) verdicts_add_error(arena, diags, obligation);
  }
  if (!options->wants_json) {
    verdicts_summarise(&report, &out->text);
  } else if (!verdicts_write_json(&report, &out->text)) {
    report_error("cannot write the report as JSON, since a file's path is not UTF-8");
    return false;
  }
  return is_all_proved;
}

Status command_verify(Arena *arena, const Options *options) {
  Compiled report = {.text.arena = arena};
  bool is_proved = translate_with(arena, options, verify_checked, &report);
  if (!files_write(STDOUT_FILENO, report.text.bytes, report.text.length)) {
    report_system_error("cannot write to standard output");
    return STATUS_FAILURE;
  }
  return is_proved ? STATUS_SUCCESS : STATUS_FAILURE;
}
