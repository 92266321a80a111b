// foreign.h: what may cross between Withy and C, as the checked tree shows it.
#ifndef WITHY_CHECK_FOREIGN_H
#define WITHY_CHECK_FOREIGN_H
#include "check/checked.h"

// The prelude's `Ptr`. `decl` may be null.
bool foreign_is_pointer(const TypeDecl *decl);
// A number, a `Bool` or a `Ptr`.
bool foreign_is_scalar(const Type *type);
// A type is *plain* if C has the same: a scalar, or a program's struct of plain fields. Gives the
// part that keeps `type` from being so, or null.
Type *foreign_find_unplain(Arena *arena, Type *type);

// How an export takes or gives a value.
typedef enum {
  CROSSING_NOTHING, // `()`
  CROSSING_PLAIN,
  CROSSING_STRING,
  CROSSING_ARRAY,
  CROSSING_ACTOR,
} Crossing;

// Goes by the outermost type alone.
Crossing foreign_crossing(const Type *type);
// The `T` of a `Result[T, E]`; null for any other type.
Type *foreign_success_type(const Type *result);

// The methods that lend something to an extern call, for as long as that lasts.
typedef enum {
  LENDING_NONE,
  LENDING_ELEMENTS, // `xs.as_ptr()`
  LENDING_PLACE,    // `xs.as_mut_ptr()`
  LENDING_TEXT,     // `s.as_c_str()`
  LENDING_OWNER,    // `owned.as_ptr()`, which may stand elsewhere too
} Lending;

Lending foreign_lending(const Function *method);

// An argument such as `xs.as_ptr().add(n).cast[U]()`.
typedef struct {
  Lending lending;
  Expr *call;      // of the lending method
  Expr *lender;    // its `self`
  ExprVec offsets; // the calls of `add`, innermost first
} LentArgument;

LentArgument foreign_lent_argument(Arena *arena, Expr *argument);

// The actor types that exports take or give, each once.
TypeVec foreign_exported_actors(Arena *arena, const Program *program);
// The name of the C function that lets go of one.
const char *foreign_release_symbol(Arena *arena, const TypeDecl *actor);
// Whether C or C++ has a meaning of its own for it.
bool foreign_is_reserved_word(const char *name);

#endif
