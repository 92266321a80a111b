// Clauses, assertions, quantifiers and `old`.
#include "check/body/arguments.h"
#include "check/body/forms.h"

Expr *contracts_check(Body *body, const AstExpr *written, Type *wanted) {
  bool was_in_contract = body->is_in_contract;
  body->is_in_contract = true;
  Expr *expr = expression_check(body, written, wanted);
  body->is_in_contract = was_in_contract;
  return expr;
}

static Expr *check_claim(Body *body, const AstExpr *written) {
  return contracts_check(body, written, body_scalar(body, SCALAR_BOOL));
}

Expr *contracts_check_clause(Body *body, const AstClause *clause) {
  if (clause->kind == AST_CLAUSE_DECREASES) return contracts_check(body, clause->value, NULL);
  return check_claim(body, clause->value);
}

Expr *contracts_check_assertion(Body *body, const AstExpr *written) {
  Type *unit = body->checker->unit;
  if (written->kind == AST_EXPR_ASSUME) {
    Expr *claim = check_claim(body, written->operand);
    return nodes_around(body, EXPR_ASSUME, written->span, unit, claim);
  }
  Expr *expr = nodes_new(body, EXPR_ASSERT, written->span, unit);
  expr->assertion.condition = check_claim(body, written->assertion.condition);
  const AstExpr *message = written->assertion.message;
  if (message) expr->assertion.message = expression_check(body, message, body_string(body));
  return expr;
}

static Binder check_binder(Body *body, const AstBinder *written) {
  Binder binder = {0};
  Type *type = NULL;
  if (written->collection) {
    binder = loops_check_source(body, written->collection, &type);
  } else {
    type = body_read_type(body, written->type);
  }
  binder.pattern = patterns_check(body, written->pattern, type, BINDS_AS_WRITTEN);
  return binder;
}

Expr *contracts_check_quantifier(Body *body, const AstExpr *written) {
  Expr *expr = nodes_new(body, EXPR_QUANTIFIER, written->span, body_scalar(body, SCALAR_BOOL));
  expr->quantifier.is_forall = written->quantifier.is_forall;
  uint32_t scope = body_open_scope(body);
  VEC_EACH (i, written->quantifier.binders) {
    VEC_PUSH(body->arena, &expr->quantifier.binders,
             check_binder(body, &written->quantifier.binders.items[i]));
  }
  expr->quantifier.body = expression_check_bool(body, written->quantifier.body);
  body_close_scope(body, scope);
  return expr;
}

Expr *contracts_check_old(Body *body, const AstExpr *written) {
  const AstArgumentVec *arguments = &written->call.arguments;
  if (!body->is_in_contract) {
    diag_hint(diag_error(body->diags, DIAG_MISPLACED_CONTRACT, written->span,
                         "`old` has a meaning only in a contract"),
              "keep the earlier value in a `let`");
    return arguments_abandon(body, arguments, written->span);
  }
  if (arguments->count != 1 || arguments->items[0].name.text) {
    diag_error(body->diags, DIAG_MISPLACED_CONTRACT, written->span,
               "`old` takes exactly one expression");
    return arguments_abandon(body, arguments, written->span);
  }
  Expr *operand = expression_infer(body, arguments->items[0].value);
  return nodes_around(body, EXPR_OLD, written->span, operand->type, operand);
}
