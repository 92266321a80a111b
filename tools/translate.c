#include "translate.h"
#include "check/check.h"
#include "faults.h"
#include "files.h"
#include "home.h"
#include "library.h"
#include "project.h"
#include "prover.h"
#include "report.h"
#include "stack.h"
#include "verdicts.h"
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct {
  Arena *arena;
  const Options *options;
  ProgramAction *action;
  const CheckInput *input;
  Diags *diags;
  Compiled *out;
  bool has_succeeded;
} Translation;

static void *translate_on_thread(void *argument) {
  Translation *translation = argument;
  Arena *arena = translation->arena;
  Diags *diags = translation->diags;
  const Program *program = check_program(arena, diags, translation->input);
  translation->has_succeeded =
      diag_error_count(diags) == 0 &&
      translation->action(arena, translation->options, program, diags, translation->out);
  return NULL;
}

static const char *translate_import_folder(Arena *arena, const Options *options) {
  return options->project ?: project_import_folder(arena, options->file);
}

bool translate_with(Arena *arena, const Options *options, ProgramAction *action, Compiled *out) {
  const char *home = home_find(arena);
  if (!home) return false;
  CheckInput input = {.std_folder = arena_format(arena, "%s/std", home),
                      .import_folder = translate_import_folder(arena, options),
                      .main_path = options->file,
                      .other_paths = options->other_files,
                      .reads_examples = options->is_for_tests};
  Translation translation = {arena, options, action, &input, diag_list_new(arena), .out = out};
  if (!stack_run_on_large(translate_on_thread, &translation)) return false;

  report_diags(translation.diags);
  return translation.has_succeeded && diag_error_count(translation.diags) == 0;
}

// Null if a contract is not proved, or if there is no solver.
static const Proofs *translate_prove(Arena *arena, const Options *options, const Program *program,
                                     Diags *diags) {
  VerifyReport report;
  if (!prover_run(arena, options, program, &report)) return NULL;
  VEC_EACH (i, report.obligations) {
    const Obligation *obligation = report.obligations.items[i];
    if (obligation->verdict != VERDICT_PROVED && !obligation->stays_at_run_time)
      verdicts_add_error(arena, diags, obligation);
  }
  Text summary = {.arena = arena};
  verdicts_summarise(&report, &summary);
  if (report.trusted.count > 0 && diag_error_count(diags) == 0)
    fputs(text_string(&summary), stderr);
  return diag_error_count(diags) == 0 ? verify_proofs(arena, &report) : NULL;
}

static bool translate_is_set(const char *variable) {
  const char *value = getenv(variable);
  return value && strcmp(value, "1") == 0;
}

static bool translate_has_a_way_in(const Options *options, const Program *program, Diags *diags) {
  if (options->is_for_tests) return true;
  bool has_exports = false;
  VEC_EACH (i, program->functions) has_exports |= program->functions.items[i]->is_export;
  if (options->is_library ? has_exports : program->main != NULL) return true;
  Span start = {.source = program->main_source};
  if (options->is_library) {
    Diag *diag = diag_error(diags, DIAG_NO_EXPORTS, start, "this library exports nothing");
    diag_hint(diag, "write `export fn` for each function that C is to call");
  } else {
    Diag *diag = diag_error(diags, DIAG_BAD_MAIN, start, "this program has no `main` function");
    diag_hint(diag, has_exports ? "`withy build --lib` makes a library of its exports"
                                : "a program starts at `fn main() { ... }`");
  }
  return false;
}

static IrFault translate_planted_fault(void) {
  static const char *const names[FAULT_COUNT] = {[FAULT_FRESH_RESULTS] = "fresh-results",
                                                 [FAULT_HARMLESS_CALLS] = "harmless-calls",
                                                 [FAULT_IDLE_OPENS] = "idle-opens",
                                                 [FAULT_FIRST_INDEXES] = "first-indexes"};
  for (IrFault fault = FAULT_NONE + 1; fault < FAULT_COUNT; fault++) {
    if (faults_has(names[fault])) return fault;
  }
  return FAULT_NONE;
}

static bool translate_compile(Arena *arena, const Options *options, const Program *program,
                              Diags *diags, Compiled *out) {
  static const CompileGoal goals[] = {[STAGE_NONE] = COMPILE_CHECK,
                                      [STAGE_C] = COMPILE_C,
                                      [STAGE_IR] = COMPILE_IR,
                                      [STAGE_SELECTORS] = COMPILE_SELECTORS};
  if (options->emit != STAGE_NONE && !translate_has_a_way_in(options, program, diags)) return false;
  if (options->is_library) library_check_exports(program, diags);
  LowerOptions lowering = {.checks_contracts = !options->is_release && !options->is_verified,
                           .is_library = options->is_library,
                           .is_for_tests = options->is_for_tests,
                           .is_debug = options->is_debug,
                           .checks_library = translate_is_set("WITHY_CHECK_LIBRARY"),
                           .ignores_trace_kinds = faults_has("no-trace-kinds"),
                           .is_plain = faults_has("plain"),
                           .fault = translate_planted_fault()};
  if (options->is_verified) lowering.proofs = translate_prove(arena, options, program, diags);
  if (options->is_verified && !lowering.proofs) return false;
  compile_program(arena, diags, program,
                  (CompileOptions){goals[options->emit], lowering,
                                   translate_is_set("WITHY_VERIFY_IR"), options->is_profiled},
                  out);
  return true;
}

static bool translate_print_goals(Arena *arena, const Options *options, const Program *program,
                                  Diags *diags, Compiled *out) {
  (void)diags;
  verify_print(arena, program, prover_options(options),
               options->emit == STAGE_SMT ? VERIFY_STAGE_SMT : VERIFY_STAGE_STEPS, &out->text);
  return true;
}

void translate_describe(Arena *arena, const Options *options, Text *out) {
  files_describe("/proc/self/exe", out);
  char folder[PATH_MAX];
  text_format(out, "%s%c%s%c%s%c", getcwd(folder, sizeof folder) ?: "", 0, options->file, 0,
              translate_import_folder(arena, options), 0);
  text_format(out, "%d %d %d", options->is_release, options->is_debug, options->is_profiled);
  for (char **variable = environ; *variable; variable++) {
    if (strncmp(*variable, "WITHY_", strlen("WITHY_")) == 0) text_format(out, "%c%s", 0, *variable);
  }
}

bool translate_file(Arena *arena, const Options *options, Stage stage, Compiled *out) {
  Options staged = *options;
  staged.emit = stage;
  return translate_with(arena, &staged,
                        stage >= STAGE_STEPS ? translate_print_goals : translate_compile, out);
}
