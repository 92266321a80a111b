// `if`, `if let` and `match`.
#include "check/body/forms.h"

// What every branch is checked against.
static Type *common_type(Body *body, Type *wanted) { return wanted ? wanted : body_fresh(body); }

static Type *result_type(const Body *body, Type *common, bool finishes) {
  if (!finishes) return body->checker->never;
  return common == body->checker->ignored ? body->checker->unit : common;
}

bool branches_is_lent(const AstExpr *subject) {
  return subject->kind == AST_EXPR_UNARY && subject->unary.op == AST_UNARY_LEND;
}

static Expr *new_match(Body *body, Span span, const AstExpr *subject) {
  Expr *match = nodes_new(body, EXPR_MATCH, span, body->checker->unit);
  match->match.is_inout = branches_is_lent(subject);
  if (match->match.is_inout) subject = subject->unary.operand;
  match->match.subject = expression_infer(body, subject);
  return match;
}

static void add_arm(Body *body, Expr *match, const AstArm *written, Type *wanted) {
  uint32_t scope = body_open_scope(body);
  BindingMode mode = match->match.is_inout ? BINDS_MUTABLY : BINDS_AS_WRITTEN;
  Arm arm = {.pattern = patterns_check(body, written->pattern, match->match.subject->type, mode)};
  if (written->guard) arm.guard = expression_check_bool(body, written->guard);
  arm.body = expression_check(body, written->body, wanted);
  body_close_scope(body, scope);
  VEC_PUSH(body->arena, &match->match.arms, arm);
}

static Expr *finish_match(Body *body, Expr *match, Type *common) {
  bool finishes = false;
  VEC_EACH (i, match->match.arms) finishes |= !nodes_diverges(match->match.arms.items[i].body);
  match->type = result_type(body, common, finishes);
  return match;
}

Expr *branches_check_match(Body *body, const AstExpr *written, Type *wanted) {
  Expr *match = new_match(body, written->span, written->match.subject);
  Type *common = common_type(body, wanted);
  VEC_EACH (i, written->match.arms) add_arm(body, match, &written->match.arms.items[i], common);
  return finish_match(body, match, common);
}

static Expr *check_if_let(Body *body, const AstExpr *written, Type *common) {
  const AstCondition *condition = &written->branch.condition;
  Expr *match = new_match(body, written->span, condition->value);
  add_arm(body, match, &(AstArm){condition->pattern, NULL, written->branch.then}, common);
  // Nobody wrote this pattern, and its empty span keeps it out of the warnings.
  Span end = {written->span.source, written->span.end, written->span.end};
  const AstExpr *otherwise = written->branch.otherwise;
  Arm rest = {nodes_pattern(body, PATTERN_WILDCARD, end, match->match.subject->type), NULL,
              otherwise ? expression_check(body, otherwise, common) : nodes_unit(body, end)};
  VEC_PUSH(body->arena, &match->match.arms, rest);
  return finish_match(body, match, common);
}

static Expr *check_plain_if(Body *body, const AstExpr *written, Type *common) {
  Expr *expr = nodes_new(body, EXPR_IF, written->span, body->checker->unit);
  expr->branch.condition = expression_check_bool(body, written->branch.condition.value);
  expr->branch.then = expression_check(body, written->branch.then, common);
  if (!written->branch.otherwise) return expr;
  expr->branch.otherwise = expression_check(body, written->branch.otherwise, common);
  bool finishes = !nodes_diverges(expr->branch.then) || !nodes_diverges(expr->branch.otherwise);
  expr->type = result_type(body, common, finishes);
  return expr;
}

static Expr *check_any_if(Body *body, const AstExpr *written, Type *common) {
  if (written->branch.condition.pattern) return check_if_let(body, written, common);
  return check_plain_if(body, written, common);
}

Expr *branches_check_if(Body *body, const AstExpr *written, Type *wanted) {
  if (written->branch.otherwise) return check_any_if(body, written, common_type(body, wanted));
  Type *known = body_current(body, wanted);
  if (!known || types_is_unit(known) || infer_is_open(known, VARIABLE_ANY)) {
    return check_any_if(body, written, body->checker->ignored);
  }
  check_any_if(body, written, body->checker->error);
  if (known->kind == TYPE_ERROR) return nodes_error(body, written->span);
  Span head = span_join(written->span, written->branch.condition.value->span);
  Diag *diag = diag_error(body->diags, DIAG_MISSING_VALUE, head,
                          "expected %s, but an `if` with no `else` has no value",
                          types_describe(body->arena, known));
  diag_hint(diag, "add an `else`, or a value after the `if`");
  return nodes_error(body, written->span);
}
