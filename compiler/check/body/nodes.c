#include "check/body/nodes.h"
#include <string.h>

ExprVec nodes_list(Body *body, Expr *const *items, uint32_t count) {
  return (ExprVec){arena_copy(body->arena, items, count * sizeof *items), count, count};
}

Expr *nodes_new(Body *body, ExprKind kind, Span span, Type *type) {
  Expr *expr = ARENA_NEW(body->arena, Expr);
  expr->kind = kind;
  expr->span = span;
  expr->type = type;
  VEC_PUSH(body->arena, &body->exprs, expr);
  return expr;
}

Expr *nodes_error(Body *body, Span span) {
  body->inference.has_errors = true;
  return nodes_new(body, EXPR_ERROR, span, body->checker->error);
}

Expr *nodes_unit(Body *body, Span span) {
  return nodes_new(body, EXPR_TUPLE, span, body->checker->unit);
}

Expr *nodes_integer(Body *body, Span span, ScalarKind scalar, __int128 value) {
  Expr *expr = nodes_new(body, EXPR_INTEGER, span, body_scalar(body, scalar));
  expr->integer = value;
  return expr;
}

Expr *nodes_string(Body *body, Span span, AstString text) {
  Expr *expr = nodes_new(body, EXPR_STRING, span, body_string(body));
  expr->string.bytes = text.bytes;
  expr->string.length = text.length;
  return expr;
}

Expr *nodes_around(Body *body, ExprKind kind, Span span, Type *type, Expr *operand) {
  Expr *expr = nodes_new(body, kind, span, type);
  expr->operand = operand;
  return expr;
}

Expr *nodes_field(Body *body, Span span, Expr *base, uint32_t index, Type *type) {
  Expr *expr = nodes_new(body, EXPR_FIELD, span, type);
  expr->field.base = base;
  expr->field.index = index;
  return expr;
}

Expr *nodes_construct(Body *body, Span span, Type *type, uint32_t variant, ExprVec fields) {
  Expr *expr = nodes_new(body, EXPR_CONSTRUCT, span, type);
  expr->construct.variant = variant;
  VEC_EACH (i, fields) {
    VEC_PUSH(body->arena, &expr->construct.arguments, (Argument){fields.items[i], .position = i});
  }
  return expr;
}

Expr *nodes_block(Body *body, Span span, ExprVec statements, Expr *value) {
  Expr *expr = nodes_new(body, EXPR_BLOCK, span, value ? value->type : body->checker->unit);
  expr->block.statements = statements;
  expr->block.value = value;
  return expr;
}

Expr *nodes_assign(Body *body, Span span, Expr *place, Expr *value) {
  Expr *expr = nodes_new(body, EXPR_ASSIGN, span, body->checker->unit);
  expr->assign.place = place;
  expr->assign.value = value;
  return expr;
}

// Calls

static void settle_later(Body *body, Type *type) {
  if (type->has_variables) VEC_PUSH(body->arena, &body->others, type);
}

Callee nodes_callee(Body *body, Function *function, TypeVec type_arguments) {
  VEC_EACH (i, type_arguments) settle_later(body, type_arguments.items[i]);
  return (Callee){function, type_arguments};
}

Function *nodes_prelude_function(const Body *body, const char *name) {
  Function *function = table_get(&body->checker->program->prelude_functions, name, strlen(name));
  ASSERT(function, "the prelude defines every function that the compiler calls");
  return function;
}

Expr *nodes_call(Body *body, Span span, Function *function, TypeVec type_arguments,
                 ExprVec values) {
  Type *result = types_substitute(body->arena, function->result, type_arguments);
  Expr *expr = nodes_new(body, EXPR_CALL, span, result);
  expr->call.callee = nodes_callee(body, function, type_arguments);
  VEC_EACH (i, values) {
    bool is_inout = function->parameters.items[i].local->is_inout;
    VEC_PUSH(body->arena, &expr->call.arguments,
             (Argument){values.items[i], i, .is_inout = is_inout});
  }
  return expr;
}

// Locals

Local *nodes_local(Body *body, const char *name, Span span, Type *type) {
  Local *local = ARENA_NEW(body->arena, Local);
  *local = (Local){.name = name, .span = span, .type = type};
  settle_later(body, type);
  return local;
}

Expr *nodes_use(Body *body, Span span, Local *local) {
  Expr *expr = nodes_new(body, EXPR_LOCAL, span, local->type);
  expr->local = local;
  return expr;
}

Expr *nodes_let(Body *body, Pattern *pattern, Expr *value) {
  Expr *expr = nodes_new(body, EXPR_LET, pattern->span, body->checker->unit);
  expr->let.pattern = pattern;
  expr->let.value = value;
  return expr;
}

Local *nodes_hold(Body *body, ExprVec *statements, const char *name, Expr *value) {
  Local *local = nodes_local(body, name, value->span, value->type);
  local->is_mutable = true;
  VEC_PUSH(body->arena, statements, nodes_let(body, nodes_bind_pattern(body, local), value));
  return local;
}

// Patterns

Pattern *nodes_pattern(Body *body, PatternKind kind, Span span, Type *type) {
  Pattern *pattern = ARENA_NEW(body->arena, Pattern);
  *pattern = (Pattern){.kind = kind, .span = span, .type = type};
  settle_later(body, type);
  return pattern;
}

Pattern *nodes_bind_pattern(Body *body, Local *local) {
  Pattern *pattern = nodes_pattern(body, PATTERN_BIND, local->span, local->type);
  pattern->local = local;
  return pattern;
}

Pattern *nodes_variant_pattern(Body *body, Span span, Type *type, uint32_t variant,
                               Pattern *child) {
  Pattern *pattern = nodes_pattern(body, PATTERN_VARIANT, span, type);
  pattern->variant = variant;
  if (child) VEC_PUSH(body->arena, &pattern->children, child);
  return pattern;
}
