// A pointer into the heap lasts for one extern call, a callback is a named function, and only what
// has a layout in C is reached through a `Ptr`.
#include "check/foreign.h"
#include "check/rules/instances.h"
#include <string.h>

static void visit(void *context, Expr *expr);

static void check_callback(Rules *rules, Expr *value) {
  if (value->kind != EXPR_FUNCTION && !value->type->has_error) {
    Diag *diag = diag_error(rules->diags, DIAG_BAD_CALLBACK, value->span,
                            "a callback must be a top-level function");
    diag_hint(diag, "name one here; to give it state, pass C a `c.Handle` as the callback's data");
  }
  visit(rules, value);
}

static void visit_extern_call(Rules *rules, Expr *call) {
  const Function *function = call->call.callee.function;
  VEC_EACH (i, call->call.arguments) {
    Argument argument = call->call.arguments.items[i];
    if (argument.position >= function->parameters.count) continue;
    LentArgument lent = foreign_lent_argument(rules->arena, argument.value);
    if (function->parameters.items[argument.position].local->type->kind == TYPE_FUNCTION) {
      check_callback(rules, argument.value);
    } else if (lent.lending == LENDING_NONE) {
      visit(rules, argument.value);
    } else {
      visit(rules, lent.lender);
      VEC_EACH (k, lent.offsets)
        visit(rules, VEC_LAST(lent.offsets.items[k]->call.arguments).value);
    }
  }
}

static void refuse_stray_loan(Rules *rules, const Function *method, Span span) {
  Lending lending = foreign_lending(method);
  if (lending == LENDING_NONE || lending == LENDING_OWNER) return;
  Diag *diag = diag_error(rules->diags, DIAG_ESCAPING_POINTER, span,
                          "`%s()` can only be an argument of an extern call", method->name);
  diag_label(diag, span, "the collector may move what this points at");
  diag_hint(diag, "for a pointer that lasts, copy into memory from `%s`",
            lending == LENDING_TEXT ? "c.strdup" : "c.malloc");
}

static void check_function_value(Rules *rules, const Expr *value) {
  const Function *function = value->callee.function;
  refuse_stray_loan(rules, function, value->span);
  if (function->kind != FUNCTION_EXTERN) return;
  VEC_EACH (i, function->parameters) {
    if (function->parameters.items[i].local->type->kind != TYPE_FUNCTION) continue;
    diag_error(rules->diags, DIAG_CALL_ONLY, value->span,
               "`%s` takes a callback, so it can only be called directly", function->name);
    return;
  }
}

static void visit(void *context, Expr *expr) {
  if (expr->kind == EXPR_CALL && expr->call.callee.function->kind == FUNCTION_EXTERN) {
    visit_extern_call(context, expr);
    return;
  }
  if (expr->kind == EXPR_CALL) refuse_stray_loan(context, expr->call.callee.function, expr->span);
  if (expr->kind == EXPR_FUNCTION) check_function_value(context, expr);
  walk_children(expr, visit, context);
}

void foreign_calls_check(Rules *rules, const Unit *unit) { visit(rules, unit->expr); }

static void check_target(Instances *instances, const Link *link, bool must_be_scalar) {
  Arena *arena = instances->arena;
  Type *type = link->to->type_arguments.items[0];
  Type *culprit = types_is_unit(type) ? NULL : foreign_find_unplain(arena, type);
  if (must_be_scalar ? foreign_is_scalar(type) : !culprit) return;
  if (culprit && culprit->kind == TYPE_PARAMETER) return; // each use chooses it
  const char *message =
      must_be_scalar
          ? arena_format(arena, "an array of `%s` cannot be lent to C", types_show(arena, type))
          : arena_format(arena, "`%s` has no layout in C", types_show(arena, type));
  Diag *diag = instances_error(instances, DIAG_NOT_A_C_TYPE, link->from, link->span, message);
  if (!diag) return;
  diag_hint(diag, "%s",
            must_be_scalar
                ? "only numbers, `Bool` and pointers lie as in C; copy others to `c.malloc`"
                : foreign_signatures_hint(culprit));
}

// Every use of a layout goes through the prelude's `c_size`.
void foreign_calls_check_layouts(Instances *instances) {
  const Table *functions = &instances->rules->program->prelude_functions;
  const Function *size = table_get(functions, "c_size", strlen("c_size"));
  VEC_EACH (index, instances->all) {
    const Instance *instance = instances->all.items[index];
    if (instance->kind != INSTANCE_FUNCTION) continue;
    Lending lending = foreign_lending(instance->function);
    bool lends_array = lending == LENDING_ELEMENTS || lending == LENDING_PLACE;
    if (!lends_array && instance->function != size) continue;
    VEC_EACH (i, instance->backlinks)
      check_target(instances, instance->backlinks.items[i], lends_array);
  }
}
