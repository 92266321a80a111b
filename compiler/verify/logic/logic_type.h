// logic_type.h: makes the verifier's types from the checker's, and looks at them.
#ifndef WITHY_VERIFY_LOGIC_LOGIC_TYPE_H
#define WITHY_VERIFY_LOGIC_LOGIC_TYPE_H
#include "check/types.h"
#include "verify/logic/logic.h"

// Replaces all of the type's parameters at once. `Never` becomes `()`.
LogicType *logic_type_of(Logic *logic, const Type *type, LogicTypes arguments);
LogicTypes logic_type_list(Logic *logic, TypeVec types, LogicTypes arguments);
LogicTypes logic_type_copy_list(Logic *logic, LogicTypes types);
LogicType *logic_type_named(Logic *logic, const TypeDecl *decl, LogicTypes arguments);
LogicType *logic_type_prelude(Logic *logic, const char *name, LogicTypes arguments);
LogicType *logic_type_scalar(Logic *logic, ScalarKind scalar);
LogicType *logic_type_tuple(Logic *logic, LogicTypes items);
// The function's type parameters, as its own proof sees them.
LogicTypes logic_type_parameters(Logic *logic, const Function *function);
// Marks each argument whose `==` the function's contract does not mean.
LogicTypes logic_type_arguments_for(Logic *logic, const Function *function, LogicTypes arguments);

const TypeDecl *logic_type_prelude_decl(const Logic *logic, const char *name);
bool logic_type_is_prelude(const Logic *logic, const LogicType *type, const char *name);
// A `Map`, or a type of the library that is indexed as one is.
bool logic_type_is_keyed(const Logic *logic, const LogicType *type);
bool logic_type_is_a(const LogicType *type, DeclKind kind);
// A scalar, or a type parameter that only a scalar can be.
bool logic_type_is_scalar(const LogicType *type);
// Whether it is one of the eight integer types or `Char`, and so has known limits.
bool logic_type_has_limits(const LogicType *type);
uint32_t logic_type_width(const LogicType *type);
uint32_t logic_type_variant_count(const LogicType *type);
// Of a variant of an enum. A tuple, a struct and a class have only variant 0.
LogicTypes logic_type_fields(Logic *logic, const LogicType *type, uint32_t variant);
const Impl *logic_type_impl(const LogicType *type, const TypeDecl *trait);
// The first method of a trait of the prelude, if the type writes it itself.
const Function *logic_type_own_method(const Logic *logic, const LogicType *type, const char *trait);

typedef bool LogicTypeTest(Logic *logic, const LogicType *type);
// Whether the test holds of the type, or of anything that its values hold.
bool logic_type_holds(Logic *logic, LogicType *type, LogicTypeTest *test);
// Whether code that is given such a value may come to a class object or an actor's fields.
bool logic_type_reaches_heap(Logic *logic, LogicType *type);
bool logic_type_holds_array(Logic *logic, LogicType *type);
bool logic_type_holds_function(Logic *logic, LogicType *type);
// False only if the type is sure to have a value.
bool logic_type_may_be_empty(Logic *logic, LogicType *type);

typedef enum {
  EQUALITY_IDENTITY,
  EQUALITY_EXTENSIONAL, // identity too, but the solver must be shown that arrays are equal
  EQUALITY_OTHER,       // it has a float in it, or an `==` that some type defines
} Equality;

Equality logic_type_equality(Logic *logic, LogicType *type);
// Whether its `==`, order and hash are all the compiler's or the library's, with no NaN.
bool logic_type_is_lawful(Logic *logic, LogicType *type);

#endif
