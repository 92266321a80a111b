#include "check/check.h"
#include "check/body/functions.h"
#include "check/declare.h"
#include "check/impls.h"
#include "check/inquiry/notes.h"
#include "check/modules.h"
#include "check/rules/rules.h"
#include "check/signature.h"
#include "check/symbols.h"
#include "check/types.h"
#include <stdlib.h>
#include <string.h>

static int compare_places(const void *left, const void *right) {
  Span first = (*(const Function *const *)left)->span;
  Span second = (*(const Function *const *)right)->span;
  int order = strcmp(first.source->path, second.source->path);
  return order != 0 ? order : (first.start > second.start) - (first.start < second.start);
}

static void list_tests(Arena *arena, Program *program) {
  FunctionVec *tests = &program->tests;
  VEC_EACH (i, program->functions) {
    Function *function = program->functions.items[i];
    if (function->is_test && !function->module->is_std) VEC_PUSH(arena, tests, function);
  }
  if (tests->items) qsort((void *)tests->items, tests->count, sizeof *tests->items, compare_places);
}

static void check_bodies(Checker *checker) {
  const Program *program = checker->program;
  const Inquiry *inquiry = checker->inquiry;
  // The rules follow calls into the library, and need whole trees.
  bool has_rules = !checker->has_syntax_errors && !(inquiry && inquiry->resolves_only);
  bool needs_library = has_rules || (inquiry && inquiry->records_library);
  VEC_EACH (i, program->decls) functions_check_fields(checker, program->decls.items[i]);
  VEC_EACH (i, program->functions) {
    Function *function = program->functions.items[i];
    if (needs_library || !function->module->is_std) functions_check(checker, function);
  }
  if (diag_error_count(checker->diags) == 0) symbols_warn_of_unused_imports(checker);
  if (has_rules) rules_check_program(checker);
}

Program *check_for_inquiry(Arena *arena, Diags *diags, const CheckInput *input, Inquiry *inquiry) {
  Program *program = ARENA_NEW(arena, Program);
  Checker checker = {
      .arena = arena,
      .diags = diags,
      .names = {.arena = arena, .shared = input->parsed ? &input->parsed->names : NULL},
      .program = program,
      .inquiry = inquiry,
      .input = input,
      .unit = types_tuple(arena, (TypeVec){0}),
      .ignored = types_tuple(arena, (TypeVec){0}),
      .never = types_new(arena, (Type){.kind = TYPE_NEVER}),
      .error = types_new(arena, (Type){.kind = TYPE_ERROR}),
  };
  notes_start(&checker);
  bool is_loaded = modules_load(&checker);
  if (inquiry) {
    inquiry->has_syntax_errors = checker.has_syntax_errors;
    inquiry->loading_diag_count = diag_count(diags);
  }
  if (!is_loaded || !symbols_declare(&checker)) return program;
  declare_contents(&checker);
  impls_declare(&checker);
  signature_check_main(&checker);
  list_tests(arena, program);
  check_bodies(&checker);
  notes_finish(&checker);
  return program;
}

Program *check_program(Arena *arena, Diags *diags, const CheckInput *input) {
  return check_for_inquiry(arena, diags, input, NULL);
}
