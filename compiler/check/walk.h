// walk.h: visits the parts of a checked expression, and finds what it takes from outside.
#ifndef WITHY_CHECK_WALK_H
#define WITHY_CHECK_WALK_H
#include "check/checked.h"

typedef void ExprVisitor(void *context, Expr *child);
// Each direct subexpression in source order, those in patterns, binders and loop clauses included.
void walk_children(const Expr *expr, ExprVisitor *visitor, void *context);

typedef void LocalVisitor(void *context, Local *local);
// Each local that `expr` itself declares, leaving out those of its subexpressions. The alternatives
// of an or-pattern count once.
void walk_declared_locals(const Expr *expr, LocalVisitor *visit, void *context);
void walk_pattern_locals(const Pattern *pattern, LocalVisitor *visit, void *context);
bool walk_pattern_binds(const Pattern *pattern);

// Each place that `expr` itself assigns or lends `inout`, leaving out those of its subexpressions.
void walk_changed_places(const Expr *expr, ExprVisitor *visit, void *context);

// The locals that `expr` names and does not declare, each once, in order of first use.
LocalVec walk_free_locals(Arena *arena, const Expr *expr);

// What a field, an index or a slice is taken from. Null for any other expression.
Expr *walk_place_base(const Expr *place);
bool walk_is_class_field(const Expr *place);
// The local that a place starts from, or null if the place lies in a class object or a temporary.
Local *walk_place_root(const Expr *place);

// Whether it is `self` inside an actor, which is sendable and yet leads to the actor's fields. In a
// trait's code `self` leads to none, even where `Self` turns out to be an actor.
bool walk_is_own_actor(const Local *local);
bool walk_is_actor_self(const Expr *expr);
// The `self.field` of an actor that a place lies in, with no class object between them. Or null.
const Expr *walk_actor_field(const Expr *place);

// What a fork's branch takes from the function around it.
typedef struct {
  // `inout` arguments of a branch that is a call, whose roots it changes in no other way, or that
  // lie in its actor's fields. The forker opens these before the branches start.
  ExprVec lent_places;
  LocalVec lent_locals; // every other outer local that it changes
  // The outer locals that it only reads, outside `lent_places`. The root of a lent place is among
  // them if another argument reads it, as in `f(&pair.left, pair.right)`.
  LocalVec read_locals;
} BranchUses;
BranchUses walk_branch_uses(Arena *arena, const Expr *branch);

#endif
