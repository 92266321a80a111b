// types.h: makes types, looks at them and prints them. Types share their parts and are not
// interned.
#ifndef WITHY_CHECK_TYPES_H
#define WITHY_CHECK_TYPES_H
#include "check/checked.h"

TypeVec types_list(Arena *arena, Type *const *items, uint32_t count);
#define TYPES_LIST(arena, ...)                                                                     \
  types_list(arena, (Type *[]){__VA_ARGS__}, sizeof((Type *[]){__VA_ARGS__}) / sizeof(Type *))

// A copy of `shape`, with its size and flags worked out.
Type *types_new(Arena *arena, Type shape);
Type *types_named(Arena *arena, TypeDecl *decl, TypeVec arguments);
Type *types_tuple(Arena *arena, TypeVec items);
// Works out the size and the flags again, after the parts have changed.
void types_summarise(Type *type);

// Replaces each parameter by the argument at its position.
Type *types_substitute(Arena *arena, Type *type, TypeVec arguments);
TypeVec types_substitute_all(Arena *arena, TypeVec types, TypeVec arguments);
Bound types_substitute_bound(Arena *arena, Bound bound, TypeVec arguments);
// The flat list of `trait` when `subject` is its `Self`.
TypeVec types_trait_list(Arena *arena, Type *subject, const Type *trait);

// What a variable stands for so far. Any other type is itself.
Type *types_follow(Type *type);

// These do not look through variables.
bool types_is(const Type *type, const TypeDecl *decl);
bool types_is_a(const Type *type, DeclKind kind);
bool types_is_scalar(const Type *type, ScalarKind scalar);
// Whether `decl`, which may be null, or an `extend` of it names the trait.
bool types_names_trait(const TypeDecl *decl, const TypeDecl *trait);
// An actor, or an actor trait as a type.
bool types_is_actor(const Type *type);
// A class that is no actor.
bool types_is_object(const Type *type);
bool types_is_unit(const Type *type);
bool types_is_integer(const Type *type);
bool types_is_signed(const Type *type);
bool types_is_float(const Type *type);
bool types_is_inout_at(const Type *function, uint32_t position);
bool types_mentions_parameter(const Type *type, uint32_t index);

// The least and greatest values of an integer type, `Bool` or `Char`.
typedef struct {
  __int128 low, high;
} ScalarLimits;
ScalarLimits types_limits(ScalarKind scalar);
// The name of the prelude's trait that gives a type this operator. Null if there is none.
const char *types_operator_trait(Operator op);

// As a programmer writes it, with `_` for what is unknown. A very long type is cut short.
const char *types_show(Arena *arena, Type *type);
// For use in a sentence: "`Array[Int]`", or "an integer" for a literal whose type is still open.
const char *types_describe(Arena *arena, Type *type);

#endif
