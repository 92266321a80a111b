// annotation.h: the types, type parameters and bounds that a programmer writes.
#ifndef WITHY_CHECK_ANNOTATION_H
#define WITHY_CHECK_ANNOTATION_H
#include "check/checker.h"

Type *annotation_resolve(Checker *checker, const TypeScope *scope, const AstType *written);
// The same, where `inout` may come first.
Type *annotation_resolve_parameter(Checker *checker, const TypeScope *scope, const AstType *written,
                                   bool *is_inout);
// Where `iso` stands in a type that has been resolved with no mistake.
Capabilities *annotation_find_capabilities(Checker *checker, const TypeScope *scope,
                                           const AstType *written);
// A trait, with its arguments, that `subject` is to implement. Null after a mistake.
Type *annotation_resolve_trait(Checker *checker, const TypeScope *scope, const AstType *written,
                               Type *subject);
// What the alias stands for, in terms of its own parameters.
Type *annotation_resolve_alias(Checker *checker, Alias *alias);

uint32_t annotation_arity(Checker *checker, const Symbol *symbol);
// The type or alias that `symbol` names, applied to `arguments`, whose number it checks.
Type *annotation_apply(Checker *checker, const Symbol *symbol, TypeVec arguments, Span span);

// The type parameter, or `Self`, of that name. Null if there is none.
Type *annotation_find_parameter(const TypeScope *scope, const char *name);
// Reports a name that is a type parameter only in the function around a nested one.
bool annotation_report_outer_parameter(Checker *checker, const TypeScope *scope, AstName name);
// Adds each name to the scope, except one that only puts a bound on a parameter of the owner.
void annotation_add_parameters(Checker *checker, TypeScope *scope, const AstGenericVec *generics);
void annotation_add_bounds(Checker *checker, const TypeScope *scope, const AstGenericVec *generics,
                           BoundVec *bounds);
// Adds what the declarations within `type` ask of their arguments: `K: Hash` for a `Map[K, V]`.
void annotation_add_needs(Checker *checker, Type *type, Span span, BoundVec *needs);

#endif
