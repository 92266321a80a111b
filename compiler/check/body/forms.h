// forms.h: how each form of expression is checked. Each group lives in the file of its prefix.
//
// `wanted` is the type that the context asks for, or null if it asks for none. It guides a form,
// and only `expression_check` promises to enforce it. An expression that never finishes keeps the
// type `Never`, whatever is wanted.
#ifndef WITHY_CHECK_BODY_FORMS_H
#define WITHY_CHECK_BODY_FORMS_H
#include "check/body/nodes.h"

Expr *expression_check(Body *body, const AstExpr *written, Type *wanted);
// For an operand whose type decides another's: `Never` becomes a variable.
Expr *expression_infer(Body *body, const AstExpr *written);
Expr *expression_check_bool(Body *body, const AstExpr *written);
// Drops the value, so the branches of an `if` or a `match` need not agree.
Expr *expression_check_statement(Body *body, const AstExpr *written);
// Looks for the mistakes of its own in a part of something that was found wrong. Null is allowed.
void expression_check_orphan(Body *body, const AstExpr *written);

// Converts to a trait type, to a tag, or to or from a `pure fn` if that is needed, and reports a
// mismatch.
Expr *coerce_to(Body *body, Expr *expr, Type *wanted);
// With no conversion. False after reporting a mismatch.
bool coerce_exactly(Body *body, Span span, Type *found, Type *wanted);
// Lets `wanted` decide the open parts of a call's result, before the arguments are checked.
void coerce_anticipate(Body *body, Type *result, Type *wanted);
// Whether it is a closure, a named function, or a `let` that is bound to one.
bool coerce_is_plain_function(const Body *body, const Expr *expr);

// A number, perhaps under a minus.
bool literals_is_number(const AstExpr *written);
// Gives the value of an integer literal, perhaps under a minus. False for anything else.
bool literals_read_integer(const AstExpr *written, __int128 *value);
Expr *literals_check_number(Body *body, const AstExpr *written, Type *wanted);
Expr *literals_check_character(Body *body, const AstExpr *written, Type *wanted);

Expr *interpolation_check(Body *body, const AstExpr *written);

// The types of `count` items of a tuple: those that are wanted, or else new variables.
TypeVec collections_item_types(Body *body, uint32_t count, Type *wanted);
Expr *collections_check_tuple(Body *body, const AstExpr *written, Type *wanted);
Expr *collections_check_array(Body *body, const AstExpr *written, Type *wanted);
Expr *collections_check_range(Body *body, const AstExpr *written, Type *wanted);

Expr *indexing_check(Body *body, const AstExpr *written, Expr *base);
// What assigning to `place` means if that is an index of a `WeakMap`; else null.
Expr *indexing_insert_weakly(Body *body, Span span, const Expr *place, Expr *value);

Expr *operators_check_unary(Body *body, const AstExpr *written);
Expr *operators_check_binary(Body *body, const AstExpr *written);
Expr *operators_check_compound(Body *body, const AstExpr *written);

Expr *calls_check(Body *body, const AstExpr *written, Type *wanted);

// These turn a call of a behaviour, and a construction of an actor, into what they are.
void actors_make_send(Body *body, Expr *call);
void actors_make_spawn(Body *body, Expr *construction);
Expr *actors_check_spawn(Body *body, const AstExpr *written, Type *wanted);
Expr *actors_check_consume(Body *body, const AstExpr *written);
Expr *actors_check_recover(Body *body, const AstExpr *written, Type *wanted);
Expr *actors_check_await(Body *body, const AstExpr *written);

Expr *closures_check(Body *body, const AstExpr *written, Type *wanted);

Expr *blocks_check(Body *body, const AstExpr *written, Type *wanted);
Expr *blocks_check_assignment(Body *body, const AstExpr *written);

bool branches_is_lent(const AstExpr *subject);
Expr *branches_check_if(Body *body, const AstExpr *written, Type *wanted);
Expr *branches_check_match(Body *body, const AstExpr *written, Type *wanted);

Expr *jumps_check_return(Body *body, const AstExpr *written);
Expr *jumps_check_try(Body *body, const AstExpr *written);
// `break` or `continue`.
Expr *jumps_check_loop_exit(Body *body, const AstExpr *written);

// `while` or `loop`.
Expr *loops_check_while(Body *body, const AstExpr *written);
Expr *loops_check_for(Body *body, const AstExpr *written);
// How to walk over `collection`, as a binder with no pattern yet. It also gives the items' type.
Binder loops_check_source(Body *body, const AstExpr *collection, Type **item);

// An expression that only states something, such as the value of a `ghost let`.
Expr *contracts_check(Body *body, const AstExpr *written, Type *wanted);
Expr *contracts_check_clause(Body *body, const AstClause *clause);
// `assert` or `assume`.
Expr *contracts_check_assertion(Body *body, const AstExpr *written);
Expr *contracts_check_quantifier(Body *body, const AstExpr *written);
Expr *contracts_check_old(Body *body, const AstExpr *written);

typedef enum {
  BINDS_AS_WRITTEN,
  BINDS_MUTABLY,
} BindingMode;
// Brings the pattern's variables into the present scope.
Pattern *patterns_check(Body *body, const AstPattern *written, Type *type, BindingMode mode);
// A pattern that compares: a literal, a range, or the constant `value`.
Pattern *value_patterns_check(Body *body, const AstPattern *written, Type *type);
Pattern *value_patterns_from_constant(Body *body, Expr *value, Type *type);

#endif
