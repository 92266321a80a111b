// concrete.h: types with their parameters filled in, interned so that they compare by address.
// A parameter that is left stands for a type of which nothing is known.
#ifndef WITHY_CHECK_RULES_CONCRETE_H
#define WITHY_CHECK_RULES_CONCRETE_H
#include "check/checked.h"

// Start a set as `Concretes concretes = {.arena = arena}`.
typedef struct {
  Arena *arena;
  Table types;
} Concretes;

// `arguments` are concrete. A parameter past their end stays as it is.
Type *concrete_type(Concretes *concretes, const Type *type, TypeVec arguments);
TypeVec concrete_types(Concretes *concretes, TypeVec types, TypeVec arguments);
Type *concrete_named(Concretes *concretes, TypeDecl *decl, TypeVec arguments);
// The flat list of a function that is looked at by itself, with no caller to choose its types.
TypeVec concrete_unknowns(Concretes *concretes, uint32_t count);
// How deeply the deepest of these concrete types is nested.
uint32_t concrete_depth(TypeVec types);

#endif
