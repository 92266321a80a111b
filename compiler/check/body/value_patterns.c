// Patterns that compare with a value: literals, constants and ranges.
#include "check/body/forms.h"

// Gives the value of a literal, or of a constant that is written as one, like `U8.MAX`.
static bool read_ordinal(const Expr *value, __int128 *ordinal) {
  if (value->kind == EXPR_INTEGER) {
    *ordinal = value->integer;
    return true;
  }
  if (value->kind != EXPR_CONSTANT) return false;
  const Function *constant = value->callee.function;
  if (constant->owner && constant->owner->kind == DECL_TRAIT) return false;
  const AstExpr *written = constant->info->item->constant.value;
  if (written->kind == AST_EXPR_CHAR) *ordinal = written->character;
  if (written->kind == AST_EXPR_BOOL) *ordinal = written->boolean;
  return written->kind == AST_EXPR_CHAR || written->kind == AST_EXPR_BOOL ||
         literals_read_integer(written, ordinal);
}

static bool read_limits(const Pattern *pattern, ScalarLimits *limits) {
  if (pattern->value && !read_ordinal(pattern->value, &limits->low)) return false;
  if (pattern->kind == PATTERN_EQUAL) {
    limits->high = limits->low;
  } else if (pattern->high_value) {
    if (!read_ordinal(pattern->high_value, &limits->high)) return false;
    limits->high -= !pattern->is_inclusive;
  }
  return true;
}

static bool is_wrong(const Expr *value) { return value && value->type->kind == TYPE_ERROR; }

// Known ordinals become a range, which can take part in covering a `match`.
static void complete(Body *body, void *node) {
  Pattern *pattern = node;
  const Type *type = infer_resolve(&body->inference, pattern->type);
  if (is_wrong(pattern->value) || is_wrong(pattern->high_value)) {
    pattern->type = body->checker->error;
    return;
  }
  if (!types_is_a(type, DECL_SCALAR) || types_is_float(type)) return;
  ScalarLimits limits = types_limits(type->decl->scalar);
  if (!read_limits(pattern, &limits)) return;
  *pattern = (Pattern){PATTERN_RANGE, pattern->span, type->decl->info->self, .low = limits.low,
                       .high = limits.high};
  if (limits.low <= limits.high) return;
  diag_hint(diag_error(body->diags, DIAG_BAD_PATTERN, pattern->span,
                       "this range is empty, so nothing can match it"),
            "`a..b` leaves out `b`, and `a..=b` includes it");
  pattern->type = body->checker->error;
}

static Pattern *new_comparison(Body *body, PatternKind kind, Span span, Type *type) {
  TypeDecl *trait = kind == PATTERN_EQUAL ? body->known->eq : body->known->ord;
  Pattern *pattern = nodes_pattern(body, kind, span, type);
  body_require_trait(body, type, trait, span, NULL);
  body_complete_later(body, complete, pattern);
  return pattern;
}

static Expr *fit(Body *body, Expr *value, Type *type) {
  bool fits = coerce_exactly(body, value->span, value->type, type);
  return fits ? value : nodes_error(body, value->span);
}

Pattern *value_patterns_from_constant(Body *body, Expr *value, Type *type) {
  value = fit(body, value, type);
  Pattern *pattern = new_comparison(body, PATTERN_EQUAL, value->span, value->type);
  pattern->value = value;
  return pattern;
}

static Expr *check_value(Body *body, const AstExpr *written, Type *type) {
  if (!written) return NULL;
  bool is_flexible = literals_is_number(written) || written->kind == AST_EXPR_CHAR;
  bool takes_type = is_flexible && !types_is_a(body_current(body, type), DECL_TRAIT);
  Expr *value = expression_check(body, written, takes_type ? type : NULL);
  if (value->kind != EXPR_LOCAL && value->kind != EXPR_FIELD) return fit(body, value, type);
  Diag *diag = diag_error(body->diags, DIAG_BAD_PATTERN, value->span,
                          "a pattern can only use literals and constants");
  diag_hint(diag, "compare with a variable in a guard: `n if n < limit => ...`");
  return nodes_error(body, value->span);
}

Pattern *value_patterns_check(Body *body, const AstPattern *written, Type *type) {
  if (written->kind == AST_PATTERN_LITERAL) {
    return value_patterns_from_constant(body, check_value(body, written->literal, type), type);
  }
  Expr *low = check_value(body, written->range.low, type);
  Expr *high = check_value(body, written->range.high, is_wrong(low) ? low->type : type);
  if (is_wrong(low) || is_wrong(high)) type = body->checker->error;
  Pattern *pattern = new_comparison(body, PATTERN_BETWEEN, written->span, type);
  pattern->value = low;
  pattern->high_value = high;
  pattern->is_inclusive = written->range.is_inclusive;
  return pattern;
}
