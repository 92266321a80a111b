// lower_comparison.c: the two sides of a comparison, which a failed `assert` in a test shows.
#include "ir/lowerer.h"

static IrValues append(Lowerer *lowerer, IrValues out, IrValues text) {
  return lower_invoke_prelude(lowerer, "string_append", MONO_NO_TYPES, out, text);
}

static IrValues render(Lowerer *lowerer, MonoType *type, IrValues value) {
  if (type) return lower_invoke_prelude(lowerer, "rendered", MONO_TYPES(type), value, IR_NO_VALUES);
  return lower_invoke_prelude(lowerer, "rendered_halves", MONO_NO_TYPES,
                              lower_exact_halves(lowerer, value.items[0]), IR_NO_VALUES);
}

bool lower_is_comparison(const Expr *expr) {
  return expr->kind == EXPR_BINARY && expr->operation.op >= OPERATOR_EQUAL &&
         expr->operation.op <= OPERATOR_GREATER_EQUAL;
}

Sides lower_sides(Lowerer *lowerer, const Expr *comparison) {
  const Expr *left = comparison->operation.left;
  const Expr *right = comparison->operation.right;
  if (lower_is_exact(lowerer, left) || lower_is_exact(lowerer, right))
    return lower_exact_sides(lowerer, comparison);
  Sides sides = {.type = lower_type(lowerer, left->type)};
  sides.left = lower_expr(lowerer, left);
  sides.right = lower_expr(lowerer, right);
  return sides;
}

IrValue *lower_compare_sides(Lowerer *lowerer, Operator op, Sides sides) {
  if (!lower_is_live(lowerer)) return lower_bool(lowerer, true);
  if (sides.type) return lower_compare(lowerer, op, sides.type, sides.left, sides.right);
  return lower_compare_scalars(lowerer, op, sides.left.items[0], sides.right.items[0]);
}

IrValues lower_append_sides(Lowerer *lowerer, IrValues message, Sides sides) {
  IrValues left = render(lowerer, sides.type, sides.left);
  IrValues right = render(lowerer, sides.type, sides.right);
  return append(lowerer, message,
                lower_invoke_prelude(lowerer, "describe_sides", MONO_NO_TYPES, left, right));
}
