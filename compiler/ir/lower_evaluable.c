// lower_evaluable.c: which contracts a build checks, and which parts of them a program can
// evaluate.
#include "check/walk.h"
#include "ir/lowerer.h"

typedef struct {
  Lowerer *lowerer;
  Table visited; // the functions whose bodies have been looked into
  bool is_in_callee;
  bool can_evaluate;
} Evaluation;

bool lower_checks_contract(const Lowerer *lowerer, Span span) {
  const LowerOptions *options = &lowerer->lowering->options;
  return span.source->is_std ? options->checks_library : options->checks_contracts;
}

static bool is_endless(const Expr *quantifier) {
  VEC_EACH (i, quantifier->quantifier.binders) {
    const Binder *binder = &quantifier->quantifier.binders.items[i];
    if (!binder->iterator && !(binder->low && binder->high)) return true;
  }
  return false;
}

static bool has_other_equality(Mono *mono, MonoType *type, Table *seen) {
  if (table_get_pointer(seen, type) || mono_is_prelude(mono, type, "String") ||
      mono_is_prelude(mono, type, "BigInt"))
    return false;
  table_put_pointer(mono->ir->arena, seen, type, type);
  if (mono_is(type, DECL_SCALAR))
    return type->decl->scalar == SCALAR_F32 || type->decl->scalar == SCALAR_F64;
  if (mono_is(type, DECL_ARRAY)) return has_other_equality(mono, type->arguments.items[0], seen);
  if (lower_own_method(type, mono_prelude_decl(mono, "Eq"), 0) ||
      lower_own_method(type, mono_prelude_decl(mono, "Ord"), 0))
    return true;
  for (uint32_t variant = 0; !mono_is(type, DECL_CLASS) && variant < mono_variant_count(type);
       variant++) {
    MonoTypes fields = mono_fields(mono, type, variant);
    VEC_EACH (i, fields) {
      if (has_other_equality(mono, fields.items[i], seen)) return true;
    }
  }
  return false;
}

static bool has_eq_bound(const Lowerer *lowerer, const Function *function, uint32_t parameter) {
  VEC_EACH (i, function->bounds) {
    const Bound *bound = &function->bounds.items[i];
    if (bound->subject->kind == TYPE_PARAMETER && bound->subject->index == parameter &&
        bound->trait->decl == mono_prelude_decl(lowerer->mono, "Eq")) {
      return true;
    }
  }
  return false;
}

// With no `Eq` bound a contract's `==` means "the same value", which such an instance cannot test.
static bool lacks_identity(Lowerer *lowerer, const Type *compared) {
  const Function *written_in = lowerer->contract ? lowerer->contract : lowerer->function;
  VEC_EACH (i, lowerer->type_arguments) {
    if (written_in && types_mentions_parameter(compared, i) &&
        !has_eq_bound(lowerer, written_in, i) &&
        has_other_equality(lowerer->mono, lowerer->type_arguments.items[i], &(Table){0})) {
      return true;
    }
  }
  return false;
}

static bool needs_missing_identity(Lowerer *lowerer, const Expr *expr) {
  if (expr->kind == EXPR_BINARY) {
    Operator op = expr->operation.op;
    return (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL) &&
           lacks_identity(lowerer, expr->operation.left->type);
  }
  if (expr->kind != EXPR_CALL) return false;
  const Callee *callee = &expr->call.callee;
  VEC_EACH (i, callee->type_arguments) {
    if (has_eq_bound(lowerer, callee->function, i) &&
        lacks_identity(lowerer, callee->type_arguments.items[i]))
      return true;
  }
  return false;
}

static void find_unevaluable(void *context, Expr *expr) {
  Evaluation *evaluation = context;
  if (expr->kind == EXPR_QUANTIFIER && is_endless(expr)) evaluation->can_evaluate = false;
  if (!evaluation->is_in_callee && needs_missing_identity(evaluation->lowerer, expr))
    evaluation->can_evaluate = false;
  if (expr->kind == EXPR_LOCAL || expr->kind == EXPR_OLD) {
    const void *key = expr->kind == EXPR_OLD ? (const void *)expr->operand : expr->local;
    const Binding *binding = lower_binding(evaluation->lowerer, key);
    if (binding && binding->is_unavailable) evaluation->can_evaluate = false;
  }
  Function *callee = expr->kind == EXPR_CALL ? expr->call.callee.function : NULL;
  if (callee && callee->kind == FUNCTION_PLAIN && callee->body && !callee->span.source->is_std &&
      !table_get_pointer(&evaluation->visited, callee)) {
    table_put_pointer(evaluation->lowerer->arena, &evaluation->visited, callee, callee);
    bool was_in_callee = evaluation->is_in_callee;
    evaluation->is_in_callee = true;
    find_unevaluable(context, callee->body);
    evaluation->is_in_callee = was_in_callee;
  }
  // These skip what they cannot evaluate themselves.
  bool is_ghost = expr->kind == EXPR_LET && expr->let.is_ghost;
  if (is_ghost || expr->kind == EXPR_ASSERT || expr->kind == EXPR_ASSUME) return;
  if (expr->kind == EXPR_WHILE || expr->kind == EXPR_FOR_RANGE || expr->kind == EXPR_FOR_INOUT) {
    Expr without_clauses = *expr;
    without_clauses.loop.clauses = (LoopClauses){0};
    walk_children(&without_clauses, find_unevaluable, context);
    return;
  }
  walk_children(expr, find_unevaluable, context);
}

bool lower_can_evaluate(Lowerer *lowerer, const Expr *expr) {
  Evaluation evaluation = {.lowerer = lowerer, .can_evaluate = true};
  Expr root = *expr;
  find_unevaluable(&evaluation, &root);
  return evaluation.can_evaluate;
}
