// target.h: finds the code that a call runs, as far as its type arguments show.
#ifndef WITHY_VERIFY_GRAPH_TARGET_H
#define WITHY_VERIFY_GRAPH_TARGET_H
#include "verify/logic/logic_type.h"

typedef enum {
  TARGET_FUNCTION, // also an intrinsic or a native
  TARGET_BUILT_IN, // a trait's method that the compiler writes for `Self`
  TARGET_ABSTRACT, // a trait's method, on a type parameter or a trait type
} TargetKind;

typedef struct {
  TargetKind kind;
  const Function *function;
  LogicTypes types;
} Target;
typedef VEC(Target) Targets;

Target target_resolve(Logic *logic, const Function *function, LogicTypes types);
// The first method of a trait of the prelude.
Target target_trait(Logic *logic, const char *trait, LogicTypes types);
// A method of a type of the prelude, which has no type parameters of its own.
Target target_method(Logic *logic, LogicType *type, const char *name);
// All whose contracts bind the target: the methods of traits that it implements, and last itself.
Targets target_contracts(Logic *logic, Target target);

bool target_is_library(const Function *function);
// Whether it is this function of the library. `owner` is null for a top-level one.
bool target_is(const Function *function, const char *owner, const char *name);
// Whether it is the method of `Eq`, `Ord`, `Hash`, `Show` or `Render` that a type may leave out.
bool target_is_derivable(const Function *function);
// Whether it is the method of an operator's trait, such as `Add`, and of which.
bool target_operator(const Function *function, Operator *op);

#endif
