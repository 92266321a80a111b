// Operators. Each arithmetic one gives the type of its left operand, so it can be checked before
// that is known. Whether it is a scalar's own or a call of a trait's method is settled afterwards.
#include "check/body/forms.h"
#include "check/traits.h"

typedef struct {
  Operator op;
  const char *text;
} Spelling;

static const Spelling BINARY[] = {
    [AST_BINARY_ADD] = {OPERATOR_ADD, "+"},
    [AST_BINARY_SUBTRACT] = {OPERATOR_SUBTRACT, "-"},
    [AST_BINARY_MULTIPLY] = {OPERATOR_MULTIPLY, "*"},
    [AST_BINARY_DIVIDE] = {OPERATOR_DIVIDE, "/"},
    [AST_BINARY_REMAINDER] = {OPERATOR_REMAINDER, "%"},
    [AST_BINARY_WRAPPING_ADD] = {OPERATOR_WRAPPING_ADD, "+%"},
    [AST_BINARY_WRAPPING_SUBTRACT] = {OPERATOR_WRAPPING_SUBTRACT, "-%"},
    [AST_BINARY_WRAPPING_MULTIPLY] = {OPERATOR_WRAPPING_MULTIPLY, "*%"},
    [AST_BINARY_BIT_AND] = {OPERATOR_BIT_AND, "&"},
    [AST_BINARY_BIT_OR] = {OPERATOR_BIT_OR, "|"},
    [AST_BINARY_BIT_XOR] = {OPERATOR_BIT_XOR, "^"},
    [AST_BINARY_SHIFT_LEFT] = {OPERATOR_SHIFT_LEFT, "<<"},
    [AST_BINARY_SHIFT_RIGHT] = {OPERATOR_SHIFT_RIGHT, ">>"},
    [AST_BINARY_EQUAL] = {OPERATOR_EQUAL, "=="},
    [AST_BINARY_NOT_EQUAL] = {OPERATOR_NOT_EQUAL, "!="},
    [AST_BINARY_LESS] = {OPERATOR_LESS, "<"},
    [AST_BINARY_LESS_EQUAL] = {OPERATOR_LESS_EQUAL, "<="},
    [AST_BINARY_GREATER] = {OPERATOR_GREATER, ">"},
    [AST_BINARY_GREATER_EQUAL] = {OPERATOR_GREATER_EQUAL, ">="},
    [AST_BINARY_AND] = {OPERATOR_AND, "&&"},
    [AST_BINARY_OR] = {OPERATOR_OR, "||"},
    [AST_BINARY_IMPLIES] = {OPERATOR_IMPLIES, "==>"},
};

static TypeDecl *trait_of(const KnownDecls *known, Operator op) {
  switch (op) {
  case OPERATOR_ADD: return known->add;
  case OPERATOR_SUBTRACT: return known->sub;
  case OPERATOR_MULTIPLY: return known->mul;
  case OPERATOR_DIVIDE: return known->div;
  case OPERATOR_REMAINDER: return known->rem;
  case OPERATOR_WRAPPING_ADD:
  case OPERATOR_WRAPPING_SUBTRACT:
  case OPERATOR_WRAPPING_MULTIPLY: return known->integer;
  case OPERATOR_BIT_AND: return known->bit_and;
  case OPERATOR_BIT_OR: return known->bit_or;
  case OPERATOR_BIT_XOR: return known->bit_xor;
  case OPERATOR_SHIFT_LEFT: return known->shl;
  case OPERATOR_SHIFT_RIGHT: return known->shr;
  case OPERATOR_EQUAL:
  case OPERATOR_NOT_EQUAL: return known->eq;
  case OPERATOR_LESS:
  case OPERATOR_LESS_EQUAL:
  case OPERATOR_GREATER:
  case OPERATOR_GREATER_EQUAL: return known->ord;
  case OPERATOR_NEGATE: return known->neg;
  case OPERATOR_NOT: return known->invert;
  case OPERATOR_AND:
  case OPERATOR_OR:
  case OPERATOR_IMPLIES: break;
  }
  UNREACHABLE("a logical operator has no trait");
}

static bool is_shift(Operator op) {
  return op == OPERATOR_SHIFT_LEFT || op == OPERATOR_SHIFT_RIGHT;
}

static bool is_comparison(Operator op) {
  return op >= OPERATOR_EQUAL && op <= OPERATOR_GREATER_EQUAL;
}

static bool is_logical(Operator op) {
  return op == OPERATOR_AND || op == OPERATOR_OR || op == OPERATOR_IMPLIES;
}

// Completion

static bool needs_method(Body *body, Operator op, Type *type) {
  const Inference *inference = &body->inference;
  type = infer_resolve(inference, type);
  if (type->kind == TYPE_ERROR || trait_of(body->known, op) == body->known->integer) return false;
  if (types_is_a(type, DECL_SCALAR)) {
    // A program may give a scalar an operator that it lacks, such as `+` on `Bool`.
    const TypeDecl *trait = trait_of(body->known, op);
    return traits_find_impl(type->decl, trait) && !traits_is_built_in(body->checker, type, trait);
  }
  return !infer_is_integer(inference, type) && !infer_is_float(inference, type);
}

// The trait's method. `right` may be null, and is replaced if it has to be converted.
static Callee method_for(Body *body, Operator op, Type *self, Expr **right) {
  TypeDecl *trait = trait_of(body->known, op);
  TypeVec types = TYPES_LIST(body->arena, self);
  if (!*right) return (Callee){trait->methods.items[0], types};
  if (trait->parameter_count > 0) {
    VEC_PUSH(body->arena, &types, nodes_diverges(*right) ? self : (*right)->type);
  }
  if (is_shift(op) && !types_is_scalar((*right)->type, SCALAR_I64)) {
    *right =
        nodes_around(body, EXPR_CONVERT, (*right)->span, body_scalar(body, SCALAR_I64), *right);
  }
  return (Callee){trait->methods.items[0], types};
}

static void complete_operation(Body *body, void *node) {
  Expr *expr = node;
  Operator op = expr->operation.op;
  if (expr->kind == EXPR_ERROR || !needs_method(body, op, expr->type)) return;
  Expr *right = expr->operation.right;
  Callee method = method_for(body, op, expr->type, &right);
  ExprVec values = NODES_LIST(body, expr->operation.left);
  if (right) VEC_PUSH(body->arena, &values, right);
  *expr = *nodes_call(body, expr->span, method.function, method.type_arguments, values);
}

static void complete_compound(Body *body, void *node) {
  Expr *expr = node;
  Type *type = expr->assign.place->type;
  if (!needs_method(body, expr->assign.op, type)) return;
  expr->assign.method = method_for(body, expr->assign.op, type, &expr->assign.value);
}

// Checking

// Demands the operator of `left`, and gives the type of the other operand: an error if `left` lacks
// the operator, since nothing can then be said of that.
static Type *require_operator(Body *body, Spelling spelling, Span span, Type *left) {
  body_current(body, left);
  uint32_t earlier_errors = diag_error_count(body->diags);
  TypeDecl *decl = trait_of(body->known, spelling.op);
  Type *trait = body_require_trait(body, left, decl, span, spelling.text);
  Type *right = body_current(body, trait->arguments.count > 0 ? trait->arguments.items[0] : left);
  return diag_error_count(body->diags) > earlier_errors ? body->checker->error : right;
}

static Expr *check_right(Body *body, Spelling spelling, const AstExpr *written, Type *wanted) {
  if (!is_shift(spelling.op) || wanted->kind == TYPE_ERROR) {
    return expression_check(body, written, wanted);
  }
  Expr *count = expression_infer(body, written);
  body_require_trait(body, count->type, body->known->integer, count->span, spelling.text);
  return count;
}

static Expr *new_operation(Body *body, Span span, Operator op, Expr *left, Expr *right) {
  bool gives_bool = is_comparison(op) || is_logical(op);
  Type *type = gives_bool ? body_scalar(body, SCALAR_BOOL) : left->type;
  Expr *expr = nodes_new(body, right ? EXPR_BINARY : EXPR_UNARY, span, type);
  expr->operation.op = op;
  expr->operation.left = left;
  expr->operation.right = right;
  if (!gives_bool) body_complete_later(body, complete_operation, expr);
  return expr;
}

Expr *operators_check_unary(Body *body, const AstExpr *written) {
  bool is_minus = written->unary.op == AST_UNARY_NEGATE;
  Spelling spelling = {is_minus ? OPERATOR_NEGATE : OPERATOR_NOT, is_minus ? "-" : "!"};
  Expr *operand = expression_infer(body, written->unary.operand);
  if (require_operator(body, spelling, written->span, operand->type)->kind == TYPE_ERROR) {
    return nodes_error(body, written->span);
  }
  return new_operation(body, written->span, spelling.op, operand, NULL);
}

// In `2 * x` and `None == x`, it is the right side that says what the left one means.
static bool follows_right(Operator op, const AstExpr *left, const AstExpr *right) {
  if (is_shift(op)) return false;
  if (literals_is_number(left)) return right->kind != AST_EXPR_INTEGER;
  if (left->kind == AST_EXPR_CHAR) return is_comparison(op) && !literals_is_number(right);
  return is_comparison(op) && left->kind == AST_EXPR_NAME &&
         checker_is_capitalised(left->name.text) && !literals_is_number(right);
}

static Expr *check_from_right(Body *body, const AstExpr *written, Spelling spelling) {
  Expr *right = expression_infer(body, written->binary.right);
  Expr *left = expression_check(body, written->binary.left, right->type);
  Type *wanted = require_operator(body, spelling, written->binary.op_span, left->type);
  if (wanted->kind == TYPE_ERROR) return nodes_error(body, written->span);
  return new_operation(body, written->span, spelling.op, left, coerce_to(body, right, wanted));
}

// An object may be compared with its tag, and an actor with its trait, on either side.
static Expr *compare_identities(Body *body, const AstExpr *written, Operator op, Expr *left) {
  Expr *right = expression_infer(body, written->binary.right);
  Type *type = body_current(body, right->type);
  bool is_wider =
      types_is(type, body->known->tag) || (types_is_actor(type) && types_is_a(type, DECL_TRAIT));
  if (is_wider) {
    left = coerce_to(body, left, type);
  } else {
    right = coerce_to(body, right, left->type);
  }
  if (left->kind == EXPR_ERROR || right->kind == EXPR_ERROR)
    return nodes_error(body, written->span);
  return new_operation(body, written->span, op, left, right);
}

Expr *operators_check_binary(Body *body, const AstExpr *written) {
  Spelling spelling = BINARY[written->binary.op];
  if (is_logical(spelling.op)) {
    Expr *left = expression_check_bool(body, written->binary.left);
    Expr *right = expression_check_bool(body, written->binary.right);
    return new_operation(body, written->span, spelling.op, left, right);
  }
  if (follows_right(spelling.op, written->binary.left, written->binary.right)) {
    return check_from_right(body, written, spelling);
  }
  Expr *left = expression_infer(body, written->binary.left);
  Type *wanted = require_operator(body, spelling, written->binary.op_span, left->type);
  bool is_equality = spelling.op == OPERATOR_EQUAL || spelling.op == OPERATOR_NOT_EQUAL;
  if (is_equality && types_is_a(body_current(body, left->type), DECL_CLASS)) {
    return compare_identities(body, written, spelling.op, left);
  }
  Expr *right = check_right(body, spelling, written->binary.right, wanted);
  if (wanted->kind == TYPE_ERROR || right->kind == EXPR_ERROR) {
    return nodes_error(body, written->span);
  }
  return new_operation(body, written->span, spelling.op, left, right);
}

Expr *operators_check_compound(Body *body, const AstExpr *written) {
  Spelling spelling = BINARY[written->assign.op];
  Expr *place = expression_infer(body, written->assign.place);
  Type *wanted = require_operator(body, spelling, written->assign.op_span, place->type);
  Expr *value = check_right(body, spelling, written->assign.value, wanted);
  Expr *expr = nodes_assign(body, written->span, place, value);
  expr->assign.is_compound = true;
  expr->assign.op = spelling.op;
  body_complete_later(body, complete_compound, expr);
  return expr;
}
