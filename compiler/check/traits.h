// traits.h: decides whether a type implements a trait, and explains it when it does not.
#ifndef WITHY_CHECK_TRAITS_H
#define WITHY_CHECK_TRAITS_H
#include "check/infer.h"

// Demands `bound.subject: bound.trait`, and infers the trait's arguments from the implementation.
// `needed_by` names the function or operator that asks, and may be null.
void traits_require(Inference *inference, Bound bound, const char *needed_by, bool is_in_contract);

// Adds the bound, and all that follows from it, unless it is there already.
void traits_assume(Checker *checker, BoundVec *assumptions, Bound bound);
// Assumes those of `needs` that are about a type parameter.
void traits_add_implied(Checker *checker, BoundVec *assumptions, BoundVec needs);
// What every member between these braces may assume.
BoundVec traits_assumed_in(Checker *checker, const MemberBlock *block);

// A trait applied to its own parameters, as they are numbered in its flat list.
Type *traits_own_form(Checker *checker, TypeDecl *trait);
// The supertrait, near or far, in terms of the flat list of `trait`. Null if it is not one.
Type *traits_find_ancestor(const TypeDecl *trait, const TypeDecl *ancestor);
// `trait` with the arguments that the trait type `object` gives it. Null if they are unrelated.
Type *traits_of_object(Checker *checker, Type *object, const TypeDecl *trait);
Impl *traits_find_impl(const TypeDecl *decl, const TypeDecl *trait);

// `Eq`, `Ord`, `Hash`, `Show` and `Send` come from a type's parts.
bool traits_is_derived(const Checker *checker, const TypeDecl *trait);
// `Eq`, `Hash`, `Show`, `Send` and the library's `Actor`, which every reference to an actor has.
bool traits_comes_with_actors(const Checker *checker, const TypeDecl *trait);
// The part of `type` that keeps it from being sendable, or null. It reports nothing.
Type *traits_find_unsendable(Checker *checker, BoundVec assumptions, Type *type);
// Whether a scalar has the trait with no implementation written.
bool traits_is_built_in(const Checker *checker, const Type *scalar, const TypeDecl *trait);

// Whether a call on a trait type can find the method at run time.
bool traits_is_dispatched(const Function *method);
// A method of the trait or its supertraits that no trait type can run. Null if there is none.
const Function *traits_find_obstacle(const TypeDecl *trait);

#endif
