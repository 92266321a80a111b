#include "passes/fold.h"
#include <math.h>

typedef unsigned __int128 Bits;

static IrValue *truth(IrProgram *program, bool holds) {
  return ir_integer(program, IR_BOOL, holds);
}

static bool is_number(const IrValue *value) { return value->kind == VALUE_BITS; }

static bool is_addition(IrOp op) { return op == IR_CHECKED_ADD || op == IR_ADD_OVERFLOWS; }

static bool is_subtraction(IrOp op) {
  return op == IR_CHECKED_SUBTRACT || op == IR_SUBTRACT_OVERFLOWS;
}

static bool fits_exactly(IrOp op, IrType type, __int128 a, __int128 b, __int128 *exact) {
  bool overflows = is_addition(op)      ? __builtin_add_overflow(a, b, exact)
                   : is_subtraction(op) ? __builtin_sub_overflow(a, b, exact)
                                        : __builtin_mul_overflow(a, b, exact);
  return !overflows && *exact >= ir_type_min(type) && *exact <= ir_type_max(type);
}

static IrValue *fold_division(IrProgram *program, IrOp op, IrType type, __int128 a, __int128 b) {
  if (b == 0 || (b == -1 && a == ir_type_min(type))) return NULL;
  return ir_integer(program, type, op == IR_DIVIDE ? a / b : a % b);
}

static IrValue *fold_integers(IrProgram *program, IrOp op, IrType type, __int128 a, __int128 b) {
  __int128 exact = 0;
  if (op >= IR_ADD_OVERFLOWS && op <= IR_MULTIPLY_OVERFLOWS) {
    return truth(program, !fits_exactly(op, type, a, b, &exact));
  }
  if (op >= IR_CHECKED_ADD) {
    return fits_exactly(op, type, a, b, &exact) ? ir_integer(program, type, exact) : NULL;
  }
  if (op == IR_DIVIDE || op == IR_REMAINDER) return fold_division(program, op, type, a, b);
  if (op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT) {
    if (b < 0 || b >= 8 * ir_type_size(type)) return NULL;
    return ir_integer(program, type, op == IR_SHIFT_LEFT ? (__int128)((Bits)a << b) : a >> b);
  }
  if (op == IR_ADD) return ir_integer(program, type, (__int128)((Bits)a + (Bits)b));
  if (op == IR_SUBTRACT) return ir_integer(program, type, (__int128)((Bits)a - (Bits)b));
  if (op == IR_MULTIPLY) return ir_integer(program, type, (__int128)((Bits)a * (Bits)b));
  if (op == IR_AND) return ir_integer(program, type, a & b);
  if (op == IR_OR) return ir_integer(program, type, a | b);
  if (op == IR_XOR) return ir_integer(program, type, a ^ b);
  return truth(program, op == IR_EQUAL ? a == b : op == IR_LESS ? a < b : a <= b);
}

// Rounding twice, to a double and then to a float, is exact for these operations.
static IrValue *fold_reals(IrProgram *program, IrOp op, IrType type, double a, double b) {
  if (op == IR_EQUAL) return truth(program, a == b);
  if (op == IR_LESS) return truth(program, a < b);
  if (op == IR_LESS_EQUAL) return truth(program, a <= b);
  double result = NAN;
  if (op == IR_ADD) result = a + b;
  if (op == IR_SUBTRACT) result = a - b;
  if (op == IR_MULTIPLY) result = a * b;
  if (op == IR_DIVIDE && b != 0) result = a / b;
  return isnan(result) ? NULL : ir_real(program, type, result);
}

static bool is_never_null(const IrValue *value) {
  if (value->kind == VALUE_BYTES || value->kind == VALUE_STATIC_CELL) return true;
  return ir_defined_by(value, IR_NEW) || ir_defined_by(value, IR_BUFFER_NEW) ||
         ir_defined_by(value, IR_UNIQUE) || ir_defined_by(value, IR_RESERVE) ||
         ir_defined_by(value, IR_VIEW);
}

static IrValue *fold_equal(IrProgram *program, const IrValue *a, const IrValue *b) {
  const IrInstruction *window = ir_defined_by(b, IR_WINDOW);
  if (a == b || (window && window->operands.items[0] == a)) return truth(program, true);
  return is_never_null(a) && ir_is_integer_constant(b, 0) ? truth(program, false) : NULL;
}

// Where `b` is the constant.
static IrValue *fold_identity(IrOp op, IrValue *a, IrValue *b) {
  bool is_zero = ir_is_integer_constant(b, 0);
  bool is_one = ir_is_integer_constant(b, 1);
  bool is_true = is_one && b->type == IR_BOOL;
  if (op == IR_MULTIPLY || op == IR_CHECKED_MULTIPLY) return is_zero ? b : is_one ? a : NULL;
  if (op == IR_AND) return is_zero ? b : is_true ? a : NULL;
  if (op == IR_OR && is_true) return b;
  if (op == IR_DIVIDE) return is_one ? a : NULL;
  bool zero_is_neutral = op == IR_ADD || op == IR_CHECKED_ADD || op == IR_SUBTRACT ||
                         op == IR_CHECKED_SUBTRACT || op == IR_OR || op == IR_XOR ||
                         op == IR_SHIFT_LEFT || op == IR_SHIFT_RIGHT;
  return zero_is_neutral && is_zero ? a : NULL;
}

static bool commutes(IrOp op) {
  return op == IR_ADD || op == IR_CHECKED_ADD || op == IR_MULTIPLY || op == IR_CHECKED_MULTIPLY ||
         op == IR_AND || op == IR_OR || op == IR_XOR;
}

static IrValue *fold_binary(IrProgram *program, IrOp op, IrValue *a, IrValue *b) {
  bool are_numbers = is_number(a) && is_number(b);
  if (ir_is_float(a->type)) {
    return are_numbers ? fold_reals(program, op, a->type, a->real, b->real) : NULL;
  }
  if (are_numbers) return fold_integers(program, op, a->type, a->integer, b->integer);
  if (op == IR_EQUAL) return fold_equal(program, a, b);
  return commutes(op) && is_number(a) ? fold_identity(op, b, a) : fold_identity(op, a, b);
}

static IrValue *fold_conversion(IrProgram *program, IrType to, IrValue *value) {
  if (value->type == to) return value;
  if (!is_number(value)) return NULL;
  if (ir_is_float(value->type)) return ir_is_float(to) ? ir_real(program, to, value->real) : NULL;
  if (to == IR_F32) return ir_real(program, to, (float)value->integer);
  if (to == IR_F64) return ir_real(program, to, (double)value->integer);
  return ir_integer(program, to, value->integer);
}

static IrValue *fold_not(IrProgram *program, const IrValue *value) {
  const IrInstruction *inner = ir_defined_by(value, IR_NOT);
  if (inner) return inner->operands.items[0];
  if (!is_number(value)) return NULL;
  return ir_integer(program, value->type,
                    value->type == IR_BOOL ? !value->integer : ~value->integer);
}

static IrValue *fold_tag(IrProgram *program, const IrVariants *variants, const IrValue *cell) {
  if (is_number(cell)) return variants ? ir_integer(program, IR_U32, cell->integer) : NULL;
  const IrInstruction *made = ir_defined_by(cell, IR_NEW);
  const IrLayout *layout = made ? made->layout : ir_known_callable(cell);
  if (!layout) return NULL;
  return ir_integer(program, IR_U32, layout->kind - (variants ? variants->first_kind : 0));
}

IrValue *fold_result(IrProgram *program, const IrInstruction *instruction) {
  IrOp op = instruction->op;
  IrValue **operands = instruction->operands.items;
  if (op == IR_CONVERT) {
    return fold_conversion(program, instruction->results.items[0]->type, operands[0]);
  }
  if (op == IR_NOT) return fold_not(program, operands[0]);
  if (op == IR_NEGATE) {
    const IrValue *value = operands[0];
    bool is_known = is_number(value) && ir_is_float(value->type);
    return is_known ? ir_real(program, value->type, -value->real) : NULL;
  }
  if (op == IR_TAG) return fold_tag(program, instruction->variants, operands[0]);
  if (op == IR_REINTERPRET || op > IR_CHECKED_MULTIPLY) return NULL;
  return fold_binary(program, op, operands[0], operands[1]);
}

static bool is_at_most(const IrValue *low, const IrValue *high) {
  return low == high || (is_number(low) && is_number(high) && low->integer <= high->integer);
}

static bool is_natural(const IrValue *value) { return is_number(value) && value->integer >= 0; }

bool fold_is_idle(const IrInstruction *instruction) {
  IrOp op = instruction->op;
  IrValue **operands = instruction->operands.items;
  if (op == IR_CHECK) return ir_is_integer_constant(operands[0], true);
  if (op == IR_CHECK_INDEX) {
    return is_natural(operands[0]) && operands[0] != operands[1] &&
           is_at_most(operands[0], operands[1]);
  }
  if (op == IR_CHECK_SLICE) {
    return is_natural(operands[0]) && is_at_most(operands[0], operands[1]) &&
           is_at_most(operands[1], operands[2]);
  }
  if (op == IR_DISCARD) return ir_is_integer_constant(operands[1], false);
  if (op == IR_MATCHED) return !ir_is_variable(operands[0]);
  if (op != IR_STORE || !instruction->taken) return false;
  // A reference that was taken has to be handed back, even if no byte changes.
  const IrValue *value = VEC_LAST(instruction->operands);
  return !ir_has_owner(value->type) && ir_resolve(instruction->taken) == value;
}
