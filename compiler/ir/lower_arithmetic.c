// lower_arithmetic.c: operators and conversions on scalars, with the checks that they need.
#include "ir/lowerer.h"

enum { FIRST_SURROGATE = 0xD800, LAST_SURROGATE = 0xDFFF, LAST_CHARACTER = 0x10FFFF };

static IrValue *checked(Lowerer *lowerer, IrOp checked_op, IrOp plain_op, IrValue *left,
                        IrValue *right) {
  if (ir_is_float(left->type) || lower_is_proved(lowerer, CHECK_OVERFLOW))
    return ir_build_binary(&lowerer->builder, plain_op, left, right);
  return ir_build_value(&lowerer->builder, checked_op, left->type,
                        IR_VALUES(left, right, lower_blame(lowerer)));
}

static IrValue *equals(Lowerer *lowerer, IrValue *value, __int128 constant) {
  IrValue *other = ir_integer(lowerer->ir, value->type, constant);
  return ir_build_binary(&lowerer->builder, IR_EQUAL, value, other);
}

static IrValue *divide(Lowerer *lowerer, IrOp op, IrValue *left, IrValue *right) {
  IrBuilder *builder = &lowerer->builder;
  if (!ir_is_float(left->type) && !lower_is_proved(lowerer, CHECK_DIVISION)) {
    lower_check(lowerer, ir_build_not(builder, equals(lowerer, right, 0)), "division by zero");
  }
  if (ir_is_signed(left->type) && !lower_is_proved(lowerer, CHECK_OVERFLOW)) {
    IrValue *is_lowest = equals(lowerer, left, ir_type_min(left->type));
    IrValue *overflows = ir_build_binary(builder, IR_AND, is_lowest, equals(lowerer, right, -1));
    lower_check(lowerer, ir_build_not(builder, overflows), "integer overflow in a division");
  }
  return ir_build_binary(builder, op, left, right);
}

static IrValue *shift(Lowerer *lowerer, IrOp op, IrValue *value, IrValue *count) {
  IrBuilder *builder = &lowerer->builder;
  IrValue *bits = ir_build_convert(builder, IR_U64, count);
  IrValue *width = ir_integer(lowerer->ir, IR_U64, (__int128)8 * ir_type_size(value->type));
  if (!lower_is_proved(lowerer, CHECK_OVERFLOW))
    lower_check(lowerer, ir_build_binary(builder, IR_LESS, bits, width),
                "shift count out of range");
  return ir_build_binary(builder, op, value, bits);
}

static IrValue *negate(Lowerer *lowerer, IrValue *value) {
  if (ir_is_float(value->type)) {
    return ir_build_value(&lowerer->builder, IR_NEGATE, value->type, IR_VALUES(value));
  }
  IrValue *zero = ir_zero(lowerer->ir, value->type);
  return checked(lowerer, IR_CHECKED_SUBTRACT, IR_SUBTRACT, zero, value);
}

IrValue *lower_compare_scalars(Lowerer *lowerer, Operator op, IrValue *left, IrValue *right) {
  IrBuilder *builder = &lowerer->builder;
  if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL) {
    IrValue *equal = ir_build_binary(builder, IR_EQUAL, left, right);
    return op == OPERATOR_EQUAL ? equal : ir_build_not(builder, equal);
  }
  IrOp order = op == OPERATOR_LESS || op == OPERATOR_GREATER ? IR_LESS : IR_LESS_EQUAL;
  bool is_reversed = op == OPERATOR_GREATER || op == OPERATOR_GREATER_EQUAL;
  return ir_build_binary(builder, order, is_reversed ? right : left, is_reversed ? left : right);
}

IrValue *lower_arithmetic(Lowerer *lowerer, Operator op, IrValue *left, IrValue *right) {
  IrBuilder *builder = &lowerer->builder;
  switch (op) {
  case OPERATOR_ADD: return checked(lowerer, IR_CHECKED_ADD, IR_ADD, left, right);
  case OPERATOR_SUBTRACT: return checked(lowerer, IR_CHECKED_SUBTRACT, IR_SUBTRACT, left, right);
  case OPERATOR_MULTIPLY: return checked(lowerer, IR_CHECKED_MULTIPLY, IR_MULTIPLY, left, right);
  case OPERATOR_DIVIDE: return divide(lowerer, IR_DIVIDE, left, right);
  case OPERATOR_REMAINDER: return divide(lowerer, IR_REMAINDER, left, right);
  case OPERATOR_WRAPPING_ADD: return ir_build_binary(builder, IR_ADD, left, right);
  case OPERATOR_WRAPPING_SUBTRACT: return ir_build_binary(builder, IR_SUBTRACT, left, right);
  case OPERATOR_WRAPPING_MULTIPLY: return ir_build_binary(builder, IR_MULTIPLY, left, right);
  case OPERATOR_BIT_AND: return ir_build_binary(builder, IR_AND, left, right);
  case OPERATOR_BIT_OR: return ir_build_binary(builder, IR_OR, left, right);
  case OPERATOR_BIT_XOR: return ir_build_binary(builder, IR_XOR, left, right);
  case OPERATOR_SHIFT_LEFT: return shift(lowerer, IR_SHIFT_LEFT, left, right);
  case OPERATOR_SHIFT_RIGHT: return shift(lowerer, IR_SHIFT_RIGHT, left, right);
  case OPERATOR_NEGATE: return negate(lowerer, left);
  case OPERATOR_NOT: return ir_build_not(builder, left);
  case OPERATOR_EQUAL:
  case OPERATOR_NOT_EQUAL:
  case OPERATOR_LESS:
  case OPERATOR_LESS_EQUAL:
  case OPERATOR_GREATER:
  case OPERATOR_GREATER_EQUAL: return lower_compare_scalars(lowerer, op, left, right);
  case OPERATOR_AND:
  case OPERATOR_OR:
  case OPERATOR_IMPLIES: break;
  }
  UNREACHABLE("a logical operator is control flow");
}

IrValue *lower_compare(Lowerer *lowerer, Operator op, MonoType *type, IrValues left,
                       IrValues right) {
  if (mono_is(type, DECL_SCALAR)) {
    return lower_compare_scalars(lowerer, op, left.items[0], right.items[0]);
  }
  if (op == OPERATOR_EQUAL || op == OPERATOR_NOT_EQUAL) {
    IrValue *equal = lower_invoke_trait(lowerer, "Eq", MONO_TYPES(type), left, right).items[0];
    return op == OPERATOR_EQUAL ? equal : ir_build_not(&lowerer->builder, equal);
  }
  IrValue *order = lower_invoke_trait(lowerer, "Ord", MONO_TYPES(type), left, right).items[0];
  return lower_compare_scalars(lowerer, op, order,
                               ir_integer(lowerer->ir, order->type, ORDER_EQUAL));
}

static IrValue *lies_within(Lowerer *lowerer, IrValue *value, __int128 low, __int128 high) {
  IrBuilder *builder = &lowerer->builder;
  IrValue *holds = lower_bool(lowerer, true);
  if (low > ir_type_min(value->type)) {
    holds =
        ir_build_binary(builder, IR_LESS_EQUAL, ir_integer(lowerer->ir, value->type, low), value);
  }
  if (high < ir_type_max(value->type)) {
    IrValue *limit = ir_integer(lowerer->ir, value->type, high);
    holds = ir_build_binary(builder, IR_AND, holds,
                            ir_build_binary(builder, IR_LESS_EQUAL, value, limit));
  }
  return holds;
}

// A float is truncated, so it may lie less than 1 outside the range. NaN fails both comparisons.
static IrValue *float_fits(Lowerer *lowerer, IrValue *value, IrType to) {
  IrBuilder *builder = &lowerer->builder;
  IrValue *wide = ir_build_convert(builder, IR_F64, value);
  IrValue *below = ir_real(lowerer->ir, IR_F64, (double)(ir_type_min(to) - 1));
  IrValue *above = ir_real(lowerer->ir, IR_F64, (double)(ir_type_max(to) + 1));
  // One less than the lowest I64 rounds to the lowest itself.
  IrValue *is_high_enough =
      ir_build_binary(builder, to == IR_I64 ? IR_LESS_EQUAL : IR_LESS, below, wide);
  return ir_build_binary(builder, IR_AND, is_high_enough,
                         ir_build_binary(builder, IR_LESS, wide, above));
}

IrValue *lower_convert(Lowerer *lowerer, IrValue *value, MonoType *to) {
  IrBuilder *builder = &lowerer->builder;
  IrType leaf = mono_shape(lowerer->mono, to)->leaves.items[0];
  if (lower_is_proved(lowerer, CHECK_CONVERSION)) return ir_build_convert(builder, leaf, value);
  if (!ir_is_float(leaf) && leaf != value->type) {
    IrValue *fits = ir_is_float(value->type)
                        ? float_fits(lowerer, value, leaf)
                        : lies_within(lowerer, value, ir_type_min(leaf), ir_type_max(leaf));
    const char *name = to->decl->scalar == SCALAR_I64 ? "Int" : to->decl->name;
    lower_check(lowerer, fits,
                arena_format(lowerer->arena, "the value does not fit in `%s`", name));
  }
  IrValue *converted = ir_build_convert(builder, leaf, value);
  if (to->decl->scalar == SCALAR_CHAR) {
    IrValue *is_surrogate = lies_within(lowerer, converted, FIRST_SURROGATE, LAST_SURROGATE);
    IrValue *is_valid = ir_build_binary(builder, IR_AND, ir_build_not(builder, is_surrogate),
                                        lies_within(lowerer, converted, 0, LAST_CHARACTER));
    lower_check(lowerer, is_valid, "the value is not the code of a `Char`");
  }
  return converted;
}

IrValues lower_operation(Lowerer *lowerer, const Expr *expr) {
  Operator op = expr->operation.op;
  const Expr *left = expr->operation.left;
  const Expr *right = expr->kind == EXPR_BINARY ? expr->operation.right : NULL;
  if (op == OPERATOR_AND || op == OPERATOR_OR || op == OPERATOR_IMPLIES) {
    return lower_logic(lowerer, expr);
  }
  if (lower_is_exact(lowerer, expr)) {
    return lower_one(lowerer, lower_exact_as(lowerer, expr, lower_type(lowerer, expr->type)));
  }
  if (lower_is_comparison(expr))
    return lower_one(lowerer, lower_compare_sides(lowerer, op, lower_sides(lowerer, expr)));
  IrValues first = lower_expr(lowerer, left);
  IrValues second = right ? lower_expr(lowerer, right) : first;
  if (!lower_is_live(lowerer)) return IR_NO_VALUES;
  return lower_one(lowerer, lower_arithmetic(lowerer, op, first.items[0], second.items[0]));
}
