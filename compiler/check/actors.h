// actors.h: what the declaration of an actor or an actor trait may hold, and how an actor's
// behaviour may differ from its trait's.
#ifndef WITHY_CHECK_ACTORS_H
#define WITHY_CHECK_ACTORS_H
#include "check/checker.h"

// Whether `decl` goes on to implement or extend the trait that it names at `span`.
bool actors_admit_trait(Checker *checker, TypeDecl *decl, const TypeDecl *trait, Span span);
// Reports a member that has no place in its owner. Its signature has been read.
void actors_check_member(Checker *checker, Function *member);

// `offered`, the type of a trait's parameter, with a tag wherever `asked` has one for an `iso`
// class.
Type *actors_weaken_to_tags(Checker *checker, Type *offered, Capabilities *capabilities,
                            Type *asked);
// Whether the behaviour `given` stands for the trait's `wanted` by giving a promise of its result.
bool actors_replies_later(Checker *checker, const Function *wanted, const Type *wanted_result,
                          const Function *given);
// Reports each parameter of `given` that is `iso` where the trait's method `wanted` gives nothing
// up.
void actors_check_capabilities(Checker *checker, const Function *wanted, const Function *given);

#endif
