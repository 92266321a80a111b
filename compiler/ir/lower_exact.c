// lower_exact.c: the integer arithmetic of a contract, which does not overflow.
// It is done in 128 bits where the operands' types show that to be enough, and else with `BigInt`.
#include "ir/lowerer.h"

enum { WIDE_BITS = 127 };

static bool is_integer_arithmetic(Lowerer *lowerer, const Expr *expr) {
  if (expr->kind != EXPR_BINARY && expr->kind != EXPR_UNARY) return false;
  Operator op = expr->operation.op;
  if (op > OPERATOR_REMAINDER && op != OPERATOR_NEGATE) return false;
  const MonoType *type = lower_type(lowerer, expr->type);
  return mono_is(type, DECL_SCALAR) && type->decl->scalar <= SCALAR_U64;
}

bool lower_is_exact(Lowerer *lowerer, const Expr *expr) {
  return lowerer->in_contract && is_integer_arithmetic(lowerer, expr);
}

// The value's magnitude is at most 2 to this power.
static uint32_t magnitude_bits(Lowerer *lowerer, const Expr *expr) {
  if (expr->kind == EXPR_INTEGER) {
    uint32_t bits = 0;
    for (__int128 rest = expr->integer; rest != 0; rest /= 2) bits++;
    return bits;
  }
  if (!is_integer_arithmetic(lowerer, expr)) {
    IrTypes leaves = mono_shape(lowerer->mono, lower_type(lowerer, expr->type))->leaves;
    return leaves.count ? 8 * ir_type_size(leaves.items[0]) - ir_is_signed(leaves.items[0]) : 0;
  }
  uint32_t left = magnitude_bits(lowerer, expr->operation.left);
  if (expr->kind == EXPR_UNARY) return left;
  uint32_t right = magnitude_bits(lowerer, expr->operation.right);
  if (expr->operation.op == OPERATOR_MULTIPLY) return left + right;
  uint32_t larger = left > right ? left : right;
  return expr->operation.op <= OPERATOR_SUBTRACT ? larger + 1 : larger;
}

static bool needs_big(Lowerer *lowerer, const Expr *expr) {
  return magnitude_bits(lowerer, expr) >= WIDE_BITS;
}

IrValue *lower_exact_wide(Lowerer *lowerer, const Expr *expr) {
  if (!is_integer_arithmetic(lowerer, expr)) {
    return ir_build_convert(&lowerer->builder, IR_I128, lower_scalar(lowerer, expr));
  }
  IrValue *left = lower_exact_wide(lowerer, expr->operation.left);
  IrValue *right =
      expr->kind == EXPR_BINARY ? lower_exact_wide(lowerer, expr->operation.right) : left;
  return lower_arithmetic(lowerer, expr->operation.op, left, right);
}

IrValues lower_exact_halves(Lowerer *lowerer, IrValue *wide) {
  IrBuilder *builder = &lowerer->builder;
  IrValue *high =
      ir_build_binary(builder, IR_SHIFT_RIGHT, wide, ir_integer(lowerer->ir, IR_U64, 64));
  IrValues halves = lower_one(lowerer, ir_build_convert(builder, IR_I64, high));
  VEC_PUSH(lowerer->arena, &halves, ir_build_convert(builder, IR_U64, wide));
  return halves;
}

static IrValues exact_big(Lowerer *lowerer, const Expr *expr) {
  if (!needs_big(lowerer, expr)) {
    IrValues halves = lower_exact_halves(lowerer, lower_exact_wide(lowerer, expr));
    return lower_invoke_prelude(lowerer, "big_from_halves", MONO_NO_TYPES, halves, IR_NO_VALUES);
  }
  Operator op = expr->operation.op;
  MonoType *big = mono_prelude_type(lowerer->mono, "BigInt");
  IrValues left = exact_big(lowerer, expr->operation.left);
  IrValues right =
      expr->kind == EXPR_BINARY ? exact_big(lowerer, expr->operation.right) : IR_NO_VALUES;
  MonoTypes type_arguments = MONO_TYPES(big, big);
  if (op != OPERATOR_MULTIPLY && op != OPERATOR_DIVIDE) type_arguments.count = 1;
  return lower_invoke_trait(lowerer, types_operator_trait(op), type_arguments, left, right);
}

Sides lower_exact_sides(Lowerer *lowerer, const Expr *comparison) {
  const Expr *left = comparison->operation.left;
  const Expr *right = comparison->operation.right;
  Sides sides = {0};
  if (needs_big(lowerer, left) || needs_big(lowerer, right)) {
    sides.type = mono_prelude_type(lowerer->mono, "BigInt");
    sides.left = exact_big(lowerer, left);
    sides.right = exact_big(lowerer, right);
  } else {
    sides.left = lower_one(lowerer, lower_exact_wide(lowerer, left));
    sides.right = lower_one(lowerer, lower_exact_wide(lowerer, right));
  }
  return sides;
}

IrValue *lower_exact_as(Lowerer *lowerer, const Expr *expr, MonoType *type) {
  if (!needs_big(lowerer, expr))
    return lower_convert(lowerer, lower_exact_wide(lowerer, expr), type);
  return lower_invoke_prelude(lowerer, "big_to_scalar", MONO_TYPES(type), exact_big(lowerer, expr),
                              IR_NO_VALUES)
      .items[0];
}
