// encode_arithmetic.c: operators and conversions on scalars, with the checks that they need.
#include "verify/encode/encoder.h"

enum { FIRST_SURROGATE = 0xD800, SURROGATE_END = 0xE000, NARROWEST_WIDTH = 8 };

static const char *type_name(Encoder *encoder, const LogicType *type) {
  if (!type->decl) return "its type";
  const char *name = type->decl->scalar == SCALAR_I64 ? "Int" : type->decl->name;
  return arena_format(encoder->arena, "`%s`", name);
}

// An unknown integer type has at least the values that all eight share.
Term *encode_limit(Encoder *encoder, LogicType *type, bool is_highest) {
  Logic *logic = encoder->logic;
  if (!type->opaque) {
    ScalarLimits limits = types_limits(type->decl->scalar);
    return term_integer(logic, is_highest ? limits.high : limits.low);
  }
  LogicSymbol shape = {.name = is_highest ? "highest" : "lowest", .result = logic->integer};
  bool is_new = false;
  LogicSymbol *symbol = logic_symbol(logic, shape.name, LOGIC_TYPES(type->erased), shape, &is_new);
  Term *limit = term_apply(logic, symbol, NO_TERMS);
  if (is_new) {
    Term *least = term_integer(logic, is_highest ? INT8_MAX : INT64_MIN);
    Term *end = term_integer(logic, is_highest ? (__int128)UINT64_MAX + 1 : 1);
    logic_add_axiom(logic, symbol, term_within(logic, least, limit, end), (Trust){0});
  }
  return limit;
}

Term *encode_in_range(Encoder *encoder, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  if (!logic_type_is_scalar(type)) return term_bool(logic, true);
  Term *fits = term_and(logic, term_at_most(logic, encode_limit(encoder, type, false), value),
                        term_at_most(logic, value, encode_limit(encoder, type, true)));
  if (type->opaque || type->decl->scalar != SCALAR_CHAR) return fits;
  Term *is_surrogate = term_within(logic, term_integer(logic, FIRST_SURROGATE), value,
                                   term_integer(logic, SURROGATE_END));
  return term_and(logic, fits, term_not(logic, is_surrogate));
}

static bool has_no_range(const Encoder *encoder, const LogicType *type) {
  return encoder->task->is_unlimited && type->erased == encoder->logic->index;
}

Term *encode_fits(Encoder *encoder, LogicType *type, Term *value) {
  return has_no_range(encoder, type) ? term_bool(encoder->logic, true)
                                     : encode_in_range(encoder, type, value);
}

Term *encode_wrap(Encoder *encoder, LogicType *type, Term *value) {
  Logic *logic = encoder->logic;
  if (!type->opaque) return term_wrap(logic, type, value);
  Term *lowest = encode_limit(encoder, type, false);
  Term *highest = encode_limit(encoder, type, true);
  Term *wrapped = theory_uninterpreted(logic, "wrap", type, TERMS(lowest, highest, value));
  encode_assume(encoder, encode_in_range(encoder, type, wrapped));
  return term_if(logic, encode_in_range(encoder, type, value), value, wrapped);
}

static Term *fitted(Encoder *encoder, LogicType *type, Term *value, Span span) {
  if (logic_type_is_scalar(type) && encoder->mode.checks != CHECKS_IGNORE) {
    encode_check(encoder, CHECK_OVERFLOW, span, encode_fits(encoder, type, value),
                 arena_format(encoder->arena, "the result fits in %s", type_name(encoder, type)));
  }
  return value;
}

static bool may_be_signed(const LogicType *type) {
  return logic_type_is_scalar(type) && (type->opaque || type->decl->scalar <= SCALAR_I64);
}

// The lowest value has no opposite, and both operators panic where they would need it.
static Term *divide(Encoder *encoder, TermKind kind, LogicType *type, Terms operands, Span span) {
  Logic *logic = encoder->logic;
  Term *left = operands.items[0];
  Term *right = operands.items[1];
  Term *is_zero = term_equal(logic, right, term_integer(logic, 0));
  encode_check(encoder, CHECK_DIVISION, span, term_not(logic, is_zero), "the divisor is not zero");
  if (may_be_signed(type) && !has_no_range(encoder, type)) {
    Term *overflows = term_and(logic, term_equal(logic, left, encode_limit(encoder, type, false)),
                               term_equal(logic, right, term_integer(logic, -1)));
    encode_check(encoder, CHECK_OVERFLOW, span, term_not(logic, overflows),
                 arena_format(encoder->arena, "the quotient fits in %s", type_name(encoder, type)));
  }
  return term_arithmetic(logic, kind, left, right);
}

static Term *shift(Encoder *encoder, TermKind kind, LogicType *type, Terms operands, Span span) {
  Logic *logic = encoder->logic;
  Term *count = operands.items[1];
  Term *width = term_integer(logic, type->opaque ? NARROWEST_WIDTH : logic_type_width(type));
  Term *is_valid = term_within(logic, term_integer(logic, 0), count, width);
  if (type->opaque) {
    Term *highest = encode_limit(encoder, type, true);
    is_valid =
        term_or(logic, is_valid,
                theory_uninterpreted(logic, "shifts", logic->boolean, TERMS(highest, count)));
  }
  encode_check(encoder, CHECK_OVERFLOW, span, is_valid,
               arena_format(encoder->arena, "the shift count is within the width of %s",
                            type_name(encoder, type)));
  Term *shifted = term_arithmetic(logic, kind, operands.items[0], count);
  return kind == TERM_SHIFT_LEFT ? encode_wrap(encoder, type, shifted) : shifted;
}

// Two values of a type give a third, which the solver's integers do not show.
static Term *bitwise(Encoder *encoder, TermKind kind, LogicType *type, Terms operands) {
  Term *result = term_arithmetic(encoder->logic, kind, operands.items[0], operands.items[1]);
  if (encode_runs(encoder)) encode_assume(encoder, encode_fits(encoder, type, result));
  return result;
}

static Term *integer_arithmetic(Encoder *encoder, Operator op, LogicType *type, Terms operands,
                                Span span) {
  Logic *logic = encoder->logic;
  Term *left = operands.items[0];
  Term *right = VEC_LAST(operands);
  switch (op) {
  case OPERATOR_ADD:
  case OPERATOR_SUBTRACT:
  case OPERATOR_MULTIPLY:
    return fitted(encoder, type, term_arithmetic(logic, TERM_ADD + op - OPERATOR_ADD, left, right),
                  span);
  case OPERATOR_WRAPPING_ADD:
  case OPERATOR_WRAPPING_SUBTRACT:
  case OPERATOR_WRAPPING_MULTIPLY:
    return encode_wrap(encoder, type,
                       term_arithmetic(logic, TERM_ADD + op - OPERATOR_WRAPPING_ADD, left, right));
  case OPERATOR_DIVIDE: return divide(encoder, TERM_QUOTIENT, type, operands, span);
  case OPERATOR_REMAINDER: return divide(encoder, TERM_REMAINDER, type, operands, span);
  case OPERATOR_BIT_AND: return bitwise(encoder, TERM_BIT_AND, type, operands);
  case OPERATOR_BIT_OR: return bitwise(encoder, TERM_BIT_OR, type, operands);
  case OPERATOR_BIT_XOR: return bitwise(encoder, TERM_BIT_XOR, type, operands);
  case OPERATOR_SHIFT_LEFT: return shift(encoder, TERM_SHIFT_LEFT, type, operands, span);
  case OPERATOR_SHIFT_RIGHT: return shift(encoder, TERM_SHIFT_RIGHT, type, operands, span);
  case OPERATOR_NEGATE:
    return fitted(encoder, type, term_subtract(logic, term_integer(logic, 0), left), span);
  case OPERATOR_NOT:
    return encode_wrap(encoder, type, term_subtract(logic, term_integer(logic, -1), left));
  case OPERATOR_EQUAL:
  case OPERATOR_NOT_EQUAL:
  case OPERATOR_LESS:
  case OPERATOR_LESS_EQUAL:
  case OPERATOR_GREATER:
  case OPERATOR_GREATER_EQUAL:
  case OPERATOR_AND:
  case OPERATOR_OR:
  case OPERATOR_IMPLIES: break;
  }
  UNREACHABLE("comparisons and logic are not arithmetic");
}

static Term *bool_arithmetic(Logic *logic, Operator op, Term *left, Term *right) {
  if (op == OPERATOR_NOT) return term_not(logic, left);
  if (op == OPERATOR_BIT_AND) return term_and(logic, left, right);
  if (op == OPERATOR_BIT_OR) return term_or(logic, left, right);
  return term_not(logic, term_equal(logic, left, right));
}

Term *encode_arithmetic(Encoder *encoder, Operator op, LogicType *type, Terms operands, Span span) {
  static const char *const FLOAT_NAMES[OPERATOR_NOT + 1] = {[OPERATOR_ADD] = "fp.add RNE",
                                                            [OPERATOR_SUBTRACT] = "fp.sub RNE",
                                                            [OPERATOR_MULTIPLY] = "fp.mul RNE",
                                                            [OPERATOR_DIVIDE] = "fp.div RNE",
                                                            [OPERATOR_NEGATE] = "fp.neg"};
  Logic *logic = encoder->logic;
  if (type->sort_kind == SORT_INTEGER) return integer_arithmetic(encoder, op, type, operands, span);
  if (type->sort_kind == SORT_BOOL)
    return bool_arithmetic(logic, op, operands.items[0], VEC_LAST(operands));
  if (type->sort_kind == SORT_FLOAT && FLOAT_NAMES[op])
    return theory_float(logic, FLOAT_NAMES[op], type, operands);
  return theory_uninterpreted(logic, types_operator_trait(op), type, operands);
}

static bool is_exact(const Encoder *encoder, const Expr *expr) {
  if (!encoder->mode.is_in_contract || (expr->kind != EXPR_BINARY && expr->kind != EXPR_UNARY))
    return false;
  Operator op = expr->operation.op;
  return (op <= OPERATOR_REMAINDER || op == OPERATOR_NEGATE) &&
         encode_type(encoder, expr->type)->sort_kind == SORT_INTEGER;
}

static Terms operands_of(Encoder *encoder, const Expr *expr,
                         Term *(*encode)(Encoder *, const Expr *)) {
  Terms operands = {0};
  VEC_PUSH(encoder->arena, &operands, encode(encoder, expr->operation.left));
  if (expr->kind == EXPR_BINARY)
    VEC_PUSH(encoder->arena, &operands, encode(encoder, expr->operation.right));
  return operands;
}

Term *encode_exact(Encoder *encoder, const Expr *expr) {
  if (!is_exact(encoder, expr)) return encode_expr(encoder, expr);
  Terms operands = operands_of(encoder, expr, encode_exact);
  LogicType *integer = encoder->logic->integer;
  if (!encode_is_live(encoder)) return term_arbitrary(encoder->logic, integer);
  return integer_arithmetic(encoder, expr->operation.op, integer, operands, expr->span);
}

Term *encode_operation(Encoder *encoder, const Expr *expr) {
  Operator op = expr->operation.op;
  if (op == OPERATOR_AND || op == OPERATOR_OR || op == OPERATOR_IMPLIES)
    return encode_logic(encoder, expr, encode_as);
  LogicType *type = encode_type(encoder, expr->operation.left->type);
  if (is_exact(encoder, expr))
    return fitted(encoder, type, encode_exact(encoder, expr), expr->span);
  bool compares = op >= OPERATOR_EQUAL && op <= OPERATOR_GREATER_EQUAL;
  Terms operands = operands_of(encoder, expr, compares ? encode_exact : encode_expr);
  if (!encode_is_live(encoder)) return NULL;
  encoder->float_operations += type->sort_kind == SORT_FLOAT;
  if (!compares) return encode_arithmetic(encoder, op, type, operands, expr->span);
  operands.items[1] = encode_expect(encoder, type, operands.items[1]);
  return encode_compare(encoder, op, type, operands, expr->span);
}

// A float is truncated, so it may lie less than 1 outside the range. NaN fails both comparisons.
static Term *float_fits(Encoder *encoder, Term *value, LogicType *to) {
  Logic *logic = encoder->logic;
  if (value->type->opaque || to->opaque)
    return encode_unknown(encoder, logic->boolean, "fits", NULL);
  LogicType *wide = logic_type_scalar(logic, SCALAR_F64);
  value = encode_convert(encoder, value, wide, (Span){0});
  ScalarLimits limits = types_limits(to->decl->scalar);
  Term *below = term_float(logic, wide, (double)(limits.low - 1));
  Term *above = term_float(logic, wide, (double)(limits.high + 1));
  // One less than the lowest I64 rounds to the lowest itself.
  const char *is_over = to->decl->scalar == SCALAR_I64 ? "fp.leq" : "fp.lt";
  return term_and(logic, theory_float(logic, is_over, logic->boolean, TERMS(below, value)),
                  theory_float(logic, "fp.lt", logic->boolean, TERMS(value, above)));
}

static Term *to_float(Encoder *encoder, Term *value, LogicType *to) {
  enum { EXACT_IN_ANY_FLOAT = 1 << 24 };
  Logic *logic = encoder->logic;
  if (value->type->sort == to->sort) return value;
  bool is_small = value->kind == TERM_INTEGER && value->integer <= EXACT_IN_ANY_FLOAT &&
                  value->integer >= -EXACT_IN_ANY_FLOAT;
  if (is_small && !to->opaque) return term_float(logic, to, (double)value->integer);
  if (to->opaque || value->type->sort_kind != SORT_FLOAT)
    return theory_uninterpreted(logic, "to_float", to, TERMS(value));
  const char *name = to->decl->scalar == SCALAR_F32 ? "(_ to_fp 8 24) RNE" : "(_ to_fp 11 53) RNE";
  return theory_float(logic, name, to, TERMS(value));
}

Term *encode_convert(Encoder *encoder, Term *value, LogicType *to, Span span) {
  Logic *logic = encoder->logic;
  if (!encode_is_live(encoder)) return NULL;
  if (to->sort_kind != SORT_INTEGER) return to_float(encoder, value, to);
  if (value->type->sort_kind == SORT_BOOL)
    return term_if(logic, value, term_integer(logic, 1), term_integer(logic, 0));
  const char *claim = arena_format(encoder->arena, "the value fits in %s", type_name(encoder, to));
  if (value->type->sort_kind == SORT_INTEGER) {
    encode_check(encoder, CHECK_CONVERSION, span, encode_fits(encoder, to, value), claim);
    return value;
  }
  encode_check(encoder, CHECK_CONVERSION, span, float_fits(encoder, value, to), claim);
  Term *whole = theory_uninterpreted(logic, "to_integer", to, TERMS(value));
  encode_assume(encoder, encode_in_range(encoder, to, whole));
  return whole;
}
