// Numbers and characters, which take the type that their context wants and must then fit it.
#include "check/body/forms.h"
#include <math.h>
#include <stdlib.h>

static bool is_negation(const AstExpr *written) {
  return written->kind == AST_EXPR_UNARY && written->unary.op == AST_UNARY_NEGATE;
}

static const AstExpr *without_minus(const AstExpr *written) {
  return is_negation(written) ? written->unary.operand : written;
}

bool literals_is_number(const AstExpr *written) {
  AstExprKind kind = without_minus(written)->kind;
  return kind == AST_EXPR_INTEGER || kind == AST_EXPR_FLOAT;
}

bool literals_read_integer(const AstExpr *written, __int128 *value) {
  const AstExpr *digits = without_minus(written);
  if (digits->kind != AST_EXPR_INTEGER) return false;
  *value = is_negation(written) ? -digits->integer : digits->integer;
  return true;
}

static bool fits(__int128 value, ScalarKind scalar) {
  ScalarLimits limits = types_limits(scalar);
  return limits.low <= value && value <= limits.high;
}

static Diag *report_misfit(Body *body, Expr *literal, Type *type) {
  enum { LONGEST_SHOWN = 60 };
  Span span = literal->span;
  uint32_t length = span.end - span.start;
  literal->kind = EXPR_ERROR;
  literal->type = body->checker->error;
  return diag_error(body->diags, DIAG_NUMBER_TOO_LARGE, span, "`%.*s%s` does not fit in `%s`",
                    (int)(length < LONGEST_SHOWN ? length : LONGEST_SHOWN),
                    span.source->text + span.start, length > LONGEST_SHOWN ? "..." : "",
                    types_show(body->arena, type));
}

static void check_limits(Body *body, Expr *literal, Type *type) {
  if (fits(literal->integer, type->decl->scalar)) return;
  ScalarLimits limits = types_limits(type->decl->scalar);
  diag_hint(report_misfit(body, literal, type), "`%s` holds %lld to %llu", type->decl->name,
            (long long)limits.low, (unsigned long long)limits.high);
}

static void make_big(Body *body, Expr *literal) {
  Span span = literal->span;
  Expr *high = nodes_integer(body, span, SCALAR_I64, literal->integer >> 64);
  Expr *low = nodes_integer(body, span, SCALAR_U64, (uint64_t)literal->integer);
  *literal = *nodes_call(body, span, nodes_prelude_function(body, "big_from_halves"), (TypeVec){0},
                         NODES_LIST(body, high, low));
}

// A value that some integer type lacks is converted, with a check, in each instance.
static void make_generic(Body *body, Expr *literal) {
  if (fits(literal->integer, SCALAR_I8) && fits(literal->integer, SCALAR_U8)) return;
  ScalarKind widest = literal->integer < 0 ? SCALAR_I64 : SCALAR_U64;
  Expr *wide = nodes_integer(body, literal->span, widest, literal->integer);
  check_limits(body, wide, wide->type);
  *literal = *nodes_around(body, EXPR_CONVERT, literal->span, literal->type, wide);
}

static void complete_integer(Body *body, void *node) {
  Expr *literal = node;
  Type *type = infer_resolve(&body->inference, literal->type);
  if (types_is_integer(type)) {
    check_limits(body, literal, type);
  } else if (types_is(type, body->known->big_int)) {
    make_big(body, literal);
  } else if (type->kind == TYPE_PARAMETER) {
    make_generic(body, literal);
  }
}

static void complete_float(Body *body, void *node) {
  Expr *literal = node;
  Type *type = infer_resolve(&body->inference, literal->type);
  if (type->kind == TYPE_ERROR) return;
  bool is_narrow = types_is_scalar(type, SCALAR_F32);
  if (is_narrow ? isinf(literal->real.narrow) : isinf(literal->real.wide)) {
    report_misfit(body, literal, type);
  }
}

static Expr *new_float(Body *body, const AstExpr *written, Type *type) {
  const AstExpr *digits = without_minus(written);
  Expr *literal = nodes_new(body, EXPR_FLOAT, written->span, type);
  bool is_whole = digits->kind == AST_EXPR_INTEGER;
  double wide = is_whole ? (double)digits->integer : strtod(digits->real_text, NULL);
  float narrow = is_whole ? (float)digits->integer : strtof(digits->real_text, NULL);
  literal->real.wide = is_negation(written) ? -wide : wide;
  literal->real.narrow = is_negation(written) ? -narrow : narrow;
  body_complete_later(body, complete_float, literal);
  return literal;
}

Expr *literals_check_number(Body *body, const AstExpr *written, Type *wanted) {
  Inference *inference = &body->inference;
  wanted = body_current(body, wanted);
  if (wanted && infer_is_float(inference, wanted)) return new_float(body, written, wanted);
  __int128 value = 0;
  if (!literals_read_integer(written, &value)) {
    return new_float(body, written, infer_fresh(inference, VARIABLE_FLOAT));
  }
  bool is_decided = wanted && infer_is_integer(inference, wanted);
  Type *type = is_decided ? wanted : infer_fresh(inference, VARIABLE_INTEGER);
  Expr *literal = nodes_new(body, EXPR_INTEGER, written->span, type);
  literal->integer = value;
  body_complete_later(body, complete_integer, literal);
  return literal;
}

// An ASCII character is also a byte.
Expr *literals_check_character(Body *body, const AstExpr *written, Type *wanted) {
  enum { LAST_ASCII = 0x7F };
  wanted = body_current(body, wanted);
  bool is_byte = wanted && types_is_scalar(wanted, SCALAR_U8) && written->character <= LAST_ASCII;
  return nodes_integer(body, written->span, is_byte ? SCALAR_U8 : SCALAR_CHAR, written->character);
}
