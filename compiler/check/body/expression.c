// Chooses how each form of expression is checked, and holds it to the type that is wanted.
#include "check/body/forms.h"
#include "check/body/meaning.h"

static Expr *check_unary(Body *body, const AstExpr *written, Type *wanted) {
  switch (written->unary.op) {
  case AST_UNARY_NEGATE:
  case AST_UNARY_NOT:
    if (literals_is_number(written)) return literals_check_number(body, written, wanted);
    return operators_check_unary(body, written);
  case AST_UNARY_LEND:
    diag_hint(
        diag_error(body->diags, DIAG_LENDING_MISMATCH, written->span,
                   "`&` can only lend a place to an `inout` parameter, a `for` loop or a pattern"),
        "remove the `&`: there are no references, and passing a value costs no copy");
    expression_check_orphan(body, written->unary.operand);
    return nodes_error(body, written->span);
  case AST_UNARY_CONSUME: return actors_check_consume(body, written);
  case AST_UNARY_AWAIT: return actors_check_await(body, written);
  }
  UNREACHABLE("corrupt unary operator");
}

static Expr *check_form(Body *body, const AstExpr *written, Type *wanted) {
  Span span = written->span;
  switch (written->kind) {
  case AST_EXPR_ERROR: return nodes_error(body, span);
  case AST_EXPR_INTEGER:
  case AST_EXPR_FLOAT: return literals_check_number(body, written, wanted);
  case AST_EXPR_BOOL: return nodes_integer(body, span, SCALAR_BOOL, written->boolean);
  case AST_EXPR_CHAR: return literals_check_character(body, written, wanted);
  case AST_EXPR_STRING: return nodes_string(body, span, written->string);
  case AST_EXPR_INTERPOLATION: return interpolation_check(body, written);
  case AST_EXPR_NAME:
  case AST_EXPR_MEMBER:
  case AST_EXPR_BRACKET: return meaning_check_value(body, written, wanted);
  case AST_EXPR_TUPLE: return collections_check_tuple(body, written, wanted);
  case AST_EXPR_ARRAY: return collections_check_array(body, written, wanted);
  case AST_EXPR_RANGE: return collections_check_range(body, written, wanted);
  case AST_EXPR_TUPLE_FIELD: return selection_check_tuple_field(body, written);
  case AST_EXPR_CALL: return calls_check(body, written, wanted);
  case AST_EXPR_TRY: return jumps_check_try(body, written);
  case AST_EXPR_UNARY: return check_unary(body, written, wanted);
  case AST_EXPR_BINARY: return operators_check_binary(body, written);
  case AST_EXPR_CLOSURE: return closures_check(body, written, wanted);
  case AST_EXPR_BLOCK: return blocks_check(body, written, wanted);
  case AST_EXPR_IF: return branches_check_if(body, written, wanted);
  case AST_EXPR_MATCH: return branches_check_match(body, written, wanted);
  case AST_EXPR_WHILE:
  case AST_EXPR_LOOP: return loops_check_while(body, written);
  case AST_EXPR_FOR: return loops_check_for(body, written);
  case AST_EXPR_RETURN: return jumps_check_return(body, written);
  case AST_EXPR_BREAK:
  case AST_EXPR_CONTINUE: return jumps_check_loop_exit(body, written);
  case AST_EXPR_SPAWN: return actors_check_spawn(body, written, wanted);
  case AST_EXPR_RECOVER: return actors_check_recover(body, written, wanted);
  case AST_EXPR_QUANTIFIER: return contracts_check_quantifier(body, written);
  case AST_EXPR_ASSIGN: return blocks_check_assignment(body, written);
  case AST_EXPR_ASSERT:
  case AST_EXPR_ASSUME: return contracts_check_assertion(body, written);
  case AST_EXPR_LET:
  case AST_EXPR_DEFER:
  case AST_EXPR_ITEM: break;
  }
  UNREACHABLE("a declaration stands directly in a block");
}

static bool has_branches(const AstExpr *written) {
  AstExprKind kind = written->kind;
  return kind == AST_EXPR_BLOCK || kind == AST_EXPR_IF || kind == AST_EXPR_MATCH;
}

static Expr *drop_value(Body *body, Expr *expr) {
  if (nodes_diverges(expr) || types_is_unit(body_current(body, expr->type))) return expr;
  return nodes_block(body, expr->span, NODES_LIST(body, expr), NULL);
}

Expr *expression_check(Body *body, const AstExpr *written, Type *wanted) {
  bool is_dropped = wanted == body->checker->ignored;
  if (is_dropped && !has_branches(written)) wanted = NULL;
  body->checker->depth++;
  Expr *expr = check_form(body, written, wanted);
  body->checker->depth--;
  if (is_dropped) return drop_value(body, expr);
  return wanted ? coerce_to(body, expr, wanted) : expr;
}

Expr *expression_infer(Body *body, const AstExpr *written) {
  Expr *expr = expression_check(body, written, NULL);
  if (!nodes_diverges(expr)) return expr;
  Expr *block = nodes_block(body, expr->span, (ExprVec){0}, expr);
  block->type = body_fresh(body);
  return block;
}

Expr *expression_check_bool(Body *body, const AstExpr *written) {
  return expression_check(body, written, body_scalar(body, SCALAR_BOOL));
}

Expr *expression_check_statement(Body *body, const AstExpr *written) {
  return expression_check(body, written, body->checker->ignored);
}

void expression_check_orphan(Body *body, const AstExpr *written) {
  if (!written) return;
  if (written->kind == AST_EXPR_UNARY && written->unary.op == AST_UNARY_LEND) {
    written = written->unary.operand;
  }
  if (written->kind == AST_EXPR_RANGE) {
    expression_check_orphan(body, written->range.low);
    expression_check_orphan(body, written->range.high);
  } else {
    expression_check(body, written, body->checker->error);
  }
}
