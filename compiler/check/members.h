// members.h: finds a type's methods and constants by name.
//
// A type's own member comes first, then one of a trait that it names, and last one of a trait that
// it gets from its parts or as a scalar.
#ifndef WITHY_CHECK_MEMBERS_H
#define WITHY_CHECK_MEMBERS_H
#include "base/suggest.h"
#include "check/infer.h"

typedef struct {
  Function *function;    // null if there is none
  const Function *rival; // an equally good one from another trait, or null
} Member;

// One that is written in the declaration or an `extend` of it, and that `viewer` may see.
Function *members_find_declared(const TypeDecl *decl, const char *name, const Module *viewer);
// `type` is resolved. Whether it meets the bounds of what is found is left to the caller.
Member members_find(const Inference *inference, const Type *type, const char *name,
                    const Module *viewer);
// All that `members_find` chooses from, so a name may come more than once.
FunctionVec members_list(const Inference *inference, const Type *type, const Module *viewer);
void members_suggest(const Inference *inference, const Type *type, const Module *viewer,
                     Suggestion *suggestion);

#endif
