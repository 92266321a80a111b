// nodes.h: makes the nodes of the typed tree. Nothing here checks a type.
#ifndef WITHY_CHECK_BODY_NODES_H
#define WITHY_CHECK_BODY_NODES_H
#include "check/body/body.h"

ExprVec nodes_list(Body *body, Expr *const *items, uint32_t count);
#define NODES_LIST(body, ...)                                                                      \
  nodes_list(body, (Expr *[]){__VA_ARGS__}, sizeof((Expr *[]){__VA_ARGS__}) / sizeof(Expr *))

Expr *nodes_new(Body *body, ExprKind kind, Span span, Type *type);
Expr *nodes_error(Body *body, Span span);
Expr *nodes_unit(Body *body, Span span);
Expr *nodes_integer(Body *body, Span span, ScalarKind scalar, __int128 value);
Expr *nodes_string(Body *body, Span span, AstString text);
// A node that has only an `operand`.
Expr *nodes_around(Body *body, ExprKind kind, Span span, Type *type, Expr *operand);
Expr *nodes_field(Body *body, Span span, Expr *base, uint32_t index, Type *type);
Expr *nodes_construct(Body *body, Span span, Type *type, uint32_t variant, ExprVec fields);
// With no value, its type is `()`.
Expr *nodes_block(Body *body, Span span, ExprVec statements, Expr *value);
Expr *nodes_assign(Body *body, Span span, Expr *place, Expr *value);

Callee nodes_callee(Body *body, Function *function, TypeVec type_arguments);
Function *nodes_prelude_function(const Body *body, const char *name);
// `values` fill the parameters in order.
Expr *nodes_call(Body *body, Span span, Function *function, TypeVec type_arguments, ExprVec values);

Local *nodes_local(Body *body, const char *name, Span span, Type *type);
Expr *nodes_use(Body *body, Span span, Local *local);
Expr *nodes_let(Body *body, Pattern *pattern, Expr *value);
// Appends a `var` that holds `value` to `statements`. No name in the program refers to it.
Local *nodes_hold(Body *body, ExprVec *statements, const char *name, Expr *value);

Pattern *nodes_pattern(Body *body, PatternKind kind, Span span, Type *type);
Pattern *nodes_bind_pattern(Body *body, Local *local);
// Of a variant with one field, or with none if `child` is null.
Pattern *nodes_variant_pattern(Body *body, Span span, Type *type, uint32_t variant, Pattern *child);

static inline bool nodes_diverges(const Expr *expr) { return expr->type->kind == TYPE_NEVER; }

#endif
