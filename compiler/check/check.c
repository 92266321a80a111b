#include "check/check.h"
#include "check/body/functions.h"
#include "check/declare.h"
#include "check/impls.h"
#include "check/modules.h"
#include "check/rules/rules.h"
#include "check/signature.h"
#include "check/symbols.h"
#include "check/types.h"

Program *check_program(Arena *arena, Diags *diags, const char *main_path, const char *std_folder) {
  Program *program = ARENA_NEW(arena, Program);
  Checker checker = {
      .arena = arena,
      .diags = diags,
      .names = {.arena = arena},
      .program = program,
      .std_folder = std_folder,
      .unit = types_tuple(arena, (TypeVec){0}),
      .ignored = types_tuple(arena, (TypeVec){0}),
      .never = types_new(arena, (Type){.kind = TYPE_NEVER}),
      .error = types_new(arena, (Type){.kind = TYPE_ERROR}),
  };
  if (!modules_load(&checker, main_path) || !symbols_declare(&checker)) return program;
  declare_contents(&checker);
  impls_declare(&checker);
  signature_check_main(&checker);
  VEC_EACH (i, program->decls) functions_check_fields(&checker, program->decls.items[i]);
  VEC_EACH (i, program->functions) functions_check(&checker, program->functions.items[i]);
  if (diag_error_count(diags) == 0) symbols_warn_of_unused_imports(&checker);
  rules_check_program(&checker);
  return program;
}
