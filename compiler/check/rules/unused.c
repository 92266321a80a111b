// Warnings about names that nothing uses and results that nothing reads, in the program's own
// files.
#include "check/rules/context.h"
#include <string.h>

typedef struct {
  Rules *rules;
  const Function *function;
  const TypeDecl *result;
  LocalVec declared;
  Table is_used; // a set of locals and functions
} Visit;

static void mark_used(Visit *visit, const void *thing) {
  table_put_pointer(visit->rules->arena, &visit->is_used, thing, visit);
}

// The checker's own variables have names that the text at their spans does not end with.
static bool deserves_warning(const Visit *visit, const void *thing, const char *name, Span span) {
  if (!name || name[0] == '_' || !rules_is_in_program(span)) return false;
  size_t length = strlen(name);
  bool is_written = length > 0 && span.end - span.start >= length &&
                    memcmp(span.source->text + span.end - length, name, length) == 0;
  return is_written && !table_get_pointer(&visit->is_used, thing);
}

static void warn_of_local(const Visit *visit, const Local *local, const char *noun) {
  if (!deserves_warning(visit, local, local->name, local->span)) return;
  Diag *diag = diag_warning(visit->rules->diags, DIAG_UNUSED, local->span,
                            "the %s `%s` is never used", noun, local->name);
  diag_hint(diag, "remove it, or name it `_%s`", local->name);
}

// Dropped results

static void check_dropped(const Visit *visit, const Expr *expr) {
  if (!expr || !types_is(expr->type, visit->result)) return;
  while (expr->kind == EXPR_BLOCK && expr->block.value) expr = expr->block.value;
  Diag *diag = diag_warning(visit->rules->diags, DIAG_DROPPED_RESULT, expr->span,
                            "this `Result` is dropped, so an error would go unnoticed");
  diag_hint(diag, "pass the error on with `?`, handle it with `match`, or write `let _ = ...`");
}

static void check_drops_in(const Visit *visit, const Expr *expr) {
  ExprKind kind = expr->kind;
  if (kind == EXPR_BLOCK) {
    VEC_EACH (index, expr->block.statements)
      check_dropped(visit, expr->block.statements.items[index]);
  } else if (kind == EXPR_DEFER) {
    check_dropped(visit, expr->operand);
  } else if (kind == EXPR_IF && !expr->branch.otherwise) {
    check_dropped(visit, expr->branch.then);
  } else if (kind == EXPR_WHILE || kind == EXPR_FOR_RANGE || kind == EXPR_FOR_INOUT) {
    check_dropped(visit, expr->loop.body);
  }
}

// Uses

static void note_declared(void *context, Local *local) {
  Visit *visit = context;
  bool is_only_shown = visit->function && visit->function->module->host;
  if (!is_only_shown) VEC_PUSH(visit->rules->arena, &visit->declared, local);
}

static void note_function(Visit *visit, const Function *function) {
  if (function != visit->function) mark_used(visit, function);
}

static void visit_expr(void *context, Expr *expr) {
  Visit *visit = context;
  if (expr->kind == EXPR_LOCAL) mark_used(visit, expr->local);
  if (expr->kind == EXPR_CALL) note_function(visit, expr->call.callee.function);
  if (expr->kind == EXPR_FUNCTION) note_function(visit, expr->callee.function);
  check_drops_in(visit, expr);
  walk_declared_locals(expr, note_declared, visit);
  walk_children(expr, visit_expr, visit);
}

// A trait dictates these parameters, whether or not the body needs them.
static void excuse_parameters(Visit *visit, FunctionVec methods) {
  VEC_EACH (method, methods) {
    const Function *function = methods.items[method];
    if (!function || !rules_is_in_program(function->span)) continue;
    VEC_EACH (index, function->parameters)
      mark_used(visit, function->parameters.items[index].local);
  }
}

static void warn_of_function(const Visit *visit, const Function *function) {
  if (!function->body || function->kind != FUNCTION_PLAIN || function->module->host) return;
  for (uint32_t index = function->has_self; index < function->parameters.count; index++) {
    warn_of_local(visit, function->parameters.items[index].local, "parameter");
  }
  bool is_entry = function->is_public || function->is_test || function->is_export ||
                  strcmp(function->name, "main") == 0;
  // With no `main`, the file is there to be checked or proved, and nothing in it need be called.
  if (is_entry || function->owner || !visit->rules->program->main) return;
  if (!deserves_warning(visit, function, function->name, function->span)) return;
  Diag *diag = diag_warning(visit->rules->diags, DIAG_UNUSED, function->span,
                            "the function `%s` is never used", function->name);
  diag_hint(diag, "remove it, or name it `_%s`", function->name);
}

void unused_check(Rules *rules) {
  const Program *program = rules->program;
  Visit visit = {.rules = rules, .result = rules_prelude_type(rules, "Result")};
  VEC_EACH (index, rules->units) {
    const Unit *unit = &rules->units.items[index];
    visit.function = unit->function;
    if (rules_is_in_program(unit->expr->span)) visit_expr(&visit, unit->expr);
  }
  VEC_EACH (index, program->decls) {
    const TypeDecl *decl = program->decls.items[index];
    if (decl->kind == DECL_TRAIT) excuse_parameters(&visit, decl->methods);
    VEC_EACH (impl, decl->impls) excuse_parameters(&visit, decl->impls.items[impl]->methods);
  }
  VEC_EACH (index, visit.declared) warn_of_local(&visit, visit.declared.items[index], "variable");
  VEC_EACH (index, program->functions) warn_of_function(&visit, program->functions.items[index]);
}
